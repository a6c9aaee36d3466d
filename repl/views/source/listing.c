#include "repl/views/source/answers.h"

static json_t *
out_file(Output *out, const SourceFile *file)
{
	/* A fault begins with the path. */
	if (!file->text.fault)
		out_styled(out, STYLE_NAME, "%s\n", file->text.path);
	else
		out_styled(out, STYLE_WARNING, "%s%s\n", file->text.fault,
		           file->text.lines && !file->shows_text ? "; --force shows its text all the same"
		                                                 : "");
	out_table(out, NULL, file->lines, ALL_ROWS);
	if (!out_is_json(out))
		return NULL;
	return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "file", json_of_text(file->name), "named",
	                 json_of_text(file->named), "path", json_of_text(file->text.path), "fits",
	                 file->text.lines ? json_boolean(!file->text.fault) : json_null(), "fault",
	                 json_of_text(file->text.fault), "lines", json_of_table(file->lines));
}

static void
out_elsewhere(Output *out, const Table *elsewhere)
{
	const Cell *cells = table_row(elsewhere, 0)->cells;
	g_autoptr(GString) line = g_string_new(NULL);
	json_t *fields = json_object();
	for (Figure i = 0; i < N_FIGURES; i++) {
		json_add_cell(fields, &figure_columns[i], cells[i]);
		if (cells[i].bounds.most > 0)
			g_string_append_printf(line, "%s%s %s", line->len ? ", " : "",
			                       figure_columns[i].heading,
			                       words_cell(figure_columns[i].type, cells[i]).text);
	}
	if (line->len)
		out_styled(out, STYLE_FAINT, "in arguments, or on no line above: %s\n", line->str);
	out_field(out, "elsewhere", fields);
}

void
out_source(Output *out, const SourceAnswer *answer)
{
	json_t *files = json_array();
	for (guint i = 0; i < answer->files->len; i++) {
		out_text(out, "%s", i ? "\n" : "");
		json_array_append_new(files, out_file(out, answer->files->pdata[i]));
	}
	out_field(out, "files", files);
	if (answer->elsewhere)
		out_elsewhere(out, answer->elsewhere);
	out_grouping(out, &answer->groups);
	if (answer->groups.rows)
		out_table(out, "rows", answer->groups.rows, (UsualLength){ 20, "--all" });
}

#include "repl/views/source/answers.h"

enum { MOST_PARTS = 60, MOST_BOXES = 4000, MOST_LEVELS = 64 };

static json_t *
box_of(const Row *row)
{
	json_t *figures = json_array(), *texts = json_array();
	for (Figure i = 0; i < N_FIGURES; i++) {
		json_array_append_new(figures, json_of_figure(row->cells[i].figure));
		json_array_append_new(texts,
		                      json_string(words_cell(figure_columns[i].type, row->cells[i]).text));
	}
	return json_pack("{s:o, s:o, s:o, s:o, s:o, s:[]}", "name",
	                 sheet_string(row->cells[SCOPES_NAME].text), "repeats",
	                 json_of_figure(row->cells[SCOPES_REPEATS].figure), "filter",
	                 json_of_text(row->filter), "figures", figures, "texts", texts, "parts");
}

/* Small parts go once there are many. A box keeps its whole figures, so the page shows what is missing. */
static json_t *
tree_of_boxes(const Table *scopes)
{
	json_t *open[MOST_LEVELS] = { box_of(table_row(scopes, 0)) };
	for (guint i = 1, n_boxes = 0; i < scopes->rows->len; i++) {
		const Row *row = table_row(scopes, i);
		size_t depth = (size_t)row->cells[SCOPES_DEPTH].figure;
		json_t *siblings = json_object_get(open[depth - 1], "parts");
		bool fits = siblings && (!row->minor ||
		                         (json_array_size(siblings) < MOST_PARTS && n_boxes++ < MOST_BOXES));
		open[depth] = fits ? box_of(row) : NULL;
		if (fits)
			json_array_append_new(siblings, open[depth]);
	}
	return open[0];
}

void
sheet_add_flames(Sheet *sheet)
{
	g_autoptr(Table) scopes = ask_scopes(sheet->view, FIGURE_TIME, NULL);
	if (scopes)
		sheet_add(sheet, "flames", json_pack("{s:o}", "root", tree_of_boxes(scopes)));
}

void
out_scopes(Output *out, const Table *scopes, const Groups *groups)
{
	if (groups->by == BY_INSTRUCTION)
		out_note(out, "this module has no metadata, so its parts are computations and opcodes");
	else
		out_grouping(out, groups);
	if (!out_sheet(out)) {
		out_table(out, "rows", scopes, (UsualLength){ 40, "--all" });
		return;
	}
	json_t *measures = json_array();
	for (Figure i = 0; i < N_FIGURES; i++)
		json_array_append_new(measures, json_string(figure_columns[i].heading));
	sheet_add(out_sheet(out), "boxes",
	          json_pack("{s:o, s:o}", "measures", measures, "root", tree_of_boxes(scopes)));
}

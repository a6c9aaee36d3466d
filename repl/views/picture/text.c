#include "repl/views/picture/drawing.h"
#include "viz/text_graph.h"

enum { WIDEST_NAME_COLUMN = 28 };

static Style
name_style(const Scene *scene, Look look)
{
	if (scene->form != SCENE_SINGLE && look.outline != OUTLINE_THIN) {
		if (look.stroke == TINT_GREEN)
			return STYLE_ADDED;
		return look.stroke == TINT_RED ? STYLE_REMOVED : STYLE_CHANGED;
	}
	return look.outline == OUTLINE_MARKED ? STYLE_HEADING : STYLE_NAME;
}

void
out_text_graph(Output *out, Scene *scene)
{
	out_styled(out, STYLE_HEADING, "%s\n", scene->title);
	if (scene->form == SCENE_SIDE_BY_SIDE)
		out_styled(out, STYLE_FAINT, "%s. %s\n", scene->side_titles[SIDE_BEFORE],
		           scene->side_titles[SIDE_AFTER]);
	for (size_t i = 0; i < scene->notes->len; i++)
		out_styled(out, STYLE_FAINT, "%s\n", (char *)scene->notes->pdata[i]);

	g_autoptr(GArray) rows = text_graph_rows(scene);
	int name_width = 0;
	for (size_t i = 0; i < rows->len; i++)
		name_width = MAX(name_width,
		                 (int)MIN(strlen(g_array_index(rows, TextRow, i).name), WIDEST_NAME_COLUMN));
	json_t *lines = json_array();
	for (size_t i = 0; i < rows->len; i++) {
		const TextRow *row = &g_array_index(rows, TextRow, i);
		out_text(out, "%s", row->lanes);
		out_styled(out, name_style(scene, row->look), "%-*s", name_width, row->name);
		out_styled(out, *row->name ? STYLE_PLAIN : STYLE_FAINT, "  %s\n", row->words);
		g_autofree char *line = g_strdup_printf("%s%s  %s", row->lanes, row->name, row->words);
		json_array_append_new(lines, json_of_text(line));
	}
	out_field(out, "lines", lines);
}

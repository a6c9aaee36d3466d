#include "repl/views/report/revision.h"

#include "history/diff/text_diff.h"
#include "ir/text/print.h"
#include "repl/model/words.h"
#include "repl/views/picture/drawing.h"
#include "viz/report.h"

enum { MOST_DIFF_LINES = 2000, CURRENT_GRAPH_NODES = 300, OTHER_GRAPH_NODES = 40 };

size_t
report_number(const HloInstr *instr, void *data)
{
	RevisionReport *report = data;
	if (!g_hash_table_contains(report->numbers, instr)) {
		g_ptr_array_add(report->instrs, (void *)instr);
		g_hash_table_insert(report->numbers, (void *)instr, GUINT_TO_POINTER(report->instrs->len));
	}
	return GPOINTER_TO_UINT(g_hash_table_lookup(report->numbers, instr)) - 1;
}

static json_t *
graph_of(RevisionReport *report, Picture *picture)
{
	/* The picture's own notes advise options that a page does not have. */
	g_ptr_array_set_size(picture->scene->notes, 0);
	if (picture->left_out)
		scene_add_note(picture->scene, "%s not drawn",
		               words_count((int64_t)picture->left_out, "instruction").text);
	picture_build(picture);
	return report_graph(picture->scene, picture_deadline_ms(report->views[SIDE_AFTER]->workspace),
	                    report_number, report);
}

/* NULL for a revision in the middle whose entry is large: that would cost the most and tell the least. */
static json_t *
entry_graph(RevisionReport *report)
{
	const RevisionView *view = report->views[SIDE_AFTER];
	bool is_first_or_current =
	    !view->revision->parent || view->revision->number == view->revision->module->current;
	g_autoptr(Picture) picture = picture_new(SCENE_SINGLE);
	picture->limit = is_first_or_current ? CURRENT_GRAPH_NODES : OTHER_GRAPH_NODES;
	picture->expand = view->module->n_instrs <= CURRENT_GRAPH_NODES;
	picture_choose_computation(picture, view->module->entry);
	return is_first_or_current || !picture->left_out ? graph_of(report, picture) : NULL;
}

static json_t *
diff_lines(const ModulePair *pair)
{
	g_autoptr(GBytes) before = hlo_module_text(pair->before), after = hlo_module_text(pair->after);
	g_autoptr(GString) diff = g_string_new(NULL);
	text_diff_append(diff, before, after, NULL);
	json_t *lines = json_array();
	int64_t n_lines = 0;
	char *rest = g_strdelimit(diff->str, "\t\r", ' ');
	for (char *line; rest && *rest && (line = strsep(&rest, "\n"));)
		if (++n_lines <= MOST_DIFF_LINES)
			json_array_append_new(lines, report_line(line));
	if (n_lines > MOST_DIFF_LINES)
		json_array_append_new(
		    lines,
		    json_sprintf("%s left out", words_count(n_lines - MOST_DIFF_LINES, "more line").text));
	return lines;
}

static bool
read_pair(Workspace *ws, Revision *revision, ModulePair *pair, GError **error)
{
	pair->after = workspace_read(ws, revision, error);
	if (!pair->after || !revision->parent)
		return pair->after != NULL;
	pair->before = workspace_read_start(ws, revision, error);
	pair->before_label = workspace_label(ws, revision->parent, revision->parent_cursor);
	pair->after_label = workspace_label(ws, revision, revision->cursor);
	return pair->before != NULL;
}

json_t *
report_of_revision(Workspace *ws, Revision *revision, const Lineage *lineage, GError **error)
{
	g_auto(ModulePair) pair = { 0 };
	if (!read_pair(ws, revision, &pair, error))
		return NULL;
	g_autoptr(GPtrArray) instrs = g_ptr_array_new();
	g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
	g_autoptr(RevisionView) after = view_new(ws, pair.after, revision);
	g_autoptr(RevisionView) before =
	    pair.before ? view_new(ws, pair.before, revision->parent) : view_ref(after);
	before->shared_lineage = after->shared_lineage = lineage;
	RevisionReport report = { { [SIDE_BEFORE] = before, [SIDE_AFTER] = after }, instrs, numbers };
	json_auto_t *details = json_object();
	if (pair.before) {
		g_autoptr(Picture) change = picture_new(SCENE_SIDE_BY_SIDE);
		picture_choose_change(change, &pair, NULL);
		json_object_set_new(details, "change", graph_of(&report, change));
		json_object_set_new(details, "diff", diff_lines(&pair));
	}
	json_t *graph = entry_graph(&report);
	if (graph)
		json_object_set_new(details, "graph", graph);
	json_object_set_new(details, "sheets", report_sheets(&report));
	json_object_set_new(details, "instructions", report_instructions(&report));
	return hlo_interrupted(error) ? NULL : json_incref(details);
}

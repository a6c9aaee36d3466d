#include "repl/model/questions/diff.h"

#include "history/diff/text_diff.h"
#include "repl/model/device/kernels.h"

/* A changed instruction stays if either of its forms passes. */
static void
filter_list(GPtrArray *list, const Diff *diff, const Filter *filter)
{
	guint kept = 0;
	for (guint i = 0; i < list->len; i++) {
		const HloInstr *other = matching_other(diff->matching, list->pdata[i]);
		if (filter_matches(filter, list->pdata[i]) || (other && filter_matches(filter, other)))
			list->pdata[kept++] = list->pdata[i];
	}
	g_ptr_array_set_size(list, (gint)kept);
}

bool
find_diff_totals(RevisionView *view, DiffTotals *totals)
{
	*totals =
	    (DiffTotals){ view, .memory = view_memory(view, NULL), .copies = copies_totals(view->module),
		          .n_kernels = count_kernels(view->module) };
	return view_total_cost(view, &totals->cost, NULL);
}

DiffAnswer
ask_diff(const ModulePair *pair, RevisionView *before, RevisionView *after, const Filter *filter)
{
	gint64 began = g_get_monotonic_time();
	Diff *diff = pair_diff(pair);
	DiffAnswer answer = { pair, diff, matching_rescheduled(diff->matching), .filtered = filter != NULL };
	answer.work = g_get_monotonic_time() - began;
	if (filter) {
		filter_list(diff->added, diff, filter);
		filter_list(diff->removed, diff, filter);
		filter_list(diff->changed, diff, filter);
		filter_list(answer.rescheduled, diff, filter);
		diff->header_changed = false;
	}
	answer.has_totals =
	    !filter && find_diff_totals(before, &answer.before) && find_diff_totals(after, &answer.after);
	return answer;
}

void
diff_answer_clear(DiffAnswer *answer)
{
	diff_free(answer->diff);
	g_ptr_array_unref(answer->rescheduled);
}

static GHashTable *
lines_picked(const Filter *filter, const HloModule *module)
{
	GHashTable *lines = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) picked = filter_select(filter, module);
	uint32_t line, column;
	for (guint i = 0; i < picked->len; i++)
		if (hlo_instr_place(picked->pdata[i], &line, &column))
			g_hash_table_add(lines, GUINT_TO_POINTER(line - module->first_line + 1));
	return lines;
}

GBytes *
ask_text_diff(const ModulePair *pair, const Filter *filter)
{
	g_autoptr(GHashTable) before = filter ? lines_picked(filter, pair->before) : NULL;
	g_autoptr(GHashTable) after = filter ? lines_picked(filter, pair->after) : NULL;
	GString *text = g_string_new(NULL);
	g_string_printf(text, "--- %s\n+++ %s\n", pair->before_label, pair->after_label);
	text_diff_append(text, pair->before->source, pair->after->source,
	                 filter ? &(WantedLines){ before, after } : NULL);
	return g_string_free_to_bytes(text);
}

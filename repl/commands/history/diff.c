/* :diff */
#include "history/diff/diff.h"
#include "history/diff/reorder.h"
#include "history/diff/text_diff.h"
#include "ir/graph/query.h"
#include "ir/text/print.h"
#include "passes/analysis/memory.h"
#include "repl/model/filter.h"
#include "repl/model/words.h"
#include "repl/shell/command.h"
#include "repl/views/answers/looking.h"
#include "repl/views/lineage.h"

enum { USUAL_LINES = 20 };

typedef struct {
	Output *out;
	const Diff *diff;
	guint most; /* entries of each list */
} Listing;

static json_t *
json_of_list(const Diff *diff, const GPtrArray *instrs)
{
	json_t *list = json_array();
	for (guint i = 0; i < instrs->len; i++) {
		const HloInstr *instr = instrs->pdata[i];
		json_t *entry = json_of_instr(instr);
		if (instrs == diff->changed) {
			json_object_set_new(entry, "how", json_of_how(diff_how(diff, instr)));
			json_object_set_new(entry, "was",
			                    json_of_instr(matching_other(diff->matching, instr)));
		}
		json_array_append_new(list, entry);
	}
	return list;
}

static void
print_counts(Output *out, const Diff *diff)
{
	out_text(out, "%s added, %s removed, %s changed", words_number(diff->added->len).text,
	         words_number(diff->removed->len).text, words_number(diff->changed->len).text);
	const char *separator = " (";
	for (unsigned flag = 1; flag <= DIFF_MOVED; flag <<= 1) {
		int64_t count = 0;
		for (guint i = 0; i < diff->changed->len; i++)
			count += (diff_how(diff, diff->changed->pdata[i]) & flag) != 0;
		if (!count)
			continue;
		out_text(out, "%s%s %s", separator, diff_how_name(flag), words_number(count).text);
		separator = ", ";
	}
	out_text(out, "%s\n", diff->changed->len ? ")" : "");
}

static void
print_entry(const Listing *listing, const GPtrArray *list, const HloInstr *instr)
{
	const Diff *diff = listing->diff;
	if (list == diff->changed) {
		g_autoptr(GString) how = g_string_new(NULL);
		diff_how_append(how, diff_how(diff, instr));
		out_styled(listing->out, STYLE_CHANGED, "  ~ %%%s: %s\n", instr->name, how->str);
		out_instr(listing->out, STYLE_REMOVED, "    - ", matching_other(diff->matching, instr));
		out_instr(listing->out, STYLE_ADDED, "    + ", instr);
	} else if (list == diff->added) {
		out_instr(listing->out, STYLE_ADDED, "  + ", instr);
	} else if (list == diff->removed) {
		out_instr(listing->out, STYLE_REMOVED, "  - ", instr);
	} else if (instr->prev) {
		out_styled(listing->out, STYLE_CHANGED, "  ~ %%%s: now after %%%s\n", instr->name,
		           instr->prev->name);
	} else {
		out_styled(listing->out, STYLE_CHANGED, "  ~ %%%s: now first\n", instr->name);
	}
}

static void
print_list(Listing *listing, const char *title, const GPtrArray *list)
{
	const HloComputation *place = NULL;
	for (guint i = 0; i < MIN(list->len, listing->most); i++) {
		const HloInstr *instr = list->pdata[i];
		if (instr->computation != place)
			out_styled(listing->out, STYLE_HEADING, "%s in %s\n", title,
			           instr->computation->name);
		place = instr->computation;
		print_entry(listing, list, instr);
	}
	if (list->len > listing->most)
		out_styled(listing->out, STYLE_FAINT, "and %s more %s; --all lists them\n",
		           words_number(list->len - listing->most).text, title);
}

static void
print_header(Output *out, Style style, char sign, const HloModule *module)
{
	g_autoptr(GString) header = g_string_new(NULL);
	hlo_module_append_header(header, module);
	out_styled(out, style, "  %c %s\n", sign, header->str);
}

static void
print_diff(const Call *call, const Diff *diff, const GPtrArray *rescheduled, const ModulePair *pair,
           bool narrowed)
{
	Output *out = call->out;
	out_text(out, "%s -> %s: ", pair->before_label, pair->after_label);
	if (diff_is_empty(diff) && !rescheduled->len) {
		out_text(out, "no difference%s\n", narrowed ? " in what the filters pick" : "");
		return;
	}
	if (diff_is_empty(diff))
		out_text(out, "only the schedule differs\n");
	else
		print_counts(out, diff);
	if (diff->header_changed) {
		out_styled(out, STYLE_HEADING, "the header changed\n");
		print_header(out, STYLE_REMOVED, '-', pair->before);
		print_header(out, STYLE_ADDED, '+', pair->after);
	}
	Listing listing = { out, diff, call_option(call, "--all") ? G_MAXUINT : USUAL_LINES };
	print_list(&listing, "added", diff->added);
	print_list(&listing, "removed", diff->removed);
	print_list(&listing, "changed", diff->changed);
	print_list(&listing, "rescheduled", rescheduled);
}

/* A changed instruction stays if either of its forms passes. */
static void
narrow_list(GPtrArray *list, const Diff *diff, const Filter *filter)
{
	guint kept = 0;
	for (guint i = 0; i < list->len; i++) {
		const HloInstr *other = matching_other(diff->matching, list->pdata[i]);
		if (filter_matches(filter, list->pdata[i]) || (other && filter_matches(filter, other)))
			list->pdata[kept++] = list->pdata[i];
	}
	g_ptr_array_set_size(list, (gint)kept);
}

static void
narrow(Diff *diff, const Filter *filter)
{
	narrow_list(diff->added, diff, filter);
	narrow_list(diff->removed, diff, filter);
	narrow_list(diff->changed, diff, filter);
	diff->header_changed = false;
}

static void
add_fields(Output *out, const Diff *diff, const GPtrArray *rescheduled, const ModulePair *pair)
{
	out_field(out, "before", json_of_text(pair->before_label));
	out_field(out, "after", json_of_text(pair->after_label));
	out_field(out, "added", json_of_list(diff, diff->added));
	out_field(out, "removed", json_of_list(diff, diff->removed));
	out_field(out, "changed", json_of_list(diff, diff->changed));
	out_field(out, "header_changed", json_boolean(diff->header_changed));
	out_field(out, "rescheduled", json_of_list(diff, rescheduled));
	out_field(out, "reordered", json_boolean(rescheduled->len && diff_is_empty(diff)));
}

/* `memory` is NULL if it could not be estimated. */
static void
add_peak(json_t *cost, const Memory *memory)
{
	json_object_set_new(cost, "peak_bytes", memory ? json_integer(memory->peak) : json_null());
	json_add_bounds(cost, "peak_bytes", memory ? memory->bounds : bounds_at_least(0));
}

static void
report_peaks(Output *out, const ModulePair *pair, json_t *cost)
{
	g_autoptr(Memory) before = memory_estimate(pair->before, NULL),
	                  after = memory_estimate(pair->after, NULL);
	add_peak(json_object_get(cost, "before"), before);
	add_peak(json_object_get(cost, "after"), after);
	if (!before || !after || (before->peak == after->peak && before->bounds.most == after->bounds.most))
		return;
	Words old = words_bounded_bytes(before->peak, before->bounds),
	      new = words_bounded_bytes(after->peak, after->bounds);
	out_styled(out, STYLE_FAINT, "estimated peak: %s -> %s", old.text, new.text);
	if (g_str_equal(old.text, new.text))
		out_styled(out, STYLE_FAINT, " (%s%s)", after->peak > before->peak ? "+" : "",
		           words_bytes(after->peak - before->peak).text);
	bool scheduled = hlo_module_is_scheduled(pair->before) && hlo_module_is_scheduled(pair->after);
	out_styled(out, STYLE_FAINT, "%s\n", scheduled ? "" : ", over the order of the text");
}

static void
report_costs(Shell *shell, Output *out, const Diff *diff, const ModulePair *pair)
{
	Cost before, after;
	g_autoptr(RevisionView) first = view_new(shell->workspace, pair->before, pair->before_revision);
	g_autoptr(RevisionView) second = view_new(shell->workspace, pair->after, pair->after_revision);
	if (!view_total_cost(first, &before, NULL) || !view_total_cost(second, &after, NULL))
		return;
	json_t *cost = cost_report_change(out, before, after);
	if (!diff_is_empty(diff))
		cost_report_lower_bounds(out, before, after);
	report_peaks(out, pair, cost);
	out_field(out, "cost", cost);
}

/* `filter` may be NULL, here and below. */
static void
diff_structure(Shell *shell, const Call *call, const ModulePair *pair, const Filter *filter)
{
	gint64 began = g_get_monotonic_time();
	g_autoptr(Diff) diff = diff_new(pair->before, pair->after);
	g_autoptr(GPtrArray) rescheduled = matching_rescheduled(diff->matching);
	out_add_work(call->out, g_get_monotonic_time() - began);
	if (filter) {
		narrow(diff, filter);
		narrow_list(rescheduled, diff, filter);
	}
	if (out_is_json(call->out))
		add_fields(call->out, diff, rescheduled, pair);
	else
		print_diff(call, diff, rescheduled, pair, filter != NULL);
	if (!filter)
		report_costs(shell, call->out, diff, pair);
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

static void
diff_text(Output *out, const ModulePair *pair, const Filter *filter)
{
	g_autoptr(GHashTable) before = filter ? lines_picked(filter, pair->before) : NULL;
	g_autoptr(GHashTable) after = filter ? lines_picked(filter, pair->after) : NULL;
	GString *text = g_string_new(NULL);
	g_string_printf(text, "--- %s\n+++ %s\n", pair->before_label, pair->after_label);
	text_diff_append(text, pair->before->source, pair->after->source,
	                 filter ? &(WantedLines){ before, after } : NULL);
	g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);
	out_document(out, "text", bytes);
}

static bool
run_diff(Shell *shell, const Call *call, GError **error)
{
	size_t n_revisions = 0;
	while (n_revisions < MIN(call->n_args, 2) && !filter_is_term(call->args[n_revisions]))
		n_revisions++;
	size_t n_terms = call->n_args - n_revisions;
	if (n_terms && !filter_is_term(call->args[n_revisions]))
		return hlo_fail(error, ":diff compares two revisions, and '%s' is no filter; try name=%s",
		                call->args[2], call->args[2]);
	g_autoptr(Filter) filter = n_terms ? filter_parse(call->args + n_revisions, n_terms, error) : NULL;
	g_auto(ModulePair) pair = { 0 };
	if ((n_terms && !filter) || !workspace_pair(shell->workspace, call->args, n_revisions, &pair, error))
		return false;
	if (call_option(call, "--text"))
		diff_text(call->out, &pair, filter);
	else
		diff_structure(shell, call, &pair, filter);
	return true;
}

static const CommandOption diff_options[] = {
	{ "--text", NULL, "compare the lines, as a unified diff" },
	{ "--all", NULL, "list every instruction, not the first 20 of each kind" },
	{ 0 },
};

const Command command_diff = {
	.name = "diff",
	.topic = TOPIC_HISTORY,
	.usage = ":diff [REV [REV]] [FILTER]... [--text] [--all]",
	.summary = "Show what was added, removed and changed",
	.help =
	    "Compares two revisions or loaded modules, or one with the current revision. With none it shows\n"
	    "what the current revision did, or in the middle of a pass what the last :step did.\n"
	    "Names are no difference, nor is order, unless both are scheduled. The filters are those of "
	    ":find.",
	.example = ":run dce\n:diff\n:diff 1 op=reduce",
	.max_args = ANY_ARGS,
	.options = diff_options,
	.complete = { COMPLETE_REVISION | COMPLETE_FILTER, COMPLETE_REVISION | COMPLETE_FILTER },
	.run = run_diff,
};

/* :diff */
#include "history/diff.h"
#include "ir/text/print.h"
#include "repl/command.h"
#include "repl/cost.h"
#include "repl/lineage_print.h"
#include "repl/words.h"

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
	} else {
		out_instr(listing->out, STYLE_REMOVED, "  - ", instr);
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
print_diff(const Call *call, const Diff *diff, const ModulePair *pair)
{
	Output *out = call->out;
	out_text(out, "%s -> %s: ", pair->before_label, pair->after_label);
	if (diff_is_empty(diff)) {
		out_text(out, "no difference\n");
		return;
	}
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
}

static bool
run_diff(Shell *shell, const Call *call, GError **error)
{
	g_auto(ModulePair) pair = { 0 };
	if (!workspace_pair(shell_workspace(shell), call->args, call->n_args, &pair, error))
		return false;
	gint64 began = g_get_monotonic_time();
	g_autoptr(Diff) diff = diff_new(pair.before, pair.after);
	out_add_work(call->out, g_get_monotonic_time() - began);

	if (!out_is_json(call->out))
		print_diff(call, diff, &pair);
	Cost before, after;
	if (shell_module_cost(shell, pair.before, &before, NULL) &&
	    shell_module_cost(shell, pair.after, &after, NULL))
		out_field(call->out, "cost", cost_report_change(call->out, before, after));
	if (!out_is_json(call->out))
		return true;
	out_field(call->out, "before", json_of_text(pair.before_label));
	out_field(call->out, "after", json_of_text(pair.after_label));
	out_field(call->out, "added", json_of_list(diff, diff->added));
	out_field(call->out, "removed", json_of_list(diff, diff->removed));
	out_field(call->out, "changed", json_of_list(diff, diff->changed));
	out_field(call->out, "header_changed", json_boolean(diff->header_changed));
	return true;
}

static const CommandOption diff_options[] = {
	{ "--all", NULL, "list every instruction, not the first 20 of each kind" },
	{ 0 },
};

const Command command_diff = {
	.name = "diff",
	.topic = TOPIC_HISTORY,
	.usage = ":diff [REV [REV]] [--all]",
	.summary = "Show what was added, removed and changed",
	.help =
	    "Compares two revisions or loaded modules, or one with the current revision. With none it shows\n"
	    "what the current revision did, or in the middle of a pass what the last :step did.",
	.example = ":run dce\n:diff",
	.max_args = 2,
	.options = diff_options,
	.complete = { COMPLETE_REVISION, COMPLETE_REVISION },
	.run = run_diff,
};

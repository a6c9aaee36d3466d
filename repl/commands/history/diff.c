/* :diff */
#include "repl/shell/command.h"
#include "repl/views/answers/history.h"

static bool
run_diff(const Call *call, GError **error)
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
	if ((n_terms && !filter) || !workspace_pair(call->workspace, call->args, n_revisions, &pair, error))
		return false;
	if (call_option(call, "--text")) {
		g_autoptr(GBytes) text = ask_text_diff(&pair, filter);
		out_document(call->out, "text", text);
		return true;
	}
	g_auto(DiffAnswer) answer = ask_diff(call->workspace, &pair, filter);
	out_add_work(call->out, answer.work);
	out_diff(call->out, &answer, call_option(call, "--all"));
	return true;
}

const Command command_diff = {
	.name = "diff",
	.usage = ":diff [REV [REV]] [FILTER]... [--text] [--all]",
	.summary = "Show what was added, removed and changed",
	.help =
	    "Compares two revisions or loaded modules, or one with the current revision. With none it shows\n"
	    "what the current revision did, or in the middle of a pass what the last :step did.\n"
	    "Names are no difference, nor is order, unless both are scheduled. The filters are those of "
	    ":find.",
	.example = ":run dce\n:diff\n:diff 1 op=reduce",
	.args = { ARG_REVISION | ARG_FILTER | ARG_OPTIONAL | ARG_REPEATED },
	.options = OPTIONS({ "--text", NULL, "compare the lines, as a unified diff" },
	                   { "--all", NULL, "list every instruction, not the first 20 of each kind" }),
	.run = run_diff,
};

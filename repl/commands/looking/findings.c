/* :findings, :assert no findings, and :explain. */
#include "repl/commands/looking/findings.h"

#include "ir/text/read.h"
#include "repl/model/words.h"
#include "repl/views/source/findings.h"

#include <unistd.h>

enum { FINDINGS_SHOWN = 10, FINDINGS_AFTER_LOADING = 3, MS_AFTER_LOADING = 200 };

static bool
run_findings(const Call *call, GError **error)
{
	g_auto(Findings) findings = { 0 };
	if (!ask_findings(call->view, call_option(call, "--all"), &findings, error))
		return false;
	out_end_work(call->out);
	out_findings(call->out, &findings, call_option(call, "--all") ? SIZE_MAX : FINDINGS_SHOWN);
	/* The page shows them above the model, and only if there are any. */
	if (!out_sheet(call->out))
		out_findings_limits(call->out, &findings);
	return true;
}

const Command command_findings = {
	.name = "findings",
	.usage = ":findings [--all]",
	.summary = "List what is worth a look in this program, the largest first",
	.help = "Each finding has a size, your line or argument, and the command that explains it.\n"
	        "Repeats across layers are one finding. Ask at the last revision of a dump.",
	.example = ":findings\n:findings --all",
	.options = OPTIONS({ "--all", NULL, "also list the small ones" }),
	.traits = NEEDS_MODULE,
	.page = { .place = PAGE_HELPER },
	.run = run_findings,
};

void
report_first_findings(const Call *call)
{
	if (!out_is_terminal(call->out) || out_is_json(call->out) || call->shell->depth > 1 ||
	    call->shell->scripts->len)
		return;
	RevisionView *view = workspace_view(call->workspace, NULL);
	if (!view || hlo_module_missing_part(view->module))
		return;
	g_auto(Findings) findings = { 0 };
	signals_start_timer(MS_AFTER_LOADING);
	bool is_whole = ask_findings(view, false, &findings, NULL);
	if (signals_stop_timer() || !is_whole) {
		out_styled(call->out, STYLE_FAINT, ":findings lists what is worth a look\n");
	} else if (findings.list->len) {
		out_text(call->out, "worth a look:\n");
		out_findings(call->out, &findings, FINDINGS_AFTER_LOADING);
	}
}

static bool
run_assert_none(const Call *call, GError **error)
{
	for (size_t i = 0; i < call->n_args; i++)
		if (!choices_check(FINDING_KIND_NAMES, call->args[i], "a kind of finding", error))
			return false;
	g_auto(Findings) findings = { 0 };
	if (!ask_findings(call->view, call_option(call, "--all"), &findings, error))
		return false;
	const char *const *kinds = (const char *const *)call->args;
	for (guint i = findings.list->len; call->n_args && i-- > 0;)
		if (!g_strv_contains(kinds, finding_kind_name(((Finding *)findings.list->pdata[i])->kind)))
			g_ptr_array_remove_index(findings.list, i);
	out_findings(call->out, &findings, FINDINGS_SHOWN);
	if (findings.list->len)
		return hlo_fail(error, "assertion failed: %s",
		                words_count(findings.list->len, "finding").text);
	for (FindingKind kind = 0; kind < N_FINDING_KINDS; kind++) {
		if (findings.unsought[kind] && g_strv_contains(kinds, finding_kind_name(kind))) {
			g_set_error(error, HLO_ERROR, HLO_ERROR_UNDECIDED,
			            "assertion not proved: %s was not sought: %s", finding_kind_name(kind),
			            findings.unsought[kind]);
			return false;
		}
	}
	return true;
}

const Command command_assert_no_findings = {
	.name = "assert no findings",
	.usage = ":assert no findings [KIND]... [--all]",
	.summary = "Fail if there is a finding, or one of these kinds",
	.help = "The kinds are donation, loop-copy, peak, checkpoint, involuntary, redundant, invariant, "
	        "replicated,\n"
	        "padding, slow, dtype, constant, unrolled, recompiled and verifier.\n"
	        "It also fails if a kind is named that this revision cannot show.",
	.example = ":assert no findings donation involuntary",
	.args = { ARG_WORD | ARG_OPTIONAL | ARG_REPEATED },
	.options = OPTIONS({ "--all", NULL, "small ones count too" }),
	.traits = NEEDS_MODULE,
	.run = run_assert_none,
};

static bool
run_explain(const Call *call, GError **error)
{
	const char *path = call->n_args ? call->args[0] : "-";
	bool from_input = g_str_equal(path, "-");
	if (from_input && call->shell->input_is_commands && !call->shell->interactive)
		return hlo_fail(error,
		                "standard input holds the commands; name the file that has the message");
	if (from_input && isatty(STDIN_FILENO))
		terminal_note("paste the message, and end with Ctrl-D on a line of its own");
	g_autoptr(GBytes) text = hlo_read_bytes(path, error);
	g_autoptr(GPtrArray) messages =
	    text ? read_messages(hlo_text_of(text).at, from_input ? "that" : path, error) : NULL;
	bool has_module = workspace_current(call->workspace);
	if (!messages || (has_module && !tie_messages(call->workspace, messages, error)))
		return false;
	out_messages(call->out, messages, has_module);
	return true;
}

const Command command_explain = {
	.name = "explain",
	.usage = ":explain [FILE]",
	.summary = "Say what a message of XLA's means, and find its instructions",
	.help = "FILE is a log. Without it, paste the message, or pipe it in.\n"
	        "It knows running out of memory, involuntary rematerialization, slow constant folding or "
	        "compiling,\n"
	        "unusable donations and the verifier's errors. With the dump loaded, it gives your lines.",
	.example = ":explain train.log",
	.args = { ARG_PATH | ARG_OPTIONAL },
	.run = run_explain,
};

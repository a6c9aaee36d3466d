/* :check, which holds two revisions, or the replication analysis, to what the evaluator computes. */
#include "repl/commands/passes/pass_hook.h"
#include "repl/commands/running/setup.h"

/* Any verdict but "same" is a failure, whose message starts with it. */
static bool
holds(HloVerdict verdict, GError **error)
{
	if (verdict != HLO_SAME)
		g_prefix_error(error, "%s: ", hlo_verdict_name(verdict));
	return verdict == HLO_SAME;
}

static bool
check_pair(const Call *call, json_t *fields, GError **error)
{
	g_auto(ModulePair) pair = { 0 };
	g_auto(HloArguments) given = { 0 };
	HloEvalOptions options;
	if (!workspace_pair(call->workspace, call->args, call->n_args, &pair, error) ||
	    !read_run_options(call, pair.before, &given, &options, error))
		return false;
	HloCheck check = ask_same(call->workspace, &pair, &options, error);
	g_autoptr(RevisionView) after = view_new(call->workspace, pair.after, pair.after_revision);
	out_check(call->out, after, fields, &check, &pair, given.values != NULL);
	return holds(check.verdict, error);
}

static bool
run_check(const Call *call, GError **error)
{
	return check_pair(call, out_object(call->out), error);
}

const Command command_check = {
	.name = "check",
	.usage = ":check [REV [REV]] [--args FILE] [--seed N]",
	.summary = "Fail unless two revisions compute the same",
	.help = "Runs both on several sets of arguments, on all devices. The verdict is same, different "
	        "(with the\n"
	        "first instruction that went wrong) or not checked (with what was left out). Only same is a "
	        "success.\n"
	        "It compares the current revision with REV, or with its parent.",
	.example = ":run cse\n:check\n:check 1 --seed 3",
	.args = { ARG_REVISION | ARG_OPTIONAL, ARG_REVISION | ARG_OPTIONAL },
	.options = OPTIONS(OPTION_ARGS, OPTION_SEED),
	.traits = NEEDS_MODULE,
	.run = run_check,
};

static bool
run_check_replication(const Call *call, GError **error)
{
	g_auto(HloArguments) given = { 0 };
	HloEvalOptions options;
	const Replication *analysis = view_replication(call->view, NULL, error);
	if (!analysis || !read_run_options(call, call->module, &given, &options, error))
		return false;
	size_t n_compared = 0;
	HloCheck check = ask_claims_hold(call->view, &options, &n_compared, error);
	out_claims_check(call->out, call->view, out_object(call->out), &check,
	                 hlo_devices_total(replication_devices(analysis)), n_compared);
	return holds(check.verdict, error);
}

const Command command_check_replication = {
	.name = "check replication",
	.usage = ":check replication [--seed N]",
	.summary = "Fail unless a run bears out every claim of :replication",
	.help =
	    "Runs all devices on different random data, and compares the bits of each value on the devices\n"
	    "that are said to agree. It tests what :assume says too.",
	.example = ":check replication",
	.options = OPTIONS(OPTION_SEED),
	.traits = NEEDS_MODULE,
	.run = run_check_replication,
};

/* What cannot be checked is said, but does not stop a pipeline. */
bool
check_after_pass(const Call *call, json_t *fields, GError **error)
{
	Call plain = { call->shell, call->workspace, .out = call->out };
	g_autoptr(GError) cause = NULL;
	if (strcmp(workspace_setting(call->workspace, "check"), "on") != 0 ||
	    check_pair(&plain, fields, &cause))
		return true;
	if (cause->code == HLO_ERROR_UNDECIDED) {
		out_styled(call->out, STYLE_WARNING, "%s\n", cause->message);
		return true;
	}
	g_propagate_error(error, g_steal_pointer(&cause));
	return false;
}

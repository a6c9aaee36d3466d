/* :check, which holds two revisions, or the replication analysis, to what the evaluator computes. */
#include "repl/commands/passes/pass_hook.h"
#include "repl/commands/running/setup.h"

const Setting setting_check = {
	.name = "check",
	.initial = "off",
	.help = "Run :check after each pass that changes the module",
	.choices = "on|off",
};

/* Any verdict but "same" is a failure, whose message starts with it. */
static bool
holds(HloVerdict verdict, GError **error)
{
	if (verdict != HLO_SAME)
		g_prefix_error(error, "%s: ", hlo_verdict_name(verdict));
	return verdict == HLO_SAME;
}

static bool
check_pair(Shell *shell, const Call *call, Output *out, json_t *fields, GError **error)
{
	g_auto(ModulePair) pair = { 0 };
	g_auto(RunSetup) setup = { 0 };
	if (!workspace_pair(shell->workspace, call ? call->args : NULL, call ? call->n_args : 0, &pair,
	                    error) ||
	    !run_setup_read(&setup, shell, call, pair.before, error))
		return false;
	HloCheck check = ask_same(&pair, &setup.options, error);
	out_check(out, fields, &check, &pair, setup.arguments != NULL);
	return holds(check.verdict, error);
}

static bool
run_check(Shell *shell, const Call *call, GError **error)
{
	return check_pair(shell, call, call->out, out_object(call->out), error);
}

const Command command_check = {
	.name = "check",
	.topic = TOPIC_RUNNING,
	.usage = ":check [REV [REV]] [--args FILE] [--seed N]",
	.summary = "Fail unless two revisions compute the same",
	.help = "Runs both on several sets of arguments, on all devices. The verdict is same, different "
	        "(with the\n"
	        "first instruction that went wrong) or not checked (with what was left out). Only same is a "
	        "success.\n"
	        "It compares the current revision with REV, or with its parent.",
	.example = ":run cse\n:check\n:check 1 --seed 3",
	.max_args = 2,
	.options = (const CommandOption[]){ OPTION_ARGS, OPTION_SEED, { 0 } },
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_REVISION, COMPLETE_REVISION },
	.run = run_check,
};

static bool
run_check_replication(Shell *shell, const Call *call, GError **error)
{
	g_auto(RunSetup) setup = { 0 };
	const Replication *analysis = view_replication(call->view, NULL, error);
	if (!analysis || !run_setup_read(&setup, shell, call, call->module, error))
		return false;
	size_t n_compared = 0;
	HloCheck check = ask_claims_hold(call->view, &setup.options, &n_compared, error);
	out_claims_check(call->out, out_object(call->out), &check,
	                 hlo_devices_total(replication_devices(analysis)), n_compared);
	return holds(check.verdict, error);
}

const Command command_check_replication = {
	.name = "check replication",
	.topic = TOPIC_RUNNING,
	.usage = ":check replication [--seed N]",
	.summary = "Fail unless a run bears out every claim of :replication",
	.help =
	    "Runs all devices on different random data, and compares the bits of each value on the devices\n"
	    "that are said to agree. It tests what :assume says too.",
	.example = ":check replication",
	.options = (const CommandOption[]){ OPTION_SEED, { 0 } },
	.traits = NEEDS_MODULE,
	.run = run_check_replication,
};

/* What cannot be checked is said, but does not stop a pipeline. */
static bool
check_after_pass(Shell *shell, Trace *trace, Output *out, json_t *fields, GError **error)
{
	if (strcmp(workspace_setting(shell->workspace, "check"), "on") != 0 ||
	    trace_mark(trace, trace->n_steps) == 0)
		return true;
	g_autoptr(GError) cause = NULL;
	if (check_pair(shell, NULL, out, fields, &cause))
		return true;
	if (cause->code == HLO_ERROR_UNDECIDED) {
		out_styled(out, STYLE_WARNING, "%s\n", cause->message);
		return true;
	}
	g_propagate_error(error, g_steal_pointer(&cause));
	return false;
}

const PassHook hook_check = { .report = check_after_pass };

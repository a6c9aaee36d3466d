/* :check, which holds two revisions, or the replication analysis, to what the evaluator computes. */
#include "ir/eval/check/check.h"
#include "history/match/match.h"
#include "ir/verify/verify.h"
#include "passes/replication/check.h"
#include "repl/commands/passes/pass_hook.h"
#include "repl/commands/running/evaluation.h"
#include "repl/model/words.h"

const Setting setting_check = {
	.name = "check",
	.initial = "off",
	.help = "Run :check after each pass that changes the module",
	.choices = "on|off",
};

typedef struct {
	const ModulePair *pair;
	Matching *matching; /* made only once both modules have run */
} Counterparts;

static const HloInstr *
counterpart(const HloInstr *instr, void *data)
{
	Counterparts *known = data;
	if (!known->matching)
		known->matching = matching_new(known->pair->before, known->pair->after);
	return matching_is_certain(known->matching, instr) ? known->matching->source[instr->id] : NULL;
}

/* Sets the fields. Any verdict but "same" is a failure, whose message starts with it. */
static bool
deliver(Output *out, json_t *fields, HloVerdict verdict, const HloInstr *culprit, GError **error)
{
	json_object_set_new(fields, "verdict", json_string(hlo_verdict_name(verdict)));
	json_object_set_new(fields, "culprit", culprit ? json_of_instr(culprit) : json_null());
	if (culprit) {
		g_autofree char *source = hlo_source_label(culprit);
		out_instr(out, STYLE_CHANGED, "", culprit);
		if (source)
			out_styled(out, STYLE_FAINT, "  from %s\n", source);
	}
	if (verdict != HLO_SAME)
		g_prefix_error(error, "%s: ", hlo_verdict_name(verdict));
	return verdict == HLO_SAME;
}

/* A module with errors cannot run, which decides nothing. */
static bool
require_runnable(const HloModule *module, GError **error)
{
	if (hlo_require_valid(module, "evaluate", error))
		return true;
	if ((*error)->code == HLO_ERROR_FAILED)
		(*error)->code = HLO_ERROR_UNDECIDED;
	return false;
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
	Counterparts known = { &pair, NULL };
	HloCheck check = { .verdict = HLO_NOT_CHECKED };
	if (require_runnable(pair.before, error) && require_runnable(pair.after, error))
		check =
		    hlo_check_modules(pair.before, pair.after, &setup.options, counterpart, &known, error);
	g_clear_pointer(&known.matching, matching_free);

	if (check.verdict == HLO_SAME) {
		out_styled(out, STYLE_ADDED, "same");
		out_text(out, ": %s and %s agree %s on ", pair.before_label, pair.after_label,
		         check.rounded ? "within rounding" : "exactly");
		if (setup.arguments)
			out_text(out, "these arguments%s",
			         check.n_trials > 1 ? ", and on random ones for what these leave out" : "");
		else
			out_text(out, "%s of random arguments",
			         words_count((int64_t)check.n_trials, "set").text);
		if (check.assumed_devices)
			out_text(out, ", on 1 and on %zu devices, since nothing gives the count",
			         check.assumed_devices);
		out_text(out, "\n");
	}
	json_object_set_new(fields, "trials", json_integer((json_int_t)check.n_trials));
	json_object_set_new(fields, "unchecked",
	                    check.unchecked ? json_of_instr(check.unchecked) : json_null());
	return deliver(out, fields, check.verdict, check.culprit, error);
}

static bool
run_check(Shell *shell, const Call *call, GError **error)
{
	json_auto_t *fields = json_object();
	bool same = check_pair(shell, call, call->out, fields, error);
	out_fields(call->out, json_incref(fields));
	return same;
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
	ClaimCheck check = { 0 };
	HloVerdict verdict = HLO_NOT_CHECKED;
	if (require_runnable(call->module, error))
		verdict = replication_check(analysis, call->module, &setup.options, &check, error);
	if (verdict == HLO_SAME) {
		out_styled(call->out, STYLE_ADDED, "same");
		out_text(
		    call->out, ": every claim held on %s with different data, in %s\n",
		    words_count((int64_t)hlo_devices_total(replication_devices(analysis)), "device").text,
		    words_count((int64_t)check.n_compared, "comparison").text);
	}
	json_auto_t *fields = json_pack("{s:I}", "compared", (json_int_t)check.n_compared);
	bool held = deliver(call->out, fields, verdict, check.culprit, error);
	out_fields(call->out, json_incref(fields));
	return held;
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

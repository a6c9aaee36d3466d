/* :run, :step, :back, :continue and :abort. */
#include "repl/commands/passes/player.h"
#include "repl/commands/pictures/pictures.h"
#include "repl/model/questions/passes.h"

/* Gives the call the JSON lists that the player adds to. */
static void
start_lists(const Call *call)
{
	out_fields(call->out, json_pack("{s:[], s:[]}", "runs", "steps"));
}

static bool
run_run(const Call *call, GError **error)
{
	start_lists(call);
	g_autofree char *names = g_strjoinv(",", call->args);
	return player_queue(call, names, error) && player_continue(call, error);
}

const Command command_run = {
	.name = "run",
	.usage = ":run PASS[,PASS]... [OPTION]...",
	.summary = "Run passes",
	.help = "Runs the passes in order; each makes a revision, which :undo takes back.\n"
	        "An option goes to the passes that take it: :passes PASS lists them.",
	.example = ":run cse,dce\n:run tuple-simplifier,cse,dce --fix",
	.args = { ARG_PASS | ARG_REPEATED },
	.options = OPTIONS({ "--fix", NULL, "repeat the passes until a whole round changes nothing" }),
	.traits = NEEDS_MODULE | TAKES_PASS_OPTIONS,
	.run = run_run,
};

static bool
refuse_pass_options(const Call *call, GError **error)
{
	json_auto_t *options = pass_options_of_call(call, NULL, 0, NULL);
	return options ||
	       hlo_fail(error, "a pass takes its options when it starts; :abort, then name it with them");
}

static bool
run_step(const Call *call, GError **error)
{
	const char *names =
	    call->n_args == 2 || (call->n_args && g_ascii_isalpha(call->args[0][0])) ? call->args[0] : NULL;
	int64_t count = 1;
	if (!parse_int(call->args[names ? 1 : 0], "the number of steps", 1, INT64_MAX, &count, error))
		return false;
	start_lists(call);
	/* Naming the pass that is paused goes on with it, rather than running it again from its middle.
	 */
	const Trace *paused = names ? stepped_trace(call->workspace) : NULL;
	bool starts = names && !(paused && paused->pass == pass_find(names, NULL));
	if (!(starts ? player_queue(call, names, error) : refuse_pass_options(call, error)) ||
	    !player_step(call, count, error))
		return false;
	view_after_step(call);
	return true;
}

const Command command_step = {
	.name = "step",
	.usage = ":step [PASS] [N] [OPTION]...",
	.summary = "Apply the next steps of a pass",
	.help = "Applies N steps (default 1) and prints the rule, the reason and the changed lines of each.\n"
	        "The pass then waits: :step goes on, :back returns, :continue finishes and :abort gives up.",
	.example = ":step dce 3\n:step",
	.args = { ARG_PASS | ARG_OPTIONAL, ARG_WORD | ARG_OPTIONAL },
	.options = OPTIONS({ "--edits", NULL, "count only the steps that change the module" }),
	.traits = NEEDS_MODULE | TAKES_PASS_OPTIONS,
	.run = run_step,
};

static bool
run_back(const Call *call, GError **error)
{
	start_lists(call);
	if (call_option(call, "--break")) {
		if (call->n_args || call_option(call, "--edits"))
			return hlo_fail(error, "--break says by itself how far to go; leave the rest out");
		return player_back_to_hit(call, error);
	}
	int64_t count = 1;
	if (!parse_int(call->args[0], "the number of steps", 1, INT64_MAX, &count, error) ||
	    !player_back(call, count, error))
		return false;
	view_after_step(call);
	return true;
}

const Command command_back = {
	.name = "back",
	.usage = ":back [N] [--edits] [--break]",
	.summary = "Take back the last steps of a pass",
	.help =
	    "Takes back N steps (default 1) of the pass that made this revision, even one that has finished.",
	.example = ":step dce 3\n:back 2",
	.args = { ARG_WORD | ARG_OPTIONAL },
	.options = OPTIONS({ "--edits", NULL, "count only the steps that change the module" },
	                   { "--break", NULL, "go to the previous hit of a breakpoint" }),
	.traits = NEEDS_MODULE,
	.run = run_back,
};

static bool
run_continue(const Call *call, GError **error)
{
	start_lists(call);
	return player_continue(call, error);
}

const Command command_continue = {
	.name = "continue",
	.usage = ":continue",
	.summary = "Go on to the next breakpoint, or to the end",
	.help = "Applies the remaining steps, then runs the passes that were named after it.\n"
	        "Stops after a step that hits a breakpoint.",
	.example = ":step dce\n:continue",
	.traits = NEEDS_MODULE,
	.run = run_continue,
};

static bool
run_abort(const Call *call, GError **error)
{
	Workspace *ws = call->workspace;
	if (!workspace_is_stepping(ws) && !player_waiting_pass(call->shell))
		return hlo_fail(error, "no pass is under way; :undo takes back one that has finished");
	if (workspace_is_stepping(ws) && !workspace_abort(ws, error))
		return false;
	g_clear_pointer(&call->shell->queue.pipeline, pipeline_free);
	int64_t revision = workspace_current(ws)->number;
	out_text(call->out, "aborted; now at revision %" PRId64 "\n", revision);
	out_field(call->out, "revision", json_integer(revision));
	return true;
}

const Command command_abort = {
	.name = "abort",
	.usage = ":abort",
	.summary = "Give up the pass that is under way",
	.help = "Returns to the revision before the pass. The paused one stays in :log --all.",
	.example = ":step dce\n:abort",
	.traits = NEEDS_MODULE,
	.run = run_abort,
};

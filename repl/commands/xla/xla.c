/* :xla compile, check, culprit and time. */
#include "repl/views/device/xla.h"

#include "ir/text/read.h"
#include "repl/commands/modules/load.h"
#include "repl/commands/running/setup.h"

enum { USUAL_STEPS = 5, MOST_STEPS = 10000 };

#define OPTION_DISABLE                                                                                       \
	{                                                                                                    \
		"--disable", "PASS", "leave out these passes of XLA's, between commas"                       \
	}

static XlaProgram *
program_of(const Call *call, Revision *revision, GError **error)
{
	XlaOptions given = { call->args, call_option(call, "--disable"), call_option(call, "--gpu") };
	g_autoptr(GBytes) description = NULL;
	if (given.gpu && strpbrk(given.gpu, "./")) {
		if (!(description = hlo_read_bytes(given.gpu, error)))
			return NULL;
		given.gpu = hlo_text_of(description).at;
	}
	g_autoptr(XlaProgram) program = xla_program_new(call->workspace, revision, given, error);
	return program && xla_require_passes(program, error) ? g_steal_pointer(&program) : NULL;
}

/* Flags are never taken from a history or a dump, since some of them write files or load code. */
static XlaProgram *
program_to_run(const Call *call, HloArguments *given, HloEvalOptions *options, GError **error)
{
	Revision *current = workspace_current(call->workspace), *source = xla_source_of(current);
	g_autoptr(XlaProgram) program = program_of(call, source, error);
	if (program && source != current)
		out_note(call->out,
		         "this compiles revision %" PRId64 " afresh, with only the flags that are given here",
		         source->number);
	return program && read_run_options(call, program->module, given, options, error)
	           ? g_steal_pointer(&program)
	           : NULL;
}

static bool
compile_into_history(const Call *call, XlaProgram *program, GError **error)
{
	const Revision *before = workspace_current(call->workspace);
	g_autofree char *script =
	    g_strdup_printf(":%s %s", call->command->name, call->rest ? call->rest : "");
	g_auto(XlaFolder) dump = { 0 };
	g_autoptr(GError) failure = NULL;
	if (!xla_folder_make(&dump, error))
		return false;
	bool compiled = xla_compile(program, &dump, NULL, &failure);
	if (hlo_interrupted(error) || !xla_keep_snapshots(program, &dump, g_strchomp(script), error))
		return false;
	bool has_branch = workspace_current(call->workspace) != before;
	if (has_branch)
		out_xla_compiled(call->out, program, compiled);
	if (!compiled)
		return hlo_fail(error, "%s", failure->message);
	return has_branch ||
	       hlo_fail(error,
	                "XLA compiled it, but wrote no snapshot; leave out the flags that concern dumps");
}

static bool
run_compile(const Call *call, GError **error)
{
	g_autoptr(XlaProgram) program = program_of(call, workspace_current(call->workspace), error);
	return program && compile_into_history(call, program, error);
}

const Command command_xla_compile = {
	.name = "xla compile",
	.usage = ":xla compile [FLAG=VALUE]... [--disable PASS] [--gpu NAME]",
	.summary = "Compile this revision with the real XLA",
	.help = "XLA's passes become a branch of the history, also if it fails. Pins and assumed donations "
	        "count.\n"
	        "It needs Python with JAX, and a revision from before layouts, partitioning and fusion.",
	.example = ":xla compile\n:xla compile xla_cpu_enable_fast_math=true --disable algsimp\n:xla compile "
	           "--gpu h100",
	.args = { ARG_WORD | ARG_OPTIONAL | ARG_REPEATED },
	.options = OPTIONS(OPTION_DISABLE,
	                   { "--gpu", "FILE",
	                     "compile for a100, h100, h200 or a dump's gpu_target_config.pbtxt; this needs "
	                     "JAX's CUDA plugin, but no GPU" }),
	.traits = NEEDS_MODULE,
	.run = run_compile,
};

static HloVerdict
check_program(const Call *call, XlaProgram *program, const HloEvalOptions *options, GError **error)
{
	HloCheck check = xla_check(program, options, NULL, error);
	out_xla_check(call->out, program, &check, options->arguments);
	if (check.verdict != HLO_SAME)
		g_prefix_error(error, "%s: ", hlo_verdict_name(check.verdict));
	return check.verdict;
}

static bool
run_check(const Call *call, GError **error)
{
	g_auto(HloArguments) given = { 0 };
	HloEvalOptions options;
	g_autoptr(XlaProgram) program = program_to_run(call, &given, &options, error);
	return program && check_program(call, program, &options, error) == HLO_SAME;
}

const Command command_xla_check = {
	.name = "xla check",
	.usage = ":xla check [FLAG=VALUE]... [--disable PASS] [--args FILE] [--seed N]",
	.summary = "Fail unless the real XLA computes what the module says",
	.help = "Runs the compiled program and hlosh's evaluator on the same arguments, and compares them as "
	        ":check does.\n"
	        "At a snapshot of XLA's, it takes the revision that was compiled.",
	.example = ":xla check\n:reduce :xla check",
	.args = { ARG_WORD | ARG_OPTIONAL | ARG_REPEATED },
	.options = OPTIONS(OPTION_DISABLE, OPTION_ARGS, OPTION_SEED),
	.traits = NEEDS_MODULE,
	.run = run_check,
};

static bool
run_culprit(const Call *call, GError **error)
{
	g_auto(HloArguments) given = { 0 };
	HloEvalOptions options;
	g_autoptr(XlaProgram) program = program_to_run(call, &given, &options, error);
	if (!program)
		return false;
	g_autoptr(GError) difference = NULL;
	HloVerdict verdict = check_program(call, program, &options, &difference);
	if (verdict == HLO_SAME)
		return hlo_fail(error, "nothing goes wrong, so there is no culprit; try the --args and the "
		                       "flags of your own run");
	if (verdict == HLO_NOT_CHECKED) {
		g_propagate_error(error, g_steal_pointer(&difference));
		return false;
	}
	out_text(call->out, "%s\n", difference->message);
	g_auto(XlaCulprit) answer = { 0 };
	if (!compile_into_history(call, program, error) ||
	    !xla_find_culprit(program, workspace_current(call->workspace), &options, &answer, error))
		return false;
	out_xla_culprit(call->out, &answer);
	return true;
}

const Command command_xla_culprit = {
	.name = "xla culprit",
	.usage = ":xla culprit [FLAG=VALUE]... [--disable PASS] [--args FILE] [--seed N]",
	.summary = "Find the pass of the real XLA that makes the result wrong",
	.help = "Compiles without each pass that changed the module, and names those whose removal mends the "
	        "result.\n"
	        "It also evaluates the snapshots, to find the first that is wrong. They stay in the history.",
	.example = ":xla culprit",
	.args = { ARG_WORD | ARG_OPTIONAL | ARG_REPEATED },
	.options = OPTIONS(OPTION_DISABLE, OPTION_ARGS, OPTION_SEED),
	.traits = NEEDS_MODULE,
	.run = run_culprit,
};

static bool
run_time(const Call *call, GError **error)
{
	g_auto(HloArguments) given = { 0 };
	HloEvalOptions options;
	int64_t n_steps = USUAL_STEPS;
	g_auto(XlaFolder) profile = { 0 };
	g_autoptr(XlaProgram) program = call_option_int(call, "--steps", 1, MOST_STEPS, &n_steps, error)
	                                    ? program_to_run(call, &given, &options, error)
	                                    : NULL;
	return program && xla_require_runnable(program, error) &&
	       compile_into_history(call, program, error) && xla_folder_make(&profile, error) &&
	       xla_profile(program, &options, n_steps, &profile, error) &&
	       attach_profile(call, workspace_current(call->workspace), profile.path, error);
}

const Command command_xla_time = {
	.name = "xla time",
	.usage = ":xla time [FLAG=VALUE]... [--disable PASS] [--steps N] [--args FILE] [--seed N]",
	.summary = "Compile with the real XLA, run it under the profiler, and attach the times",
	.help = "The passes become a branch of the history, as for :xla compile, and :time then works at its "
	        "end.",
	.example = ":xla time\n:time --by source",
	.args = { ARG_WORD | ARG_OPTIONAL | ARG_REPEATED },
	.options = OPTIONS(OPTION_DISABLE, { "--steps", "N", "how many runs to time, instead of 5" },
	                   OPTION_ARGS, OPTION_SEED),
	.traits = NEEDS_MODULE,
	.run = run_time,
};

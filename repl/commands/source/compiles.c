/* :compiles. */
#include "repl/shell/command.h"
#include "repl/views/source/answers.h"

static bool
run_compiles(const Call *call, GError **error)
{
	const char *folder = call->n_args ? call->args[0] : workspace_dump_folder(call->workspace, error);
	g_auto(CompilesAnswer) answer = { 0 };
	if (!folder || !ask_compiles(call->workspace, folder, &answer, error) ||
	    !call_cut_table(call, answer.programs, error))
		return false;
	out_compiles(call->out, &answer);
	return true;
}

const Command command_compiles = {
	.name = "compiles",
	.usage = ":compiles [FOLDER] [--all]",
	.summary = "Say why compiling is slow",
	.help = "Lists each program of a dump folder, how often it was compiled, which arguments varied, and "
	        "its size\n"
	        "before optimisation. It points out an unrolled loop and a large captured constant.\n"
	        "Without FOLDER, it reads the one that the current module was loaded from.",
	.example = ":compiles examples/serve/dump",
	.args = { ARG_PATH | ARG_OPTIONAL },
	.options = OPTIONS({ "--all", NULL, "list every program, not the first 10" }),
	.run = run_compiles,
};

/* :stats. */
#include "repl/shell/command.h"
#include "repl/views/answers/looking.h"

static bool
run_stats(const Call *call, GError **error)
{
	g_auto(ModuleStats) stats = ask_stats(call->view);
	if (!call_cut_table(call, stats.opcodes, error))
		return false;
	out_stats(call->out, &stats);
	return true;
}

const Command command_stats = {
	.name = "stats",
	.usage = ":stats [--all]",
	.summary = "Count the module's instructions, computations and opcodes",
	.help =
	    "Everything counts, whether or not the entry calls it. Sizes leave out the padding of layouts.",
	.example = ":stats",
	.options = OPTIONS({ "--all", NULL, "list every opcode, not only the 15 most frequent" }),
	.traits = NEEDS_MODULE,
	.run = run_stats,
};

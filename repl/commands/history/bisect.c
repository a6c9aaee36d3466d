/* :bisect */
#include "repl/shell/dispatch.h"
#include "repl/views/answers/history.h"

static bool
command_holds(const void *data, GError **failure)
{
	const Call *call = data;
	return dispatch_quietly(call->shell, call->rest, true, failure);
}

static bool
run_bisect(const Call *call, GError **error)
{
	BisectQuestion question = { call_option(call, "--from"), call_option(call, "--halve"), command_holds,
		                    call };
	g_auto(BisectAnswer) answer = { 0 };
	return ask_bisect(call->workspace, question, &answer, error) &&
	       out_bisect(call->out, call->workspace, &answer, error);
}

const Command command_bisect = {
	.name = "bisect",
	.usage = ":bisect [--from REV] [--halve] COMMAND",
	.summary = "Find the first revision at which a command fails",
	.help = "Runs COMMAND at the revisions that lead to the current one, and comes back here.\n"
	        "A revision that it cannot check is skipped, and the answer may then be a range.",
	.example = ":bisect :assert count op=copy <= 10\n:bisect --halve :check 1",
	.args = { ARG_COMMAND, ARG_WORD | ARG_OPTIONAL | ARG_REPEATED },
	.options = OPTIONS(
	    { "--from", "REV", "start there, not at revision 1" },
	    { "--halve", NULL, "try few revisions, trusting that the command goes on failing once it has" }),
	.traits = TAKES_COMMAND,
	.run = run_bisect,
};

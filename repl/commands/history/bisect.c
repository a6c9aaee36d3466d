/* :bisect */
#include "repl/shell/command.h"
#include "repl/views/answers/history.h"

static bool
command_holds(const void *data, GError **failure)
{
	const Call *call = data;
	return shell_try(call->shell, call->rest, failure);
}

static bool
run_bisect(Shell *shell, const Call *call, GError **error)
{
	BisectQuestion question = { call_option(call, "--from"), call_option(call, "--halve"), command_holds,
		                    call };
	g_auto(BisectAnswer) answer = { 0 };
	return ask_bisect(shell->workspace, question, &answer, error) &&
	       out_bisect(call->out, shell->workspace, &answer, error);
}

static const CommandOption bisect_options[] = {
	{ "--from", "REV", "start there, not at revision 1" },
	{ "--halve", NULL, "try few revisions, trusting that the command goes on failing once it has" },
	{ 0 },
};

const Command command_bisect = {
	.name = "bisect",
	.topic = TOPIC_HISTORY,
	.usage = ":bisect [--from REV] [--halve] COMMAND",
	.summary = "Find the first revision at which a command fails",
	.help = "Runs COMMAND at the revisions that lead to the current one, and comes back here.\n"
	        "A revision that it cannot check is skipped, and the answer may then be a range.",
	.example = ":bisect :assert count op=copy <= 10\n:bisect --halve :check 1",
	.min_args = 1,
	.max_args = ANY_ARGS,
	.options = bisect_options,
	.traits = TAKES_COMMAND,
	.complete = { COMPLETE_COMMAND },
	.run = run_bisect,
};

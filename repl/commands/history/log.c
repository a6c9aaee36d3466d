/* :log */
#include "repl/shell/command.h"
#include "repl/views/answers/history.h"

static bool
run_log(const Call *call, GError **error)
{
	Revision *current = workspace_here(call->workspace, error);
	if (!current)
		return false;
	LogAnswer answer = ask_log(current, call_option(call, "--all"));
	out_log(call->out, &answer);
	table_free(answer.revisions);
	return true;
}

const Command command_log = {
	.name = "log",
	.usage = ":log [--all]",
	.summary = "List the revisions that led here",
	.help = "Lists each revision with its pass, and its instructions, copies and collectives once that "
	        "pass is\n"
	        "finished. A star marks the current one.",
	.example = ":run dce\n:log",
	.options = OPTIONS({ "--all", NULL, "list every branch, and what was undone" }),
	.run = run_log,
};

/* :log */
#include "repl/shell/command.h"
#include "repl/views/answers/history.h"

static bool
run_log(Shell *shell, const Call *call, GError **error)
{
	Revision *current = workspace_here(shell->workspace, error);
	if (!current)
		return false;
	LogAnswer answer = ask_log(current, call_option(call, "--all"));
	out_log(call->out, &answer);
	table_free(answer.revisions);
	return true;
}

static const CommandOption log_options[] = {
	{ "--all", NULL, "list every branch, and what was undone" },
	{ 0 },
};

const Command command_log = {
	.name = "log",
	.topic = TOPIC_HISTORY,
	.usage = ":log [--all]",
	.summary = "List the revisions that led here",
	.help = "Lists each revision with its pass, and its instructions, copies and collectives once that "
	        "pass is\n"
	        "finished. A star marks the current one.",
	.example = ":run dce\n:log",
	.options = log_options,
	.run = run_log,
};

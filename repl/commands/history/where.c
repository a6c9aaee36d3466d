/* :where */
#include "repl/shell/command.h"
#include "repl/views/answers/history.h"

static bool
run_where(const Call *call, GError **error)
{
	g_auto(WhereAnswer) answer = { 0 };
	if (!ask_where(call->view, call->args[0], &answer, error))
		return false;
	out_where(call->out, &answer, call->args[0], call_option(call, "--all"));
	return true;
}

const Command command_where = {
	.name = "where",
	.usage = ":where %x [--all]",
	.summary = "Say what became of an instruction",
	.help =
	    "Follows it, its clones and what took its place to the last revision that :redo would reach.\n"
	    "It may also be an instruction of an earlier revision that is gone by now.",
	.example = ":goto 1\n:where %max.1",
	.args = { ARG_INSTR },
	.options = OPTIONS({ "--all", NULL, "list every event, not the first 40" }),
	.traits = NEEDS_MODULE,
	.run = run_where,
};

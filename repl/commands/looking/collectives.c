/* :collectives. */
#include "repl/commands/replication/question.h"
#include "repl/views/answers/looking.h"

static bool
run_collectives(const Call *call, GError **error)
{
	ReplicationQuestion question;
	g_auto(CollectivesAnswer) answer = { 0 };
	if (!question_from_call(call, &question, error) ||
	    !ask_collectives(call->view, &question, call_groups(call), &answer, error))
		return false;
	out_collectives(call->out, &answer, !call_option(call, "--summary"));
	return true;
}

const Command command_collectives = {
	.name = "collectives",
	.usage = ":collectives [--by GROUP] [--open KEY]",
	.summary = "List the collectives, and flag those that are redundant or may hang",
	.help = "Gives each one's axes or groups, mode, bytes on a device, runs, source line, and the "
	        "replication state\n"
	        "before and after it. Totals are by kind and by the shape of the groups.",
	.example = ":collectives\n:collectives --summary",
	.options =
	    OPTIONS({ "--by", COLLECTIVE_GROUPING_NAMES, "what a row stands for" }, OPEN_OPTION,
	            ACROSS_OPTION, SAME_TRIPS_OPTION, { "--summary", NULL, "only the flags and the totals" }),
	.traits = NEEDS_MODULE,
	.page = { PAGE_TAB, .title = "Collectives" },
	.run = run_collectives,
};

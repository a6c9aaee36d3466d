/* :channels. */
#include "repl/shell/command.h"
#include "repl/views/answers/layout.h"

static bool
run_channels(const Call *call, GError **error)
{
	g_auto(ChannelsAnswer) answer = { 0 };
	if (!ask_channels(call->view, &answer, error) || !call_cut_table(call, answer.rows, error))
		return false;
	out_channels(call->out, &answer);
	return true;
}

const Command command_channels = {
	.name = "channels",
	.usage = ":channels [--all]",
	.summary = "List the channels, their layouts and who decided them",
	.help =
	    "All-reduces that share a channel id, and a send and its recv, get one layout. The other loaded\n"
	    "modules count too, once their layouts are assigned.",
	.example = ":run layout-assignment\n:channels",
	.options = OPTIONS({ "--all", NULL, "list every channel" }),
	.traits = NEEDS_MODULE,
	.run = run_channels,
};

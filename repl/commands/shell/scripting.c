/* The commands that scripts are made of. */
#include "repl/shell/dispatch.h"
#include "repl/shell/script.h"

static bool
run_replay(Shell *shell, const Call *call, GError **error)
{
	out_field(call->out, "path", json_of_text(call->args[0]));
	return script_run_file(shell, call->args[0], error);
}

const Command command_replay = {
	.name = "replay",
	.topic = TOPIC_SHELL,
	.usage = ":replay FILE.hlorc",
	.summary = "Run a script",
	.help = "Runs each line as if it were typed, and stops at the first that fails.\n"
	        "What the lines before it did stays done. Paths start from the working folder.",
	.example = ":replay investigation.hlorc",
	.min_args = 1,
	.max_args = 1,
	.complete = { COMPLETE_PATH },
	.run = run_replay,
};

static bool
run_echo(G_GNUC_UNUSED Shell *shell, const Call *call, G_GNUC_UNUSED GError **error)
{
	g_autofree char *text = g_strjoinv(" ", call->args);
	out_text(call->out, "%s\n", text);
	out_field(call->out, "text", json_of_text(text));
	return true;
}

const Command command_echo = {
	.name = "echo",
	.topic = TOPIC_SHELL,
	.usage = ":echo [WORD]...",
	.summary = "Print a line",
	.help = "Prints its words with one space between them. Quote what must stay as it is.",
	.example = ":echo after dce\n:echo \"  1 > 0  # kept\"",
	.max_args = ANY_ARGS,
	.traits = TAKES_PROSE,
	.run = run_echo,
};

static bool
run_quit(Shell *shell, G_GNUC_UNUSED const Call *call, G_GNUC_UNUSED GError **error)
{
	shell->quitting = true;
	return true;
}

const Command command_quit = {
	.name = "quit",
	.topic = TOPIC_SHELL,
	.usage = ":quit",
	.summary = "Leave hlosh",
	.help = "Ends the shell, also from inside a script. :q, :exit and Ctrl-D do the same.\n"
	        "hlosh --resume brings back the history of a session at a terminal.",
	.example = ":quit",
	.run = run_quit,
};

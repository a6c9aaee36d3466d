/* The commands that scripts are made of. */
#include "repl/shell/dispatch.h"
#include "repl/shell/script.h"

static bool
run_replay(const Call *call, GError **error)
{
	out_field(call->out, "path", json_of_text(call->args[0]));
	return script_run_file(call->shell, call->args[0], error);
}

const Command command_replay = {
	.name = "replay",
	.usage = ":replay FILE.hlorc",
	.summary = "Run a script",
	.help = "Runs each line as if it were typed, and stops at the first that fails.\n"
	        "What the lines before it did stays done. Paths start from the working folder.",
	.example = ":replay investigation.hlorc",
	.args = { ARG_PATH },
	.run = run_replay,
};

static bool
run_echo(const Call *call, G_GNUC_UNUSED GError **error)
{
	g_autofree char *text = g_strjoinv(" ", call->args);
	out_text(call->out, "%s\n", text);
	out_field(call->out, "text", json_of_text(text));
	return true;
}

const Command command_echo = {
	.name = "echo",
	.usage = ":echo [WORD]...",
	.summary = "Print a line",
	.help = "Prints its words with one space between them. Quote what must stay as it is.",
	.example = ":echo after dce\n:echo \"  1 > 0  # kept\"",
	.args = { ARG_WORD | ARG_OPTIONAL | ARG_REPEATED },
	.traits = TAKES_PROSE,
	.run = run_echo,
};

static bool
run_quit(const Call *call, G_GNUC_UNUSED GError **error)
{
	call->shell->quitting = true;
	return true;
}

const Command command_quit = {
	.name = "quit",
	.usage = ":quit",
	.summary = "Leave hlosh",
	.help = "Ends the shell, also from inside a script. :q, :exit and Ctrl-D do the same.\n"
	        "hlosh --resume brings back the history of a session at a terminal.",
	.example = ":quit",
	.run = run_quit,
};

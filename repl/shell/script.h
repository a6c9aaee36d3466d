/* Lines of commands and pasted HLO, from a file, a pipe, `-c` or the prompt. */
#ifndef HLOSH_REPL_SHELL_SCRIPT_H
#define HLOSH_REPL_SHELL_SCRIPT_H

#include "repl/shell/paste.h"
#include "repl/shell/shell.h"

typedef struct {
	Shell *shell;
	const char *path; /* errors name it and the line; may be NULL */
	bool carries_on;  /* a failure is printed and counted, and does not stop it */
	size_t n_failures;

	size_t line, paste_line;
	Paste paste;
} Script;

/* Drops pasted text that has not been loaded. */
void script_clear(Script *script);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Script, script_clear)

/* Runs each line of `text`. Pasted HLO waits for the next command, or for script_flush. */
bool script_feed(Script *script, const char *text, GError **error);
bool script_flush(Script *script, GError **error);

/* Runs what standard input holds, and attends to the shell's service while it waits. */
bool script_run_input(Script *script, GError **error);

/* Runs a file up to its first failure. */
bool script_run_file(Shell *shell, const char *path, GError **error);

/* Reads and runs lines at a terminal until `:quit`, Ctrl-D or a hang-up. */
void prompt_run(Shell *shell);

#endif

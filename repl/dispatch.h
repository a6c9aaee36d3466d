/* Running commands, and delivering what they say. The caller reports a failure. */
#ifndef HLOSH_REPL_DISPATCH_H
#define HLOSH_REPL_DISPATCH_H

#include "repl/command.h"

/* Only the shell's own machinery looks inside; commands use repl/shell.h. */
struct Shell {
	Workspace *workspace;
	const Shell *outer; /* the one whose command runs this one, or NULL */
	GHashTable *settings, *slots;
	bool json, interactive;
	bool quitting;
	bool input_is_commands; /* so standard input cannot also hold a module */
	GPtrArray *scripts;     /* the real paths of those that are running, outermost first */

	unsigned depth;   /* of commands that run other commands */
	GString *capture; /* where their text goes in place of standard output, or NULL */
	GString *bin;     /* the capture whose text is dropped, or NULL */
	bool silent;      /* their notes are dropped */
};

/* A blank line or a comment does nothing. */
bool dispatch_line(Shell *shell, const char *text, GError **error);

/* Drops its text, but not its notes. */
bool dispatch_quietly(Shell *shell, const char *text, GError **error);

/* Runs a command that was not typed, with `rest` as its raw text. */
bool dispatch_raw(Shell *shell, const Command *command, const char *rest, GError **error);

#endif

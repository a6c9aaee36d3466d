/* Running commands. A line is split into words, which name a record of the command table and are checked
 * against it. The command then writes to an Output, and only afterwards is that delivered: to standard
 * output, the pager, a file, or the command that ran this one. The caller reports a failure. */
#ifndef HLOSH_REPL_SHELL_DISPATCH_H
#define HLOSH_REPL_SHELL_DISPATCH_H

#include "repl/shell/command.h"

/* A blank line or a comment does nothing. */
bool dispatch_line(Shell *shell, const char *text, GError **error);

/* Drops its text, and if `silent` its notes too. */
bool dispatch_quietly(Shell *shell, const char *text, bool silent, GError **error);

/* Runs a call that has its Output, on its view if it has one. Nothing is delivered. */
bool dispatch_call(Call *call, GError **error);

/* Runs a command that was not typed, with `rest` as its raw text. */
bool dispatch_raw(Shell *shell, const Command *command, const char *rest, GError **error);

#endif

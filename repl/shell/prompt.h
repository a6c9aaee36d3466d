/* The shell at a terminal. This is the only part that knows GNU readline. */
#ifndef HLOSH_REPL_SHELL_PROMPT_H
#define HLOSH_REPL_SHELL_PROMPT_H

#include "repl/shell/shell.h"

/* Reads and runs lines until `:quit`, Ctrl-D or a hang-up. */
void prompt_run(Shell *shell);

const char *prompt_library_version(void);

#endif

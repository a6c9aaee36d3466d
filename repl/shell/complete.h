/* What Tab completes, worked out from the command table. */
#ifndef HLOSH_REPL_SHELL_COMPLETE_H
#define HLOSH_REPL_SHELL_COMPLETE_H

#include "repl/shell/shell.h"

/* As a WordCompleter of repl/terminal/line_editor.h does. */
bool complete_word(Shell *shell, const char *before, const char *word, GPtrArray *matches);

#endif

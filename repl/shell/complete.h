/* What Tab offers, worked out from the command table. */
#ifndef HLOSH_REPL_SHELL_COMPLETE_H
#define HLOSH_REPL_SHELL_COMPLETE_H

#include "repl/shell/shell.h"

/* Adds to `matches`, which owns its strings, each way to finish `word` after the text `before`.
 * True if, with no match, the word may be a path. */
bool complete_word(Shell *shell, const char *before, const char *word, GPtrArray *matches);

#endif

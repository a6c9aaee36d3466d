/* `:set view auto`. */
#ifndef HLOSH_REPL_COMMANDS_PICTURES_PICTURES_H
#define HLOSH_REPL_COMMANDS_PICTURES_PICTURES_H

#include "repl/shell/shell.h"

/* Draws the step that was just taken, if the setting asks for that. A failure is only a note. */
void view_after_step(Shell *shell, Output *out);

#endif

/* The arguments of `:dot` and `:view`. */
#ifndef HLOSH_REPL_COMMANDS_PICTURES_REQUEST_H
#define HLOSH_REPL_COMMANDS_PICTURES_REQUEST_H

#include "repl/shell/command.h"
#include "repl/views/picture/drawing.h"

extern const CommandOption picture_options[];

/* With its scene. */
Drawing *drawing_of_call(Shell *shell, const Call *call, GError **error);

/* What the last `:step` did: its change, or if it made none the state around its subject. */
Drawing *drawing_of_last_step(Shell *shell, GError **error);

#endif

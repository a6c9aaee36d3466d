/* What the shell hands a run of layout assignment, in the forms of passes/layout/inputs.h. */
#ifndef HLOSH_REPL_LAYOUT_INPUTS_H
#define HLOSH_REPL_LAYOUT_INPUTS_H

#include "repl/shell.h"

/* The current module's pins, a list that may be changed. They go by name, so they hold in every revision. */
json_t *shell_pins(Shell *shell);

/* The channel ends of the other loaded modules that are not SPMD and have had layouts assigned, at their
 * current revisions: a list of { channel, transfer, shape, origin }. The caller owns it. */
json_t *foreign_channel_ends(Shell *shell, GError **error);

/* Adds `pins` and the channel table to the inputs of a run on `module`. */
bool layout_inputs_add(Shell *shell, const HloModule *module, const json_t *pins, json_t *inputs,
                       GError **error);

#endif

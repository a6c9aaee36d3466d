/* What the shell hands a run of layout assignment, in the forms of passes/layout/inputs.h. */
#ifndef HLOSH_REPL_MODEL_LAYOUT_INPUTS_H
#define HLOSH_REPL_MODEL_LAYOUT_INPUTS_H

#include "repl/model/workspace/workspace.h"

/* What is kept for the current module: its pins, and the totals of its last runs. */
json_t *workspace_layout_state(Workspace *ws);

/* The current module's pins, a list that may be changed. They go by name, so they hold in every revision. */
json_t *workspace_pins(Workspace *ws);

/* The channel ends of the other loaded modules that are not SPMD and have had layouts assigned, at their
 * current revisions: a list of { channel, transfer, shape, origin }. The caller owns it. */
json_t *foreign_channel_ends(Workspace *ws, GError **error);

/* Adds `pins` and the channel table to the inputs of a run on `module`. */
bool layout_inputs_add(Workspace *ws, const HloModule *module, const json_t *pins, json_t *inputs,
                       GError **error);

#endif

/* What `:layout` says of a whole module. */
#ifndef HLOSH_REPL_COMMANDS_LAYOUT_SUMMARY_H
#define HLOSH_REPL_COMMANDS_LAYOUT_SUMMARY_H

#include "repl/command.h"

/* `under_way` is a half-played run of layout assignment, or NULL. */
void out_layout_summary(Output *out, const HloModule *module, const Trace *under_way);

#endif

/* What `:layout` says of a whole module. */
#ifndef HLOSH_REPL_COMMANDS_LAYOUT_SUMMARY_H
#define HLOSH_REPL_COMMANDS_LAYOUT_SUMMARY_H

#include "repl/command.h"

void out_layout_summary(Output *out, const HloModule *module);

#endif

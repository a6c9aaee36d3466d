/* What other commands show of the findings. */
#ifndef HLOSH_REPL_COMMANDS_LOOKING_FINDINGS_H
#define HLOSH_REPL_COMMANDS_LOOKING_FINDINGS_H

#include "repl/shell/command.h"

/* After `:load` at a terminal: the first few, if they are ready soon. */
void report_first_findings(const Call *call);

#endif

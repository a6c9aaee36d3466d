/* An instruction's replication state, for the commands that show it beside other facts. */
#ifndef HLOSH_REPL_COMMANDS_REPLICATION_BRIEF_H
#define HLOSH_REPL_COMMANDS_REPLICATION_BRIEF_H

#include "repl/command.h"

/* One short line for all its leaves; fails, saying why, if it was not analysed. The caller frees it. */
char *replication_brief(Shell *shell, const HloInstr *instr, GError **error);

/* Its entries of `:replication`'s `values`; empty if it was not analysed. */
json_t *replication_json(Shell *shell, const HloInstr *instr);

#endif

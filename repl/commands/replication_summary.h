#ifndef HLOSH_REPL_COMMANDS_REPLICATION_SUMMARY_H
#define HLOSH_REPL_COMMANDS_REPLICATION_SUMMARY_H

#include "repl/commands/replication_question.h"

/* What `:replication` says of a whole module. */
void out_replication_summary(Output *out, const Question *question, const HloModule *module);

#endif

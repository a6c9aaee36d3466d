/* Replication states, as text and as JSON. */
#ifndef HLOSH_REPL_VIEWS_ANSWERS_REPLICATION_H
#define HLOSH_REPL_VIEWS_ANSWERS_REPLICATION_H

#include "repl/model/questions/replication.h"
#include "repl/views/output.h"

/* The axis, the count and its origin, and a warning if the module is not partitioned. */
void out_axis(Output *out, const ReplicationQuestion *question);

/* The states of the question's leaves, or else a summary of the module. */
void out_replication(Output *out, const ReplicationQuestion *question, const HloModule *module);

/* Its entries of the JSON field `values`, along the default axis; empty if it has no state. */
json_t *json_of_instr_states(RevisionView *view, const HloInstr *instr);

#endif

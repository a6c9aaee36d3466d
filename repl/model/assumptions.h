/* What the user has said with `:assume`. Each belongs to one loaded module and goes by name, so it holds in
 * every revision that has the instruction. */
#ifndef HLOSH_REPL_MODEL_ASSUMPTIONS_H
#define HLOSH_REPL_MODEL_ASSUMPTIONS_H

#include "passes/replication/replication.h"
#include "repl/model/view.h"

/* Replaces one about the same leaves and axis; otherwise the later one wins where two overlap. */
void assumptions_add(Workspace *ws, const ReplicationAssumption *assumption);

/* Drops the current module's, or with `instr` only those about it. Gives how many. */
size_t assumptions_clear(Workspace *ws, const HloInstr *instr);

/* An array of ReplicationAssumption about the view's module. */
GArray *assumptions_in_force(const RevisionView *view);

#endif

/* What the user has said with `:assume`. Each belongs to one loaded module and goes by name, so it holds in
 * every revision that has the instruction. */
#ifndef HLOSH_REPL_MODEL_ASSUMPTIONS_H
#define HLOSH_REPL_MODEL_ASSUMPTIONS_H

#include "passes/replication/replication.h"
#include "repl/model/view.h"

/* Replaces one about the same leaves and axis; otherwise the later one wins where two overlap. */
void assumptions_add(Workspace *ws, const ReplicationAssumption *assumption);

/* The leaves are of a parameter of the entry. */
void assumptions_add_donation(Workspace *ws, const HloInstr *parameter, size_t first_leaf, size_t n_leaves);

/* Drops the current module's, or with `instr` only those about it. Gives how many. */
size_t assumptions_clear(Workspace *ws, const HloInstr *instr);

/* An array of ReplicationAssumption about the view's module. */
GArray *assumptions_in_force(const RevisionView *view);

/* An array of HloLeaf: the arguments of the view's module that are taken to be donated. */
GArray *donations_assumed(const RevisionView *view);

#endif

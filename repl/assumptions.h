/* What the user has said with `:assume`. Each belongs to one loaded module and goes by name, so it holds in
 * every revision that has the instruction. */
#ifndef HLOSH_REPL_ASSUMPTIONS_H
#define HLOSH_REPL_ASSUMPTIONS_H

#include "passes/analysis/replication.h"
#include "repl/shell.h"

/* Replaces one about the same leaves and axis; otherwise the later one wins where two overlap. */
void assumptions_add(Shell *shell, const ReplicationAssumption *assumption);

/* Drops the current module's, or with `instr` only those about it. Gives how many. */
size_t assumptions_clear(Shell *shell, const HloInstr *instr);

/* An array of ReplicationAssumption about `module`, which is the current one. */
GArray *assumptions_in_force(Shell *shell, const HloModule *module);

/* Changes whenever they do: a key for caches. */
uint64_t assumptions_generation(Shell *shell);

#endif

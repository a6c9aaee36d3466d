/* Which instructions need no new memory for their result. The cost and memory analyses share these rules. */
#ifndef HLOSH_PASSES_ANALYSIS_STORAGE_H
#define HLOSH_PASSES_ANALYSIS_STORAGE_H

#include "ir/graph/module.h"

/* Its result is its first operand under another name: a bitcast, a barrier, a sharding annotation. */
bool storage_is_view(const HloInstr *instr);

/* How many results a fusion's body has: the operands of a root that is a tuple, or else one. */
size_t storage_n_results(const HloComputation *body);

/* The instruction that computes one of them, past any views. */
const HloInstr *storage_result(const HloComputation *body, size_t result);

/* A dynamic-update-slice or a scatter: it writes into its first operand if nothing else needs that. */
bool storage_updates_in_place(const HloInstr *instr);

/* The instruction itself, or what it is a view of. */
const HloInstr *storage_origin(const HloInstr *instr);

#endif

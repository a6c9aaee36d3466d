/* The checks that every pass makes before it drops an instruction or puts another in its place. */
#ifndef HLOSH_PASSES_REPLACE_H
#define HLOSH_PASSES_REPLACE_H

#include "passes/analysis/effects.h"
#include "passes/rewrite.h"

/* Why it may not be moved or removed whatever it computes, as in "control dependencies order it"; or NULL. */
const char *why_anchored(const HloInstr *instr);

/* Half of an asynchronous operation, or an update between the halves. */
bool is_async_part(const HloInstr *instr);

/* Declines, and is false, if it has a side effect, its callees' included. */
bool require_no_effect(Rewrite *rw, Effects *effects, const HloInstr *instr);

/* Declines, and is false, unless `with`, which has the same value, may take over from `old`. */
bool require_replaceable(Rewrite *rw, const HloInstr *old, const HloInstr *with);

/* After require_replaceable: `with` takes the users of `old`, and its sharding if it has none. Then as
 * remove_unused. */
void replace_and_clean(Effects *effects, HloInstr *old, HloInstr *with);

/* Removes it if nothing needs it, and in turn the operands that this leaves unused. */
void remove_unused(Effects *effects, HloInstr *instr);

#endif

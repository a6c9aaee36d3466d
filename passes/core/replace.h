/* The checks that every pass makes before it drops an instruction or puts another in its place. */
#ifndef HLOSH_PASSES_CORE_REPLACE_H
#define HLOSH_PASSES_CORE_REPLACE_H

#include "passes/core/rewrite.h"

/* Why it may not be moved or removed whatever it computes, as in "control dependencies order it"; or NULL. */
const char *why_must_stay(const HloInstr *instr);

/* Half of an asynchronous operation, or an update between the halves. */
bool is_async_part(const HloInstr *instr);

/* Declines with that reason, and is false, unless it is NULL. */
bool require_no_objection(Rewrite *rw, const char *objection);

/* Declines, and is false, unless `source`, which effects.h found in `instr` or in a callee of it, is NULL. */
bool require_no_effect(Rewrite *rw, const HloInstr *instr, const HloInstr *source);

/* Declines, and is false, if it must stay or has an effect. */
bool require_pure(Rewrite *rw, const HloInstr *instr);

/* Declines, and is false, unless `with`, which has the same value, may take over from `old`. */
bool require_replaceable(Rewrite *rw, const HloInstr *old, const HloInstr *with);

/* The same where `old` only passes `with` on, as through a tuple or a call. Their layouts can differ only
 * before layout assignment, and that matters only if layout_is_observed. */
bool require_forwardable(Rewrite *rw, const HloInstr *old, const HloInstr *with);

/* It is the module's result, or a bitcast reads it. */
bool layout_is_observed(const HloInstr *instr);

/* Both have a sharding, and not the same. */
bool shardings_conflict(const HloInstr *a, const HloInstr *b);

/* After one of those checks: `with` takes the users of `old`, and its sharding if it has none. Then as
 * remove_unused. */
void replace_and_clean(Rewrite *rw, HloInstr *old, HloInstr *with);

/* Removes it if nothing needs it, and in turn the operands and callees that this leaves unused. */
void remove_unused(Rewrite *rw, HloInstr *instr);

/* Removes the callees of a removed instruction that nothing else calls, and theirs. */
void remove_uncalled(const HloInstr *caller);

#endif

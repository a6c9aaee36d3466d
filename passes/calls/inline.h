/* Copying instructions from one computation into another. */
#ifndef HLOSH_PASSES_CALLS_INLINE_H
#define HLOSH_PASSES_CALLS_INLINE_H

#include "passes/core/rewrite.h"

/* A copy, control edges aside, before `before`. `copies` maps each operand to what stands for it there, and
 * takes the new one. A fusion or asynchronous body can have one caller, so it is cloned, unless `moving` says
 * that the original goes in this step. */
HloInstr *copy_instr(const HloInstr *instr, HloInstr *before, GHashTable *copies, bool moving);

/* hlo_clone_computation, with such bodies cloned too. */
HloComputation *clone_with_bodies(HloComputation *original);

/* A send, a recv or their done: its channel may occur only once in a module. */
bool is_transfer(const HloInstr *instr);

/* Declines, and is false, if running `callee` in place of `site` would lose a sharding or change threads. */
bool require_inlinable(Rewrite *rw, const HloInstr *site, const HloComputation *callee);

/* Replaces `site` by the instructions of `callee`, applied to its operands. They take over its control edges.
 * Callees that nothing else calls are removed. */
void inline_computation(HloInstr *site, HloComputation *callee);

#endif

/* The rules of simplify-while-loops that change a loop's tuple state. Each makes at most one step, and says
 * whether it did. */
#ifndef HLOSH_PASSES_LOOPS_RULES_H
#define HLOSH_PASSES_LOOPS_RULES_H

#include "passes/loops/state.h"

bool flatten_nested_elements(Rewrite *rw, HloInstr *loop);
bool merge_repeated_elements(Rewrite *rw, HloInstr *loop);
bool remove_constant_elements(Rewrite *rw, HloInstr *loop);
bool remove_unused_elements(Rewrite *rw, HloInstr *loop);

/* Declines, and is false, unless the loop's elements may be renumbered. */
bool require_movable_elements(Rewrite *rw, HloInstr *loop);

/* state_keep for all but the `dropped`. Gives "element 2" or "elements 1, 4 and 5"; the caller frees it. */
char *drop_elements(Rewrite *rw, HloInstr *loop, const bool *dropped);

#endif

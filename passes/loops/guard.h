/* Running an instruction of a loop's body in front of the loop, but only if the loop will run. */
#ifndef HLOSH_PASSES_LOOPS_GUARD_H
#define HLOSH_PASSES_LOOPS_GUARD_H

#include "passes/loops/state.h"

/* It takes and gives plain arrays, and the loop's condition may be asked once more. */
bool can_guard(Effects *effects, const HloInstr *loop, const HloInstr *instr);

/* The condition's first answer, computed before the loop, which must be unpacked. */
HloInstr *add_first_test(HloInstr *loop);

/* As copy_instr, but in a conditional that gives zeros unless `test` holds. */
void copy_guarded(const HloInstr *instr, HloInstr *before, GHashTable *copies, HloInstr *test);

#endif

/* Measures what rounding can do to a value. A run with jitter moves every rounded number by a few units in
 * its last place. How far each later element then strays is its tolerance, which so follows the types, the
 * sums and the cancellations that this very element went through. Private to ir/eval/. */
#ifndef HLOSH_IR_EVAL_MACHINE_JITTER_H
#define HLOSH_IR_EVAL_MACHINE_JITTER_H

#include "ir/eval/values/value.h"
#include "ir/graph/module.h"

/* Replaces the terms of a sum, which may be added in any order. Says whether they were all whole numbers. */
bool jitter_operands(const HloInstr *instr, HloValue **operands, uint64_t seed);

/* Takes over `value`. `from_whole` is what jitter_operands said. */
HloValue *jitter_result(const HloInstr *instr, HloValue *value, bool from_whole, uint64_t seed);

#endif

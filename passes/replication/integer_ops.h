/* Elementwise operations on one integer or pred, held in 64 bits. Kept apart from the evaluator, which is
 * what
 * `:check replication` tests these results against. */
#ifndef HLOSH_PASSES_REPLICATION_INTEGER_OPS_H
#define HLOSH_PASSES_REPLICATION_INTEGER_OPS_H

#include "ir/graph/module.h"

/* Cuts it to the type's width, and extends it again. */
int64_t integer_wrap(HloType type, int64_t value);

/* False for an opcode that it does not know, and where backends may differ, as in a division by zero. */
bool integer_apply(const HloInstr *instr, const int64_t arguments[3], int64_t *result);

#endif

/* Small integer values that follow from device ids and constants alone, worked out for every device.
 * This is how `replica-id / 2`, or a mesh coordinate looked up in a table, comes to be partial. */
#ifndef HLOSH_PASSES_REPLICATION_INTEGERS_H
#define HLOSH_PASSES_REPLICATION_INTEGERS_H

#include "passes/replication/agreement.h"

/* Interned: equal values are one pointer. */
typedef struct {
	const Agreement *state;
	size_t count;        /* of elements on a device; 1 also for an array whose elements are all alike */
	bool per_device;     /* else `data` holds one value for all */
	const int64_t *data; /* row-major, and extended to 64 bits as the type says */
} Integers;

/* Set `grid`, and leave the rest zero. */
typedef struct {
	Grid *grid;
	HloTable values, results;
	HloArena arena;
	uint64_t work; /* elements computed so far */
} IntegerCache;

void integer_cache_clear(IntegerCache *cache);

enum { MOST_INTEGER_OPERANDS = 8 };

/* NULL if the value cannot be worked out, or is not worth it. No operand is NULL. */
const Integers *integers_of(IntegerCache *cache, const HloInstr *instr, const Integers *const *operands);

/* integer_ops.c: elementwise operations on one integer or pred, held in 64 bits. They do not use the
 * evaluator, since `:check replication` tests these results against it. */

/* Cuts it to the type's width, and extends it again. */
int64_t integer_wrap(HloType type, int64_t value);

/* False for an opcode that it does not know, and where backends may differ, as in a division by zero. */
bool integer_apply(const HloInstr *instr, const int64_t arguments[3], int64_t *result);

#endif

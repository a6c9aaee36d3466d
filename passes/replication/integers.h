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

static inline bool
is_integer_or_pred(HloType type)
{
	return hlo_type_is_integer(type) || type == HLO_PRED_TYPE;
}

#endif

/* Shardings. They live in the interned arena. */
#ifndef HLOSH_IR_TYPES_SHARDING_H
#define HLOSH_IR_TYPES_SHARDING_H

#include "ir/types/device_list.h"
#include "ir/types/shape.h"

typedef enum {
	HLO_SHARDING_REPLICATED,
	HLO_SHARDING_MAXIMAL,
	HLO_SHARDING_MANUAL,
	HLO_SHARDING_UNKNOWN,
	HLO_SHARDING_UNREDUCED,
	HLO_SHARDING_TILED,
	HLO_SHARDING_TUPLE,
} HloShardingKind;

/* A named (mesh) sharding is held as the tiles that it means. */
typedef struct HloSharding HloSharding;
struct HloSharding {
	HloShardingKind kind;
	int64_t device; /* maximal */

	HloInts tiles;         /* a count for each array dimension, then one for each subgroup */
	HloDeviceList devices; /* of each tile, in row-major order */
	HloInts subgroups;     /* HloShardingKind of each extra dimension: replicated, manual or unreduced */

	size_t n_leaves; /* tuples: the entries as written, flat, an empty tuple taking one */
	const HloSharding *const *leaves;

	const char *qualifier; /* interned: its shard group and any reduction but a sum; or NULL */
	const char *text;      /* interned, in the form it was written in and XLA's spacing */
};

/* The one sharding with this text. Copies the text; all else that it points to must be interned. */
const HloSharding *hlo_sharding_intern(HloSharding sharding);

/* A tuple sharding of exactly these entries. */
const HloSharding *hlo_sharding_of_entries(const HloSharding *const *entries, size_t count);

/* By meaning, metadata aside. Either may be NULL. */
bool hlo_sharding_equal(const HloSharding *a, const HloSharding *b);

/* The sharding of one leaf, or one element, of a value of `shape`. A single sharding holds for every part.
 * NULL if `sharding` is NULL or has too few entries. */
const HloSharding *hlo_sharding_leaf(const HloSharding *sharding, const HloShape *shape, size_t leaf);
const HloSharding *hlo_sharding_element(const HloSharding *sharding, const HloShape *tuple, size_t element);

/* The sharding of `tuple` from one for each of its elements. */
const HloSharding *hlo_sharding_tuple(const HloShape *tuple, const HloSharding *const *elements);

#endif

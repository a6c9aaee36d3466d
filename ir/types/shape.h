/* Shapes and layouts. Both are interned: never build one by hand, and compare them by pointer. */
#ifndef HLOSH_IR_TYPES_SHAPE_H
#define HLOSH_IR_TYPES_SHAPE_H

#include "ir/base/limits.h"
#include "ir/types/type.h"

enum { HLO_TILE_FOLD = -1 }; /* a tile's `*` */

/* What follows the colon in a layout. All that it points to is interned. */
typedef struct {
	const HloInts *tiles;
	size_t n_tiles;
	int64_t tail_padding; /* 0 or 1: none */
	int64_t element_bits; /* 0: the natural size */
	int64_t memory_space;
	int64_t metadata_bytes;
	const char *index_types, *splits, *physical_shape; /* as text, or NULL: nothing here reads them */
} HloLayoutExtras;

typedef struct HloLayout HloLayout;
struct HloLayout {
	size_t rank;
	const int64_t *order; /* minor to major; a permutation */
	HloLayoutExtras extras;
	const HloLayout *bare; /* the same order without extras: "the same layout" is a->bare == b->bare */
	const char *text;      /* "{1,0:T(8,128)}" */
};

/* `order` must be a permutation; `extras` may be NULL. */
const HloLayout *hlo_layout(HloInts order, const HloLayoutExtras *extras);
const HloLayout *hlo_layout_row_major(size_t rank);
bool hlo_is_permutation(HloInts ints);
void hlo_tile_append(GString *out, HloInts tile, const char *separator);

enum { HLO_UNBOUNDED = -1 }; /* the size of a `?` dimension */

typedef struct HloShape HloShape;
struct HloShape {
	HloType type;
	bool has_layout; /* an array's was written or assigned; false for a scalar without extras */

	/* Arrays. */
	size_t rank;
	const int64_t *dims;     /* interned, so equal lists are one pointer; a dynamic size is its bound */
	uint64_t dynamic;        /* bit d: dimension d is `<=N` or `?` */
	int64_t count;           /* of elements; 0 if not an array, HLO_UNBOUNDED if a dimension is */
	const HloLayout *layout; /* row-major if !has_layout; NULL if not an array */

	/* Tuples. A buffer, `b(...)`, has its array as its only element, yet counts as a leaf. */
	size_t n_elements;
	const HloShape *const *elements;
	const size_t *first_leaf; /* for each element, the number of leaves before it */

	size_t n_leaves; /* 1 for all but tuples; 0 for `()` */
	size_t n_parts;  /* elements at all depths, which is what HLO_MAX_LEAVES limits */
	size_t depth;    /* of tuple nesting */
	int64_t bytes;   /* of all leaves, unpadded; saturates; unbounded arrays count as 0 */

	const HloShape *plain;  /* without layouts: "compatible" is a->plain == b->plain */
	const HloShape *filled; /* with omitted layouts spelled out */
	const char *text;       /* NULL for tuples and buffers: use hlo_shape_text */
};

/* The array constructors give NULL for a rank or element count past the limits, or a negative size. */
const HloShape *hlo_shape_array(HloType type, HloInts dims);
const HloShape *hlo_shape_array_full(HloType type, HloInts dims, uint64_t dynamic, const HloLayout *layout);
/* Also makes `token[]` and `opaque[]`. */
const HloShape *hlo_shape_scalar(HloType type);
/* NULL past HLO_MAX_NESTING or HLO_MAX_LEAVES. */
const HloShape *hlo_shape_tuple(const HloShape *const *elements, size_t count);
const HloShape *hlo_shape_buffer(const HloShape *array);

/* These two take arrays. A NULL layout means none. */
const HloShape *hlo_shape_with_layout(const HloShape *array, const HloLayout *layout);
const HloShape *hlo_shape_with_type(const HloShape *array, HloType type);

/* The array already interned under this exact spelling, or NULL. */
const HloShape *hlo_shape_lookup(HloText text);

/* Leaves are numbered left to right, depth first. */
const HloShape *hlo_shape_leaf(const HloShape *shape, size_t leaf);
/* Writes the path to a leaf into `index`, and gives its length. */
size_t hlo_shape_leaf_index(const HloShape *shape, size_t leaf, int64_t index[HLO_MAX_NESTING]);
/* The part at a shape index, or NULL. `first_leaf`, if not NULL, gets the number of its first leaf. */
const HloShape *hlo_shape_at(const HloShape *shape, HloInts index, size_t *first_leaf);

/* Bytes in memory, with tile padding, tail padding and packed elements. Saturates. */
int64_t hlo_shape_padded_bytes(const HloShape *shape);

/* As XLA prints it; `index_comments` adds its markers before every fifth tuple element. */
void hlo_shape_append(GString *out, const HloShape *shape, bool index_comments);
/* What stands before an item of a tuple or an operand list. */
void hlo_list_separator_append(GString *out, size_t position, bool index_comments);
/* Without index comments. Interned, so for messages and not for bulk output. */
const char *hlo_shape_text(const HloShape *shape);

static inline bool
hlo_shape_is_array(const HloShape *shape)
{
	return shape->layout != NULL;
}

static inline bool
hlo_shape_is_tuple(const HloShape *shape)
{
	return shape->type == HLO_TUPLE_TYPE;
}

static inline bool
hlo_shape_is_scalar(const HloShape *shape)
{
	return hlo_shape_is_array(shape) && shape->rank == 0;
}

static inline HloInts
hlo_shape_dims(const HloShape *shape)
{
	return (HloInts){ shape->dims, shape->rank };
}

static inline HloInts
hlo_layout_order(const HloLayout *layout)
{
	return (HloInts){ layout->order, layout->rank };
}

static inline bool
hlo_shape_compatible(const HloShape *a, const HloShape *b)
{
	return a->plain == b->plain;
}

static inline bool
hlo_shape_equal_with_layout(const HloShape *a, const HloShape *b)
{
	return a->filled == b->filled;
}

#endif

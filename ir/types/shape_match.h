/* When two shapes count as the same. Layouts never matter here, nor whether a size is fixed or a bound. */
#ifndef HLOSH_IR_TYPES_SHAPE_MATCH_H
#define HLOSH_IR_TYPES_SHAPE_MATCH_H

#include "ir/types/shape.h"

typedef enum {
	HLO_MATCH_EXACT_TYPES,
	HLO_MATCH_MIXED_PRECISION, /* any floating-point type stands for any other */
	HLO_MATCH_ANY_TYPES,
} HloMatch;

static inline bool
hlo_sizes_match(int64_t a, int64_t b)
{
	return a == b || a == HLO_UNBOUNDED || b == HLO_UNBOUNDED;
}

static inline bool
hlo_types_match(HloType a, HloType b, HloMatch match)
{
	if (a == b || match == HLO_MATCH_ANY_TYPES)
		return true;
	return match == HLO_MATCH_MIXED_PRECISION && hlo_type_is_float(a) && hlo_type_is_float(b);
}

bool hlo_shapes_match(const HloShape *a, const HloShape *b, HloMatch match);

/* "expected f32[2], found f32[3]"; for tuples of one length, the first element that differs and its index.
 * The shapes must not match. The caller frees it. */
char *hlo_describe_mismatch(const HloShape *expected, const HloShape *found, HloMatch match);

/* Without layouts, and a long tuple by its length alone. Interned. */
const char *hlo_shape_brief(const HloShape *shape);

#endif

/* Sizes past which input is refused. docs/limits.md lists them for users. */
#ifndef HLOSH_IR_BASE_LIMITS_H
#define HLOSH_IR_BASE_LIMITS_H

#include <stdint.h>

enum {
	HLO_MAX_TEXT_BYTES = 1 << 30, /* after unpacking; lets offsets be 32 bits */
	HLO_MAX_NESTING = 200,        /* of tuples, nested instructions and inline computations */
	HLO_MAX_RANK = 64,
	HLO_MAX_LEAVES = 1 << 20, /* in one shape; inferred tuples can double on every line */
	HLO_MAX_DEVICES = 1 << 20,
	HLO_MAX_CALL_DEPTH = 2000, /* so code may recurse along calls, though never along operands */
};

/* Times an element's bytes this may overflow: use HloShape.bytes, which saturates. */
#define HLO_MAX_ELEMENTS ((int64_t)1 << 62)

static inline int64_t
saturating_product(int64_t a, int64_t b)
{
	int64_t product;
	return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

static inline int64_t
saturating_sum(int64_t a, int64_t b)
{
	int64_t sum;
	return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

#endif

/* Whether two arrays of one shape differ by more than rounding explains, element by element. */
#ifndef HLOSH_IR_EVAL_CHECK_COMPARE_H
#define HLOSH_IR_EVAL_CHECK_COMPARE_H

#include "ir/eval/values/value.h"

typedef enum {
	ARRAYS_EQUAL,
	ARRAYS_CLOSE,
	ARRAYS_DOUBTFUL, /* a few elements are far apart, but the jittered runs are too few to be sure */
	ARRAYS_DIFFER,
} Closeness;

typedef struct {
	const HloValue *expected, *actual;
	bool extreme; /* see trial_is_extreme */

	double *spread; /* for each number, how far jitter has moved it; NULL until it has */
	size_t n_jittered;

	Closeness closeness;
	size_t element; /* unless they are equal: the first that is at fault, or else the first that is
	                   unequal */
} ArrayPair;

ArrayPair array_pair_new(const HloValue *expected, const HloValue *actual, bool extreme);
void array_pair_clear(ArrayPair *pair);

/* Takes in what a jittered run gave in place of `expected`, and judges the pair anew. */
void array_pair_add_jittered(ArrayPair *pair, const HloValue *jittered);

/* Marks each number whose agreement means something: it is finite, and rounding does not swamp it. */
void array_pair_mark_compared(const ArrayPair *pair, bool *compared);

/* "[1,0] is 3, where it was 2", for its `element`, which has that position in an array of that shape. */
void array_pair_append(GString *out, const ArrayPair *pair, const HloShape *shape, size_t position);

#endif

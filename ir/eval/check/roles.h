/* What each argument is for, as far as its uses show: an index, a weight, a variance. */
#ifndef HLOSH_IR_EVAL_CHECK_ROLES_H
#define HLOSH_IR_EVAL_CHECK_ROLES_H

#include "ir/graph/module.h"

enum { MOST_THRESHOLDS = 8 };

typedef struct {
	int64_t n_indices; /* as an index, it is in range below this; 0 if it is none */
	int64_t n_terms;   /* as a weight, so many of its elements meet in one sum; 0 if it is none */
	bool positive;     /* a root or a logarithm is taken of it, or it divides */
	bool factored;     /* a matrix that is factored, or solved for */

	/* The constants near a comparison that it takes part in. Values beside them reach rare branches. */
	double thresholds[MOST_THRESHOLDS];
	size_t n_thresholds;
} ArgumentRole;

/* For each parameter, an array with an ArgumentRole for each leaf. The modules take the same parameters. */
GPtrArray *argument_roles_new(const HloModule *first, const HloModule *second);

#endif

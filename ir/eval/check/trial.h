/* The sets of arguments on which two modules are compared, one trial after another. */
#ifndef HLOSH_IR_EVAL_CHECK_TRIAL_H
#define HLOSH_IR_EVAL_CHECK_TRIAL_H

#include "ir/eval/machine/eval.h"

typedef enum {
	TRIAL_GIVEN,      /* the user's own */
	TRIAL_FITTED,     /* to their roles: indices in range, weights scaled, variances positive */
	TRIAL_PLAIN,      /* those of :eval */
	TRIAL_BELOW_ONE,  /* positive, for the domains of logarithms and inverse functions */
	TRIAL_ABOVE_ONE,  /* likewise */
	TRIAL_THRESHOLDS, /* at and beside the constants that they are compared with */
	TRIAL_SCALED,     /* each with a size and a sign of its own, so that small terms show */
} TrialKind;

typedef struct {
	TrialKind kind;
	size_t round;                /* among those of its kind */
	const HloComputation *entry; /* whose parameters say where devices hold equal data */
	const GPtrArray *roles;      /* from argument_roles_new */
	uint64_t seed;
} Trial;

/* Moves on to the next trial. False after the last. */
bool trial_advance(Trial *trial);

/* Its values are far from usual ones, so that overflow and underflow say little about a module. */
bool trial_is_extreme(const Trial *trial);

/* As in "on arguments between 0 and 1". */
const char *trial_describe(const Trial *trial);

/* A HloArgumentMaker for any kind but TRIAL_GIVEN. */
HloValue *trial_argument(size_t number, const HloDevices *devices, size_t device, const void *trial);

#endif

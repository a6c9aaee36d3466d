/* A computation on scalars, such as a reducer or a comparator, made ready to be called for every element. */
#ifndef HLOSH_IR_EVAL_KERNELS_SCALAR_H
#define HLOSH_IR_EVAL_KERNELS_SCALAR_H

#include "ir/eval/kernels/kernel.h"

typedef struct {
	Lane *arguments, *results; /* one for each parameter, and for each leaf of the root */

	Machine *machine;
	const HloComputation *computation;
	GArray *steps; /* NULL unless all that it does is elementwise: the machine then runs it */
	size_t *result_lanes;
	size_t n_results;
	unsigned calls;
} ScalarFunction;

ScalarFunction *scalar_function_new(Machine *machine, const HloComputation *computation);
void scalar_function_free(ScalarFunction *function);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScalarFunction, scalar_function_free)

/* From `arguments` to `results`. Also fails on Ctrl-C. */
bool scalar_function_call(ScalarFunction *function, GError **error);

/* For a reducer: calls it, and makes the results its first arguments. */
bool scalar_function_fold(ScalarFunction *function, GError **error);

#endif

/* What an instruction does with each dimension of an operand, as far as splitting it goes. The module must
 * verify. */
#ifndef HLOSH_PASSES_SHARDING_DIMS_H
#define HLOSH_PASSES_SHARDING_DIMS_H

#include "ir/graph/module.h"

/* Unless it is one of these, a role is the dimension of the result that it becomes. */
enum {
	DIM_WHOLE = -1,  /* the instruction needs all of it */
	DIM_SUMMED = -2, /* or less: it is summed over or looked up in, and equal roles belong together */
};

int64_t dim_role(const HloInstr *instr, size_t operand, size_t dim);

/* Elements move along it, or a window reaches over their neighbours. */
bool dim_is_shifted(const HloInstr *instr, size_t operand, size_t dim);

#endif

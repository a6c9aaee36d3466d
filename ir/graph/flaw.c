#include "ir/graph/flaw.h"

#include "ir/graph/query.h"
#include "ir/types/shape_match.h"

/* XLA compares the root of the body with the loop's result, and never with its operand. */
static const char *
loop_flaw(const HloInstr *loop)
{
	if (loop->n_operands != 1 || loop->n_called != 2 || !loop->shape)
		return NULL;
	const HloShape *next = loop->called[HLO_WHILE_BODY]->root->shape;
	return hlo_shape_compatible(next, loop->shape) &&
	               !hlo_shapes_match(loop->operands[0]->shape, next, HLO_MATCH_EXACT_TYPES)
	           ? "its body gives another shape than it takes"
	           : NULL;
}

static int64_t
size_at(const HloInstr *array, int64_t dimension)
{
	return (uint64_t)dimension < array->shape->rank ? array->shape->dims[dimension] : HLO_UNBOUNDED;
}

static const char *
batching_flaw(const HloInstr *instr)
{
	const HloIndexingKeys *keys = hlo_indexing_keys(instr);
	HloInts of_array = hlo_instr_ints(instr, keys->array_batching);
	if (of_array.n == 0 || instr->n_operands < 2)
		return NULL;
	HloInts of_indices = hlo_instr_ints(instr, keys->index_batching),
	        indexed = hlo_instr_ints(instr, keys->index_map);
	for (size_t i = 0; i < MIN(of_array.n, of_indices.n); i++) {
		if (!hlo_sizes_match(size_at(instr->operands[0], of_array.at[i]),
		                     size_at(instr->operands[instr->n_operands / 2], of_indices.at[i])))
			return "a batching dimension has another size in the indices than in the array";
		if (hlo_ints_find(indexed, of_array.at[i]) >= 0)
			return "its indices point into a batching dimension";
	}
	return NULL;
}

const char *
hlo_instr_flaw(const HloInstr *instr)
{
	if (instr->op == HLO_GATHER || instr->op == HLO_SCATTER)
		return batching_flaw(instr);
	return instr->op == HLO_WHILE ? loop_flaw(instr) : NULL;
}

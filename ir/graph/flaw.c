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
size_at(const HloShape *shape, int64_t dimension)
{
	return dimension >= 0 && (size_t)dimension < shape->rank ? shape->dims[dimension] : HLO_UNBOUNDED;
}

static const char *
batching_flaw(const HloInstr *instr, size_t indices, HloAttrKey array_batching, HloAttrKey index_batching,
              HloAttrKey index_map)
{
	HloInts of_array = hlo_instr_ints(instr, array_batching);
	if (of_array.n == 0 || instr->n_operands < 2)
		return NULL;
	HloInts of_indices = hlo_instr_ints(instr, index_batching),
	        indexed = hlo_instr_ints(instr, index_map);
	for (size_t i = 0; i < MIN(of_array.n, of_indices.n); i++) {
		if (!hlo_sizes_match(size_at(instr->operands[0]->shape, of_array.at[i]),
		                     size_at(instr->operands[indices]->shape, of_indices.at[i])))
			return "a batching dimension has another size in the indices than in the array";
		for (size_t j = 0; j < indexed.n; j++)
			if (indexed.at[j] == of_array.at[i])
				return "its indices point into a batching dimension";
	}
	return NULL;
}

const char *
hlo_instr_flaw(const HloInstr *instr)
{
	switch (instr->op) {
	case HLO_WHILE: return loop_flaw(instr);
	case HLO_GATHER:
		return batching_flaw(instr, 1, HLO_ATTR_OPERAND_BATCHING_DIMS,
		                     HLO_ATTR_START_INDICES_BATCHING_DIMS, HLO_ATTR_START_INDEX_MAP);
	case HLO_SCATTER:
		return batching_flaw(instr, instr->n_operands / 2, HLO_ATTR_INPUT_BATCHING_DIMS,
		                     HLO_ATTR_SCATTER_INDICES_BATCHING_DIMS,
		                     HLO_ATTR_SCATTER_DIMS_TO_OPERAND_DIMS);
	default: return NULL;
	}
}

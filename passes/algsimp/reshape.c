/* Reshapes, transposes and reverses. */
#include "passes/algsimp/rule.h"

static bool
reshape_chain(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = operand_of_kind(s, instr, 0, HLO_RESHAPE);
	return inner && skip_inner(s, instr, inner, "keeps the order of the elements too");
}

static bool
transpose_chain(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = operand_of_kind(s, instr, 0, HLO_TRANSPOSE);
	if (!inner)
		return false;
	int64_t both[HLO_MAX_RANK];
	for (size_t d = 0; d < instr->shape->rank; d++)
		both[d] = dimensions_of(inner).at[dimensions_of(instr).at[d]];
	return become_new(s, instr,
	                  with_ints(HLO_TRANSPOSE, inner->operands, HLO_ATTR_DIMENSIONS,
	                            (HloInts){ both, instr->shape->rank }),
	                  "one transpose does the work of it and %%%s", inner->name);
}

/* `dims` are dimensions of `shape`; those of size 1 may stand anywhere. */
static bool
keeps_order(HloInts dims, const HloShape *shape)
{
	int64_t last = -1;
	for (size_t i = 0; i < dims.n; i++) {
		if (shape->dims[dims.at[i]] == 1)
			continue;
		if (dims.at[i] < last)
			return false;
		last = dims.at[i];
	}
	return true;
}

static bool
only_reshapes(Simplifier *s, HloInstr *instr)
{
	HloInstr *input = instr->operands[0];
	const HloShape *numbered = instr->op == HLO_TRANSPOSE ? input->shape : instr->shape;
	if (input->shape->count != instr->shape->count || instr->shape->count == 0 ||
	    !keeps_order(dimensions_of(instr), numbered))
		return false;
	if (hlo_shape_equal_with_layout(instr->shape, input->shape))
		return become(s, instr, input, "it leaves every element of %%%s where it is", input->name);
	return become_new(s, instr, (HloNewInstr){ .op = HLO_RESHAPE, HLO_OPERANDS(input) },
	                  "it only adds or moves dimensions of size 1");
}

static bool
reverse_nothing(Simplifier *s, HloInstr *instr)
{
	for (size_t i = 0; i < dimensions_of(instr).n; i++)
		if (instr->shape->dims[dimensions_of(instr).at[i]] > 1)
			return false;
	return become(s, instr, instr->operands[0], "no dimension that it reverses has two elements");
}

static bool
reverse_chain(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = operand_of_kind(s, instr, 0, HLO_REVERSE);
	if (!inner)
		return false;
	int64_t once[HLO_MAX_RANK];
	size_t count = 0;
	for (int64_t d = 0; d < (int64_t)instr->shape->rank; d++)
		if ((hlo_ints_find(dimensions_of(instr), d) < 0) !=
		    (hlo_ints_find(dimensions_of(inner), d) < 0))
			once[count++] = d;
	return become_new(
	    s, instr, with_ints(HLO_REVERSE, inner->operands, HLO_ATTR_DIMENSIONS, (HloInts){ once, count }),
	    "dimensions that %%%s also reverses end as they began", inner->name);
}

static bool
transposed_iota(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = operand_of_kind(s, instr, 0, HLO_IOTA);
	if (!inner)
		return false;
	int64_t dim = hlo_instr_int(inner, HLO_ATTR_IOTA_DIMENSION, 0);
	dim = instr->op == HLO_TRANSPOSE ? hlo_ints_find(dimensions_of(instr), dim)
	                                 : dimensions_of(instr).at[dim];
	return become_new(
	    s, instr,
	    (HloNewInstr){ .op = HLO_IOTA, HLO_WITH_ATTRS(hlo_attr_of_int(HLO_ATTR_IOTA_DIMENSION, dim)) },
	    "%%%s can count along dimension %" PRId64 " of this shape at once", inner->name, dim);
}

const AlgsimpRule reshape_rules[] = {
	EXACT_RULE("reshape-chain", "two reshapes are one", reshape_chain, HLO_RESHAPE),
	EXACT_RULE("transpose-chain", "two transposes are one", transpose_chain, HLO_TRANSPOSE),
	EXACT_RULE("only-reshapes", "a transpose or broadcast that keeps the elements in order is a reshape",
	           only_reshapes, HLO_TRANSPOSE, HLO_BROADCAST),
	EXACT_RULE("reverse-nothing", "a reverse of dimensions of size 1 is its operand", reverse_nothing,
	           HLO_REVERSE),
	EXACT_RULE("reverse-chain", "two reverses are one", reverse_chain, HLO_REVERSE),
	EXACT_RULE("moved-iota", "a transposed or broadcast iota is an iota", transposed_iota, HLO_TRANSPOSE,
	           HLO_BROADCAST),
	{ .apply = NULL },
};

/* Reduces, dots and sorts with little or nothing to do. */
#include <math.h>

#include "passes/algsimp/rule.h"

/* The opcode that a reduce of one input applies to its two parameters, or HLO_UNKNOWN. */
static HloOpcode
reducer_of(const HloInstr *reduce)
{
	const HloComputation *reducer = reduce->called[0];
	const HloInstr *root = reducer->root;
	bool plain = reduce->n_operands == 2 && reducer->n_instrs == 3 &&
	             hlo_op_is(root->op, HLO_OP_COMMUTATIVE) && root->operands[0] != root->operands[1];
	return plain && root->shape->type == reduce->shape->type &&
	               reduce->operands[0]->shape->type == reduce->shape->type
	           ? root->op
	           : HLO_UNKNOWN;
}

static bool
starts_neutral(const HloInstr *reduce)
{
	const HloInstr *start = reduce->operands[1];
	bool is_float = hlo_type_is_float(start->shape->type);
	switch (reducer_of(reduce)) {
	case HLO_ADD: return is_filled_with(start, is_float ? -0.0 : 0.0);
	case HLO_OR:
	case HLO_XOR: return is_filled_with(start, 0);
	case HLO_MULTIPLY: return is_filled_with(start, 1);
	case HLO_AND: return start->shape->type == HLO_PRED_TYPE && is_filled_with(start, 1);
	case HLO_MAXIMUM: return is_filled_with(start, -INFINITY);
	case HLO_MINIMUM: return is_filled_with(start, INFINITY);
	default: return false;
	}
}

static bool
become_input(Simplifier *s, HloInstr *instr)
{
	return instr->operands[0]->shape->count == instr->shape->count && instr->shape->count > 0 &&
	       become_new(s, instr, (HloNewInstr){ .op = HLO_RESHAPE, HLO_OPERANDS(instr->operands[0]) },
	                  "each result has one element to reduce");
}

static bool
reduce_one(Simplifier *s, HloInstr *instr)
{
	return starts_neutral(instr) && become_input(s, instr);
}

static bool
sum_of_one(Simplifier *s, HloInstr *instr)
{
	return reducer_of(instr) == HLO_ADD && hlo_type_is_float(instr->shape->type) &&
	       is_filled_with(instr->operands[1], 0.0) && become_input(s, instr);
}

static bool
reduce_none(Simplifier *s, HloInstr *instr)
{
	return instr->n_operands == 2 && instr->operands[0]->shape->count == 0 &&
	       instr->operands[1]->shape->type == instr->shape->type &&
	       become_new(s, instr, broadcast_of(&instr->operands[1], (HloInts){ 0 }),
	                  "%%%s is empty, which leaves the initial value", instr->operands[0]->name);
}

static bool
empty_dot(Simplifier *s, HloInstr *instr)
{
	if (instr->operands[0]->shape->count && instr->operands[1]->shape->count)
		return false;
	if (!has_sign_and_zero(instr->shape->type))
		return rewrite_decline(s->rw, "it sums nothing, but f8e8m0fnu has no zero");
	return become_new(s, instr, filled_with(instr, 0), "an operand is empty, so it sums nothing");
}

/* A dot's free dimensions keep their order, so only a matrix's transpose folds in whatever it is. */
static bool
dot_of_transpose(Simplifier *s, HloInstr *instr)
{
	static const HloAttrKey contracted[] = { HLO_ATTR_LHS_CONTRACTING_DIMS,
		                                 HLO_ATTR_RHS_CONTRACTING_DIMS };
	if (instr->n_operands != 2 || hlo_instr_ints(instr, HLO_ATTR_LHS_BATCH_DIMS).n ||
	    hlo_instr_ints(instr, contracted[0]).n != 1)
		return false;
	for (size_t side = 0; side < 2; side++) {
		const HloInstr *inner = instr->operands[side]->shape->rank == 2
		                            ? operand_of_kind(s, instr, side, HLO_TRANSPOSE)
		                            : NULL;
		if (!inner)
			continue;
		int64_t dim = dimensions_of(inner).at[hlo_instr_ints(instr, contracted[side]).at[0]];
		HloInstr *operands[] = { instr->operands[0], instr->operands[1] };
		operands[side] = inner->operands[0];
		HloNewInstr what = hlo_instr_like(instr);
		what.operands = operands;
		HloInstr *dot = add_part(instr, what);
		hlo_set_attr(dot, contracted[side], hlo_attr_of_ints(contracted[side], (HloInts){ &dim, 1 }));
		return become(s, instr, dot, "it can contract dimension %" PRId64 " of %%%s, without %%%s",
		              dim, inner->operands[0]->name, inner->name);
	}
	return false;
}

static bool
sort_one(Simplifier *s, HloInstr *instr)
{
	return instr->n_operands == 1 && hlo_shape_is_array(instr->shape) &&
	       instr->shape->dims[dimensions_of(instr).at[0]] <= 1 &&
	       become(s, instr, instr->operands[0], "there is at most one element to sort");
}

const AlgsimpRule reduce_rules[] = {
	EXACT_RULE("reduce-one", "a reduce of one element from a neutral start is a reshape", reduce_one,
	           HLO_REDUCE),
	INEXACT_RULE("sum-of-one", "a sum of one element and 0 is a reshape, although -0 + 0 is 0",
	             sum_of_one, HLO_REDUCE),
	EXACT_RULE("reduce-none", "a reduce of no elements is its initial value", reduce_none, HLO_REDUCE),
	EXACT_RULE("empty-dot", "a dot or convolution of an empty operand is 0", empty_dot, HLO_DOT,
	           HLO_CONVOLUTION),
	EXACT_RULE("dot-of-transpose", "a dot needs no transpose before a matrix", dot_of_transpose, HLO_DOT),
	EXACT_RULE("sort-one", "a sort of one element is its operand", sort_one, HLO_SORT),
	{ .apply = NULL },
};

/* Broadcasts, and the reshapes, transposes and slices that merge into them. */
#include "passes/algsimp/rule.h"

static bool
moved_scalar(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = operand_of_kind(s, instr, 0, HLO_BROADCAST);
	return inner && inner->operands[0]->shape->rank == 0 &&
	       become_new(s, instr, broadcast_of(inner->operands, (HloInts){ 0 }),
	                  "every element of %%%s is %%%s", inner->name, inner->operands[0]->name);
}

static bool
broadcast_chain(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = operand_of_kind(s, instr, 0, HLO_BROADCAST);
	if (!inner)
		return false;
	HloInts first = dimensions_of(inner), second = dimensions_of(instr);
	int64_t both[HLO_MAX_RANK];
	for (size_t i = 0; i < first.n; i++)
		both[i] =
		    instr->op == HLO_TRANSPOSE ? hlo_ints_find(second, first.at[i]) : second.at[first.at[i]];
	return become_new(s, instr, broadcast_of(inner->operands, (HloInts){ both, first.n }),
	                  "%%%s can be broadcast to this shape at once", inner->operands[0]->name);
}

static int64_t
elements_before(const HloShape *shape, int64_t dim)
{
	int64_t count = 1;
	for (int64_t d = 0; d < dim; d++)
		count *= shape->dims[d];
	return count;
}

/* Where a reshape puts each of `dims` unchanged: the same size, with as many elements before it.
 * False if it splits, merges or drops one. */
static bool
follow_reshape(HloInts dims, const HloShape *from, const HloShape *to, int64_t *moved)
{
	for (size_t i = 0; i < dims.n; i++) {
		int64_t before = elements_before(from, dims.at[i]), d = 0;
		while (d < (int64_t)to->rank &&
		       (to->dims[d] != from->dims[dims.at[i]] || elements_before(to, d) != before ||
		        hlo_ints_find((HloInts){ moved, i }, d) >= 0))
			d++;
		if (d == (int64_t)to->rank)
			return false;
		moved[i] = d;
	}
	return from->count > 0;
}

static bool
reshaped_broadcast(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = operand_of_kind(s, instr, 0, HLO_BROADCAST);
	int64_t moved[HLO_MAX_RANK];
	/* A broadcast that adds no elements would turn back into a reshape. */
	return inner && inner->shape->count > inner->operands[0]->shape->count &&
	       follow_reshape(dimensions_of(inner), inner->shape, instr->shape, moved) &&
	       become_new(s, instr, broadcast_of(inner->operands, (HloInts){ moved, dimensions_of(inner).n }),
	                  "it reshapes only the dimensions that %%%s added", inner->name);
}

static bool
broadcast_reshape(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = operand_of_kind(s, instr, 0, HLO_RESHAPE);
	if (!inner)
		return false;
	const HloShape *input = inner->operands[0]->shape;
	int64_t dims[HLO_MAX_RANK], moved[HLO_MAX_RANK];
	for (size_t d = 0; d < input->rank; d++)
		dims[d] = (int64_t)d;
	if (!follow_reshape((HloInts){ dims, input->rank }, input, inner->shape, moved))
		return false;
	for (size_t d = 0; d < input->rank; d++)
		moved[d] = dimensions_of(instr).at[moved[d]];
	return become_new(s, instr, broadcast_of(inner->operands, (HloInts){ moved, input->rank }),
	                  "%%%s only adds dimensions of size 1, which the broadcast can do", inner->name);
}

static bool
sliced_broadcast(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = operand_of_kind(s, instr, 0, HLO_BROADCAST);
	if (!inner)
		return false;
	HloInts kept = dimensions_of(inner);
	for (size_t i = 0; i < kept.n; i++)
		if (instr->shape->dims[kept.at[i]] != inner->shape->dims[kept.at[i]])
			return false;
	return become_new(s, instr, broadcast_of(inner->operands, kept),
	                  "it cuts only the dimensions that %%%s added", inner->name);
}

const AlgsimpRule broadcast_rules[] = {
	EXACT_RULE("moved-scalar", "a broadcast scalar that is reshaped or reversed is a broadcast",
	           moved_scalar, HLO_RESHAPE, HLO_REVERSE),
	EXACT_RULE("broadcast-chain", "a broadcast or transpose of a broadcast is one broadcast",
	           broadcast_chain, HLO_BROADCAST, HLO_TRANSPOSE),
	EXACT_RULE("reshaped-broadcast", "a reshape of the dimensions that a broadcast added is a broadcast",
	           reshaped_broadcast, HLO_RESHAPE),
	EXACT_RULE("broadcast-reshape", "a broadcast needs no reshape before it to add dimensions",
	           broadcast_reshape, HLO_BROADCAST),
	EXACT_RULE("sliced-broadcast", "a slice of the dimensions that a broadcast added is a broadcast",
	           sliced_broadcast, HLO_SLICE, HLO_DYNAMIC_SLICE),
	{ .apply = NULL },
};

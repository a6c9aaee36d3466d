/* Slices, dynamic slices and updates. */
#include "ir/types/element.h"
#include "passes/algsimp/rule.h"

/* The attribute's numbers for one dimension. */
typedef struct {
	int64_t start, limit, stride;
} SliceRange;

typedef struct {
	SliceRange at[HLO_MAX_RANK];
} SliceRanges;

static SliceRanges
ranges_of(const HloInstr *slice)
{
	SliceRanges ranges = { 0 };
	HloInts numbers = hlo_instr_ints(slice, HLO_ATTR_SLICE);
	memcpy(ranges.at, numbers.at, numbers.n * sizeof(int64_t));
	return ranges;
}

/* Each limit follows from the result's size. */
static HloNewInstr
slice_of(HloInstr *const *operand, SliceRanges ranges, const HloShape *result)
{
	int64_t numbers[3 * HLO_MAX_RANK];
	for (size_t d = 0; d < result->rank; d++) {
		SliceRange range = ranges.at[d];
		numbers[3 * d] = range.start;
		numbers[3 * d + 1] = range.start + (result->dims[d] - 1) * range.stride + 1;
		numbers[3 * d + 2] = range.stride;
	}
	return with_ints(HLO_SLICE, operand, HLO_ATTR_SLICE, (HloInts){ numbers, 3 * result->rank });
}

static bool
whole_slice(Simplifier *s, HloInstr *instr)
{
	HloInstr *input = instr->operands[instr->op == HLO_DYNAMIC_UPDATE_SLICE];
	return instr->shape->dims == input->shape->dims &&
	       become(s, instr, input, "%%%s has the size of the whole", input->name);
}

static bool
slice_chain(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = instr->shape->count ? operand_of_kind(s, instr, 0, HLO_SLICE) : NULL;
	if (!inner)
		return false;
	SliceRanges ranges = ranges_of(instr), first = ranges_of(inner);
	for (size_t d = 0; d < instr->shape->rank; d++) {
		ranges.at[d].start = first.at[d].start + ranges.at[d].start * first.at[d].stride;
		ranges.at[d].stride =
		    instr->shape->dims[d] > 1 ? ranges.at[d].stride * first.at[d].stride : 1;
	}
	return become_new(s, instr, slice_of(inner->operands, ranges, instr->shape),
	                  "it can cut %%%s directly, without %%%s", inner->operands[0]->name, inner->name);
}

static bool
slice_of_join(Simplifier *s, HloInstr *instr)
{
	const HloInstr *join = instr->shape->count ? operand_of_kind(s, instr, 0, HLO_CONCATENATE) : NULL;
	if (!join)
		return false;
	SliceRanges ranges = ranges_of(instr);
	int64_t dim = dimensions_of(join).at[0];
	SliceRange *range = &ranges.at[dim];
	HloInstr *const *piece = join->operands;
	for (; range->start >= (*piece)->shape->dims[dim]; piece++)
		range->start -= (*piece)->shape->dims[dim];
	if ((*piece)->shape->dynamic || (*piece)->shape->type != join->shape->type ||
	    range->start + (instr->shape->dims[dim] - 1) * range->stride >= (*piece)->shape->dims[dim])
		return false;
	return become_new(s, instr, slice_of(piece, ranges, instr->shape),
	                  "it lies within %%%s, one piece of %%%s", (*piece)->name, join->name);
}

static bool
slice_of_pad(Simplifier *s, HloInstr *instr)
{
	const HloInstr *pad = instr->shape->count ? operand_of_kind(s, instr, 0, HLO_PAD) : NULL;
	if (!pad || pad->operands[1]->shape->type != pad->shape->type)
		return false;
	SliceRanges ranges = ranges_of(instr);
	const int64_t *padding = hlo_instr_ints(pad, HLO_ATTR_PADDING).at;
	bool within = true, beside = false;
	for (size_t d = 0; d < instr->shape->rank; d++, padding += 3) {
		if (padding[2])
			return false;
		int64_t first = ranges.at[d].start -= padding[0], size = pad->operands[0]->shape->dims[d];
		int64_t last = first + (instr->shape->dims[d] - 1) * ranges.at[d].stride;
		within = within && first >= 0 && last < size;
		beside = beside || last < 0 || first >= size;
	}
	if (beside)
		return become_new(s, instr, broadcast_of(&pad->operands[1], (HloInts){ 0 }),
		                  "it takes only the padding of %%%s", pad->name);
	return within && become_new(s, instr, slice_of(pad->operands, ranges, instr->shape),
	                            "it takes none of the padding of %%%s", pad->name);
}

/* Starts are clamped so that the slice fits, so a dimension that is taken whole needs no known start. */
static bool
constant_start(Simplifier *s, HloInstr *instr)
{
	const HloShape *input = instr->operands[0]->shape;
	if (instr->n_operands != 1 + input->rank || instr->shape->count == 0)
		return false;
	SliceRanges ranges = { 0 };
	for (size_t d = 0; d < input->rank; d++) {
		const HloInstr *index = instr->operands[1 + d];
		const HloLiteral *known = splat_of(index);
		int64_t room = input->dims[d] - instr->shape->dims[d];
		if (index->shape->rank || (room && !known))
			return false;
		int64_t start = room ? hlo_element_int(index->shape->type, known->data, 0) : 0;
		if (start < 0 && index->shape->type == HLO_U64_TYPE)
			start = room;
		ranges.at[d] = (SliceRange){ .start = CLAMP(start, 0, room), .stride = 1 };
	}
	return become_new(s, instr, slice_of(instr->operands, ranges, instr->shape), "its start is known");
}

static bool
same_starts(const HloInstr *update, const HloInstr *slice)
{
	return update->n_operands == slice->n_operands + 1 &&
	       memcmp(update->operands + 2, slice->operands + 1,
	              (slice->n_operands - 1) * sizeof(HloInstr *)) == 0;
}

static bool
read_back(Simplifier *s, HloInstr *instr)
{
	const HloInstr *update = operand_of_kind(s, instr, 0, HLO_DYNAMIC_UPDATE_SLICE);
	return update && same_starts(update, instr) &&
	       hlo_shape_compatible(instr->shape, update->operands[1]->shape) &&
	       become(s, instr, update->operands[1], "it reads just what %%%s wrote", update->name);
}

static bool
write_back(Simplifier *s, HloInstr *instr)
{
	if (instr->operands[1]->shape->count == 0)
		return become(s, instr, instr->operands[0], "it writes no element");
	const HloInstr *slice = operand_of_kind(s, instr, 1, HLO_DYNAMIC_SLICE);
	return slice && slice->operands[0] == instr->operands[0] && same_starts(instr, slice) &&
	       become(s, instr, instr->operands[0], "it writes back what %%%s read there", slice->name);
}

const AlgsimpRule slice_rules[] = {
	EXACT_RULE("whole-slice", "a slice or an update of the whole is that value", whole_slice, HLO_SLICE,
	           HLO_DYNAMIC_SLICE, HLO_DYNAMIC_UPDATE_SLICE),
	EXACT_RULE("slice-chain", "two slices are one", slice_chain, HLO_SLICE),
	EXACT_RULE("slice-of-join", "a slice within one piece of a concatenate cuts that piece",
	           slice_of_join, HLO_SLICE),
	EXACT_RULE("slice-of-pad", "a slice of all padding, or of none, needs no pad", slice_of_pad,
	           HLO_SLICE),
	EXACT_RULE("constant-start", "a dynamic slice from a constant start is a slice", constant_start,
	           HLO_DYNAMIC_SLICE),
	EXACT_RULE("read-back", "a dynamic slice of what an update wrote is that update", read_back,
	           HLO_DYNAMIC_SLICE),
	EXACT_RULE("write-back", "an update that writes nothing new is its operand", write_back,
	           HLO_DYNAMIC_UPDATE_SLICE),
	{ .apply = NULL },
};

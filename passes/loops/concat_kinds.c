/* What kinds of instruction can be done on the joined array, and how the join dimension passes through each.
 */
#include "passes/loops/concat_search.h"

bool
search_refuse(ConcatSearch *search, const char *why, ...)
{
	va_list args;
	va_start(args, why);
	search->failure = hlo_arena_vprintf(&rewrite_trace(search->rw)->arena, why, args);
	va_end(args);
	return false;
}

static bool
same_value(const HloInstr *a, const HloInstr *b)
{
	return a == b ||
	       (a->op == HLO_CONSTANT && b->op == HLO_CONSTANT && hlo_literal_equal(a->literal, b->literal));
}

bool
concat_all_one_value(HloInstr *const *pieces, size_t count)
{
	for (size_t i = 1; i < count; i++)
		if (!same_value(pieces[0], pieces[i]))
			return false;
	return true;
}

bool
search_ban(ConcatSearch *search, HloInstr *value, const char *role)
{
	if (g_hash_table_contains(search->plan->group_of, value))
		return search_refuse(search, "%%%s is %s, and also a member of a group", value->name, role);
	if (g_hash_table_add(search->banned, value))
		g_ptr_array_add(search->new_bans, value);
	return true;
}

bool
search_require_joinable(ConcatSearch *search, HloInstr *const *pieces, size_t count, JoinAxis axis)
{
	const HloShape *first = pieces[0]->shape;
	for (size_t i = 0; i < count; i++) {
		const HloShape *shape = pieces[i]->shape;
		if (!hlo_shape_is_array(shape) || shape->dynamic)
			return search_refuse(search, "%%%s is %s, not an array of fixed size",
			                     pieces[i]->name, hlo_shape_text(shape));
		bool fits = shape->type == first->type && shape->rank == first->rank;
		for (size_t d = 0; fits && d < shape->rank; d++)
			fits = shape->dims[d] == first->dims[d] || (!axis.inserted && (int64_t)d == axis.dim);
		if (!fits)
			return search_refuse(search, "%%%s is %s and %%%s is %s", pieces[0]->name,
			                     first->plain->text, pieces[i]->name, shape->plain->text);
	}
	return concat_joined_shape(pieces, count, axis) ||
	       search_refuse(search, "%%%s would be too large when joined", pieces[0]->name);
}

static bool
require_alike(ConcatSearch *search, const ConcatGroup *group)
{
	const HloInstr *first = group->members[0];
	const HloSharding *sharding = hlo_instr_sharding(first);
	if (sharding && sharding->kind == HLO_SHARDING_TILED && group->axis.inserted)
		return search_refuse(
		    search, "%%%s has a tiled sharding, which does not cover a new dimension", first->name);
	for (size_t i = 1; i < group->count; i++) {
		const HloInstr *other = group->members[i];
		if (other->op != first->op)
			return search_refuse(search, "%%%s (%s) and %%%s (%s) are not alike", first->name,
			                     hlo_instr_opcode_name(first), other->name,
			                     hlo_instr_opcode_name(other));
		if (!hlo_sharding_equal(sharding, hlo_instr_sharding(other)))
			return search_refuse(search, "%%%s and %%%s have different shardings", first->name,
			                     other->name);
		if (first->op == HLO_GET_TUPLE_ELEMENT || first->op == HLO_SLICE)
			continue;
		if (first->op == HLO_CONSTANT)
			return search_refuse(search, "the constants %%%s and %%%s differ", first->name,
			                     other->name);
		if (first->n_operands != other->n_operands || !hlo_instr_same_operation(first, other) ||
		    !equivalence_of_callees(search->equivalence, first, other))
			return search_refuse(search,
			                     "%%%s and %%%s differ in their attributes or in what they call",
			                     first->name, other->name);
	}
	return true;
}

static bool
require_state(ConcatSearch *search, const ConcatGroup *group)
{
	for (size_t i = 0; i < group->count; i++) {
		const HloInstr *member = group->members[i];
		size_t index = element_index(member);
		if (!reads_state(member))
			return search_refuse(search, "%%%s is an element of %%%s, not of the loop's state",
			                     member->name, member->operands[0]->name);
		if (search->condition_reads[index])
			return search_refuse(search,
			                     "the condition reads element %zu of the state, which is %%%s",
			                     index, member->name);
	}
	return true;
}

static bool
require_tiling(ConcatSearch *search, const ConcatGroup *group)
{
	HloInstr *whole = group->members[0]->operands[0];
	if (group->axis.inserted)
		return search_refuse(search,
		                     "the slices %s would be stacked along a dimension that %%%s lacks",
		                     group->names, whole->name);
	int64_t covered = 0;
	bool tiles = !whole->shape->dynamic;
	for (size_t i = 0; tiles && i < group->count; i++) {
		const int64_t *range = hlo_instr_ints(group->members[i], HLO_ATTR_SLICE).at;
		if (group->members[i]->operands[0] != whole)
			return search_refuse(search, "%s are slices of different arrays", group->names);
		for (int64_t d = 0; d < (int64_t)whole->shape->rank; d++, range += 3) {
			bool joined = d == group->axis.dim;
			tiles = tiles && range[0] == (joined ? covered : 0) && range[2] == 1 &&
			        (joined || range[1] == whole->shape->dims[d]);
			covered = joined ? range[1] : covered;
		}
	}
	if (!tiles || covered != whole->shape->dims[group->axis.dim])
		return search_refuse(search,
		                     "the slices %s do not cover %%%s in order along dimension %" PRId64,
		                     group->names, whole->name, group->axis.dim);
	return search_ban(search, whole, "sliced into the pieces");
}

static bool
works_piecewise(const HloInstr *instr)
{
	const HloSharding *sharding = hlo_instr_sharding(instr);
	if (instr->op == HLO_ALL_REDUCE)
		return instr->n_operands == 1 && !hlo_instr_attr(instr, HLO_ATTR_CHANNEL_ID);
	if (hlo_instr_is_custom_call(instr, "Sharding"))
		return instr->n_operands == 1 && sharding && sharding->kind == HLO_SHARDING_REPLICATED;
	return hlo_instr_is_elementwise(instr) && instr->n_operands;
}

static JoinAxis
axis_before_broadcast(const HloInstr *broadcast, JoinAxis axis)
{
	HloInts mapped = hlo_instr_ints(broadcast, HLO_ATTR_DIMENSIONS);
	int64_t position = axis.inserted ? -1 : hlo_ints_find(mapped, axis.dim), below = 0;
	for (size_t i = 0; i < mapped.n; i++)
		below += mapped.at[i] < axis.dim;
	return position >= 0 ? (JoinAxis){ position, false } : (JoinAxis){ below, true };
}

static JoinAxis
axis_before_reduce(const HloInstr *reduce, JoinAxis axis)
{
	HloInts reduced = hlo_instr_ints(reduce, HLO_ATTR_DIMENSIONS);
	for (int64_t d = 0; d < (int64_t)reduce->operands[0]->shape->rank; d++)
		if (hlo_ints_find(reduced, d) >= 0 && (d < axis.dim || (d == axis.dim && !axis.inserted)))
			axis.dim++;
	return axis;
}

/* The first dimension from `d` on whose size is not 1; or the rank. */
static int64_t
next_wide(const HloShape *shape, int64_t d)
{
	while (d < (int64_t)shape->rank && shape->dims[d] == 1)
		d++;
	return d;
}

/* False unless the reshape only adds and drops dimensions of size 1. The others then pair off, and the join
 * dimension is one of a pair or lies in the gap before one. */
static bool
axis_before_reshape(const HloInstr *reshape, JoinAxis axis, JoinAxis *before)
{
	const HloShape *to = reshape->shape, *from = reshape->operands[0]->shape;
	for (int64_t to_gap = 0, from_gap = 0;;) {
		int64_t t = next_wide(to, to_gap), f = next_wide(from, from_gap);
		if (axis.dim == t && !axis.inserted) {
			*before = (JoinAxis){ f, false };
		} else if (axis.dim >= to_gap && axis.dim <= t) {
			int64_t same_place = from_gap + axis.dim - to_gap;
			*before = from_gap < f ? (JoinAxis){ MIN(same_place, f - 1), false }
			                       : (JoinAxis){ f, true };
		}
		if (t == (int64_t)to->rank || f == (int64_t)from->rank)
			return t == (int64_t)to->rank && f == (int64_t)from->rank;
		if (to->dims[t] != from->dims[f])
			return false;
		to_gap = t + 1;
		from_gap = f + 1;
	}
}

static bool
require_plain_reshapes(ConcatSearch *search, ConcatGroup *group)
{
	/* A piece of size 1 does not show which dimension is joined, so a wider piece decides. */
	for (size_t i = 0; i < group->count; i++) {
		const HloInstr *member = group->members[i];
		JoinAxis before = { 0 };
		if (!axis_before_reshape(member, group->axis, &before))
			return search_refuse(
			    search, "the reshape %%%s does more than add or drop dimensions of size 1",
			    member->name);
		if (i == 0 || (!group->axis.inserted && member->shape->dims[group->axis.dim] != 1))
			group->operand_axis = before;
	}
	return true;
}

bool
search_require_one_operand(ConcatSearch *search, const ConcatGroup *group, size_t index, const char *role)
{
	g_autofree HloInstr **inputs = concat_group_inputs(group, index);
	return concat_all_one_value(inputs, group->count) ||
	       search_refuse(search, "%s %s differ", role, search_names(search, inputs, group->count));
}

static bool
settle_broadcasts(ConcatSearch *search, ConcatGroup *group)
{
	g_autofree HloInstr **inputs = concat_group_inputs(group, 0);
	group->operand_axis = axis_before_broadcast(group->members[0], group->axis);
	if (!group->operand_axis.inserted)
		return true;
	group->spreads_one_value = concat_all_one_value(inputs, group->count);
	if (group->spreads_one_value)
		return search_ban(search, inputs[0], "broadcast to all pieces");
	return search_require_joinable(search, group->members, group->count,
	                               (JoinAxis){ group->axis.dim, true });
}

bool
search_classify(ConcatSearch *search, ConcatGroup *group)
{
	const HloInstr *first = group->members[0];
	group->operand_axis = group->axis;
	if (!require_alike(search, group))
		return false;
	if (first->op == HLO_GET_TUPLE_ELEMENT) {
		group->kind = GROUP_STATE;
		return require_state(search, group);
	}
	if (first->op == HLO_SLICE) {
		group->kind = GROUP_SLICES;
		return require_tiling(search, group);
	}
	if (first->op == HLO_BROADCAST) {
		group->kind = GROUP_BROADCAST;
		return settle_broadcasts(search, group);
	}
	if (first->op == HLO_RESHAPE) {
		group->kind = GROUP_RESHAPE;
		return require_plain_reshapes(search, group);
	}
	if (effects_of_instr(rewrite_effects(search->rw), first))
		return search_refuse(search, "%s have side effects", group->names);
	if (first->op == HLO_REDUCE && first->n_operands == 2) {
		group->kind = GROUP_REDUCE;
		group->operand_axis = axis_before_reduce(first, group->axis);
		return search_require_one_operand(search, group, 1, "the initial values");
	}
	group->kind = GROUP_ELEMENTWISE;
	return works_piecewise(first) ||
	       search_refuse(search,
	                     "each piece has a %s of its own (%s), which cannot be done on the joined array",
	                     hlo_instr_opcode_name(first), group->names);
}

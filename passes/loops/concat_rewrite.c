/* The joined work is built beside the piecewise work, which goes on until the last step drops it:
 * 1. The state gains an element for each group of state, kept up by a join in the body.
 * 2. Each group is done once on the whole, and outside readers of its members take slices.
 * 3. The candidates read the joined values.
 * 4. The new state elements take the joined results, and the pieces go. */
#include "passes/loops/concat_groups.h"

#include "ir/text/read.h"

typedef struct {
	Rewrite *rw;
	ConcatPlan *plan;
	HloComputation *body;
	GPtrArray *carried; /* the groups of state, in the order of their new elements */
	size_t n_old;       /* state elements before those */
	GHashTable *inside; /* users, other than members, that need no slices */
	bool *is_carried;   /* by old state element */
} ConcatMotion;

/* What is made for an instruction keeps its source line. */
static HloInstr *
add_for(const HloInstr *model, HloInstr *before, HloNewInstr what)
{
	HloInstr *instr = hlo_add(what.operands[0]->computation, before, &what);
	hlo_set_attr(instr, HLO_ATTR_METADATA, hlo_instr_attr(model, HLO_ATTR_METADATA));
	return instr;
}

static HloInstr *
reshaped(HloInstr *value, const HloShape *shape, HloInstr *before)
{
	if (hlo_shape_compatible(value->shape, shape))
		return value;
	return add_for(value, before,
	               (HloNewInstr){ .op = HLO_RESHAPE, .shape = shape, HLO_OPERANDS(value) });
}

static HloInstr *
join(HloInstr *const *pieces, size_t count, JoinAxis axis, HloInstr *before)
{
	g_autofree HloInstr **parts = g_new(HloInstr *, count);
	for (size_t i = 0; i < count; i++)
		parts[i] = reshaped(pieces[i], concat_joined_shape(&pieces[i], 1, axis), before);
	return add_for(pieces[0], before,
	               (HloNewInstr){ .op = HLO_CONCATENATE,
	                              .shape = concat_joined_shape(pieces, count, axis),
	                              .operands = parts,
	                              .n_operands = count,
	                              HLO_WITH_ATTRS(hlo_attr_of_ints(HLO_ATTR_DIMENSIONS,
	                                                              (HloInts){ &axis.dim, 1 })) });
}

static int64_t
extent_of(const ConcatGroup *group, size_t position)
{
	return group->axis.inserted ? 1 : group->members[position]->shape->dims[group->axis.dim];
}

/* The member at `position`, which starts at `offset`, cut out of the joined array. */
static HloInstr *
cut(const ConcatGroup *group, size_t position, int64_t offset, HloInstr *whole, HloInstr *before)
{
	HloInstr *member = group->members[position];
	int64_t ranges[3 * HLO_MAX_RANK];
	for (size_t d = 0; d < whole->shape->rank; d++) {
		bool joined = (int64_t)d == group->axis.dim;
		ranges[3 * d] = joined ? offset : 0;
		ranges[3 * d + 1] = joined ? offset + extent_of(group, position) : whole->shape->dims[d];
		ranges[3 * d + 2] = 1;
	}
	const HloAttr *slice = hlo_attr_of_ints(HLO_ATTR_SLICE, (HloInts){ ranges, 3 * whole->shape->rank });
	HloInstr *part = add_for(member, before,
	                         (HloNewInstr){ .op = HLO_SLICE,
	                                        .shape = concat_joined_shape(&member, 1, group->axis),
	                                        HLO_OPERANDS(whole),
	                                        HLO_WITH_ATTRS(slice),
	                                        .origin = member });
	return reshaped(part, member->shape, before);
}

/* Dimension numbers once another is inserted at `dim`; with that one added at `place`, unless it is negative.
 */
static const HloAttr *
dimensions_around(HloInts dims, int64_t dim, int64_t place)
{
	int64_t moved[HLO_MAX_RANK + 1];
	size_t count = 0;
	for (size_t i = 0; i <= dims.n; i++) {
		if ((int64_t)i == place)
			moved[count++] = dim;
		if (i < dims.n)
			moved[count++] = dims.at[i] + (dims.at[i] >= dim);
	}
	return hlo_attr_of_ints(HLO_ATTR_DIMENSIONS, (HloInts){ moved, count });
}

static HloInts
all_dimensions(size_t rank)
{
	int64_t dims[HLO_MAX_RANK];
	for (size_t d = 0; d < rank; d++)
		dims[d] = (int64_t)d;
	return hlo_intern_ints((HloInts){ dims, rank });
}

/* The sliced array may be a concatenate that has been replaced since, so it is read from a slice. */
static HloInstr *
whole_of(const ConcatGroup *group)
{
	return group->kind == GROUP_SLICES ? group->members[0]->operands[0] : group->joined;
}

/* `pieces` joined along `axis`: their group's array, or else their one value repeated. */
static HloInstr *
joined_value(const ConcatMotion *motion, HloInstr *const *pieces, size_t count, JoinAxis axis,
             HloInstr *before)
{
	const ConcatGroup *group = g_hash_table_lookup(motion->plan->group_of, pieces[0]);
	HloInstr *value = group ? whole_of(group) : NULL;
	if (!value)
		value = add_for(
		    pieces[0], before,
		    (HloNewInstr){ .op = HLO_BROADCAST,
		                   .shape = concat_joined_shape(pieces, count, (JoinAxis){ axis.dim, true }),
		                   HLO_OPERANDS(pieces[0]),
		                   HLO_WITH_ATTRS(dimensions_around(all_dimensions(pieces[0]->shape->rank),
		                                                    axis.dim, -1)) });
	return reshaped(value, concat_joined_shape(pieces, count, axis), before);
}

static HloInstr *
joined_input(const ConcatMotion *motion, const ConcatGroup *group, size_t index, HloInstr *before)
{
	g_autofree HloInstr **inputs = concat_group_inputs(group, index);
	return joined_value(motion, inputs, group->count, group->operand_axis, before);
}

/* Step 1 */

/* The join of a group's old elements in the tuple that makes the state. */
static HloInstr *
join_elements(const ConcatGroup *group, HloInstr *tuple)
{
	g_autofree HloInstr **pieces = g_new(HloInstr *, group->count);
	for (size_t at = 0; at < group->count; at++)
		pieces[at] = tuple->operands[element_index(group->members[at])];
	return join(pieces, group->count, group->axis, tuple);
}

static void
join_before_loop(const ConcatMotion *motion, HloInstr *loop)
{
	const HloAttr *replicated = hlo_read_attr(HLO_ATTR_SHARDING, "{replicated}", NULL);
	g_autoptr(GPtrArray) initials = g_ptr_array_new();
	for (size_t i = 0; i < motion->carried->len; i++) {
		const ConcatGroup *group = motion->carried->pdata[i];
		const HloAttr *sharding = hlo_instr_attr(group->members[0], HLO_ATTR_SHARDING);
		HloInstr *initial = join_elements(group, loop->operands[0]);
		if (state_is_sharded(loop))
			hlo_set_attr(initial, HLO_ATTR_SHARDING, sharding ? sharding : replicated);
		g_ptr_array_add(initials, initial);
	}
	state_append(loop, (HloInstr **)initials->pdata, initials->len);
}

static void
split_after_loop(const ConcatMotion *motion, HloInstr *loop)
{
	g_autoptr(GPtrArray) accesses = hlo_instr_users(loop);
	g_autofree HloInstr **pieces = g_new0(HloInstr *, motion->n_old);
	HloInstr *after = loop->next;
	for (size_t i = 0; i < motion->carried->len; i++) {
		const ConcatGroup *group = motion->carried->pdata[i];
		HloInstr *whole = add_element_access(loop, motion->n_old + i, after);
		int64_t offset = 0;
		for (size_t at = 0; at < group->count; offset += extent_of(group, at++))
			pieces[element_index(group->members[at])] = cut(group, at, offset, whole, after);
	}
	for (size_t i = 0; i < accesses->len; i++)
		if (pieces[element_index(accesses->pdata[i])])
			rewrite_replace(motion->rw, accesses->pdata[i],
			                pieces[element_index(accesses->pdata[i])]);
}

static void
carry(const ConcatMotion *motion)
{
	HloInstr *loop = motion->plan->loop, *root = motion->body->root;
	rewrite_begin(motion->rw, "carry-joined", loop);
	state_unpack(loop);
	join_before_loop(motion, loop);
	split_after_loop(motion, loop);

	const HloInstr *last = root->prev;
	for (size_t i = 0; i < motion->carried->len; i++) {
		ConcatGroup *group = motion->carried->pdata[i];
		group->joined = root->operands[motion->n_old + i];
		hlo_set_operand(root, motion->n_old + i, join_elements(group, root));
	}
	for (HloInstr *helper = last->next; helper != root; helper = helper->next)
		g_hash_table_add(motion->inside, helper);
	rewrite_done(motion->rw,
	             "it also carries %u joined array%s, joined before it and sliced apart after it",
	             motion->carried->len, motion->carried->len == 1 ? "" : "s");
}

/* Step 2 */

static HloInstr *
join_broadcasts(const ConcatMotion *motion, const ConcatGroup *group, HloNewInstr what)
{
	HloInstr *first = group->members[0];
	HloInts dims = hlo_instr_ints(first, HLO_ATTR_DIMENSIONS);
	const HloShape *wanted = what.shape;
	const HloAttr *moved = NULL;
	HloInstr *input = first->operands[0];
	if (!group->spreads_one_value)
		input = joined_input(motion, group, 0, first);
	if (group->operand_axis.inserted && !group->spreads_one_value) {
		what.shape =
		    concat_joined_shape(group->members, group->count, (JoinAxis){ group->axis.dim, true });
		moved = dimensions_around(dims, group->axis.dim, group->operand_axis.dim);
	} else if (group->axis.inserted) {
		moved = dimensions_around(dims, group->axis.dim, -1);
	}
	what.operands = &input;
	HloInstr *broadcast = hlo_add(motion->body, first, &what);
	if (moved)
		hlo_set_attr(broadcast, HLO_ATTR_DIMENSIONS, moved);
	/* A tiled sharding fits the merged shape alone. */
	if (what.shape != wanted)
		hlo_set_attr(broadcast, HLO_ATTR_SHARDING, NULL);
	return reshaped(broadcast, wanted, first);
}

static HloInstr *
join_operation(const ConcatMotion *motion, const ConcatGroup *group)
{
	HloInstr *first = group->members[0];
	HloNewInstr what = hlo_instr_like(first);
	what.shape = concat_joined_shape(group->members, group->count, group->axis);
	if (group->kind == GROUP_BROADCAST)
		return join_broadcasts(motion, group, what);
	if (group->kind == GROUP_RESHAPE)
		return reshaped(joined_input(motion, group, 0, first), what.shape, first);

	g_autofree HloInstr **inputs = g_new(HloInstr *, first->n_operands);
	for (size_t i = 0; i < first->n_operands; i++) {
		bool kept = group->kind == GROUP_REDUCE ? i == 1 : concat_stays_scalar(first, i);
		inputs[i] = kept ? first->operands[i] : joined_input(motion, group, i, first);
	}
	what.operands = inputs;
	HloInstr *joined = hlo_add(motion->body, first, &what);
	hlo_set_attr(joined, HLO_ATTR_ORIGIN, NULL);
	if (group->axis.inserted && group->kind == GROUP_REDUCE)
		hlo_set_attr(joined, HLO_ATTR_DIMENSIONS,
		             dimensions_around(hlo_instr_ints(first, HLO_ATTR_DIMENSIONS),
		                               group->operand_axis.dim, -1));
	if (joined->op == HLO_MAP)
		hlo_set_attr(joined, HLO_ATTR_DIMENSIONS,
		             hlo_attr_of_ints(HLO_ATTR_DIMENSIONS, all_dimensions(what.shape->rank)));
	return joined;
}

static bool
is_inside(const ConcatMotion *motion, HloUse use)
{
	if (use.user == motion->body->root)
		return use.index >= motion->n_old || motion->is_carried[use.index];
	if (g_hash_table_contains(motion->plan->group_of, use.user))
		return use.user->op != HLO_REDUCE || use.index == 0;
	return g_hash_table_contains(motion->inside, use.user);
}

/* Gives the number of members that something outside the groups reads. */
static size_t
slice_for_outsiders(const ConcatMotion *motion, const ConcatGroup *group)
{
	size_t n_sliced = 0;
	int64_t offset = 0;
	for (size_t at = 0; at < group->count; offset += extent_of(group, at++)) {
		HloInstr *member = group->members[at], *part = NULL;
		for (size_t i = member->n_uses; i-- > 0;) {
			HloUse use = member->uses[i];
			if (is_inside(motion, use))
				continue;
			part = part ? part : cut(group, at, offset, group->joined, member);
			hlo_set_operand(use.user, use.index, part);
		}
		n_sliced += part != NULL;
	}
	return n_sliced;
}

static void
join_group(const ConcatMotion *motion, ConcatGroup *group)
{
	if (group->kind == GROUP_SLICES)
		return;
	if (group->kind != GROUP_STATE)
		group->joined = join_operation(motion, group);
	size_t n_sliced = slice_for_outsiders(motion, group);
	rewrite_begin(motion->rw, "join-group", group->members[0]);
	rewrite_because(motion->rw, group->step);
	rewrite_done(motion->rw, "%%%s holds %s at once%s", group->joined->name, group->names,
	             n_sliced ? "; their other readers take slices of it" : "");
}

/* Steps 3 and 4 */

static void
bypass_join(const ConcatMotion *motion, HloInstr *candidate)
{
	JoinAxis axis = { hlo_instr_ints(candidate, HLO_ATTR_DIMENSIONS).at[0], false };
	HloInstr *joined = joined_value(motion, candidate->operands, candidate->n_operands, axis, candidate);
	rewrite_begin(motion->rw, "drop-join", candidate);
	rewrite_replace(motion->rw, candidate, joined);
	rewrite_done(motion->rw, "%%%s holds its pieces already joined", joined->name);
}

static void
drop_pieces(const ConcatMotion *motion)
{
	HloInstr *root = motion->body->root;
	g_autoptr(GPtrArray) dropped = g_ptr_array_new();
	for (size_t i = 0; i < motion->carried->len; i++) {
		const ConcatGroup *group = motion->carried->pdata[i];
		g_ptr_array_add(dropped, root->operands[motion->n_old + i]);
		hlo_set_operand(root, motion->n_old + i, joined_input(motion, group, 0, root));
		for (size_t at = 0; at < group->count; at++)
			hlo_set_operand(root, element_index(group->members[at]), group->members[at]);
	}
	for (size_t i = 0; i < dropped->len; i++)
		remove_unused(motion->rw, dropped->pdata[i]);
	for (size_t i = 0; i < motion->plan->groups->len; i++) {
		const ConcatGroup *group = motion->plan->groups->pdata[i];
		for (size_t at = 0; at < group->count; at++)
			remove_unused(motion->rw, group->members[at]);
	}
	rewrite_begin(motion->rw, "drop-pieces", motion->plan->loop);
	rewrite_done(motion->rw, "the joined arrays now do all the work, so nothing needs the pieces");
}

static int
compare_groups(const void *a, const void *b)
{
	return hlo_instr_compare_order((*(ConcatGroup *const *)a)->members,
	                               (*(ConcatGroup *const *)b)->members);
}

void
concat_rewrite(Rewrite *rw, ConcatPlan *plan)
{
	HloComputation *body = plan->loop->called[HLO_WHILE_BODY];
	g_autoptr(GPtrArray) carried = g_ptr_array_new();
	g_autoptr(GHashTable) inside = g_hash_table_new(NULL, NULL);
	g_autofree bool *is_carried = g_new0(bool, body->root->n_operands + 1);
	ConcatMotion motion = { rw, plan, body, carried, body->root->n_operands, inside, is_carried };

	/* A group's operands come before it, as its first member's do. */
	g_ptr_array_sort(plan->groups, compare_groups);
	for (size_t i = 0; i < plan->groups->len; i++) {
		ConcatGroup *group = plan->groups->pdata[i];
		if (group->kind != GROUP_STATE)
			continue;
		g_ptr_array_add(carried, group);
		for (size_t at = 0; at < group->count; at++)
			is_carried[element_index(group->members[at])] = true;
	}
	for (size_t i = 0; i < plan->joins->len; i++)
		g_hash_table_add(inside, plan->joins->pdata[i]);

	if (carried->len)
		carry(&motion);
	for (size_t i = 0; i < plan->groups->len; i++)
		join_group(&motion, plan->groups->pdata[i]);
	for (size_t i = 0; i < plan->joins->len; i++)
		bypass_join(&motion, plan->joins->pdata[i]);
	drop_pieces(&motion);
}

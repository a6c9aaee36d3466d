/* Grows groups from a join's operands toward their own operands, until each ends or one cannot be joined. */
#include "passes/loops/concat_groups.h"

#include "passes/analysis/equivalence.h"
#include "passes/loops/concat_marks.h"
#include "passes/loops/state.h"

enum { NAMES_SHOWN = 4 };

typedef struct {
	Rewrite *rw;
	ConcatPlan *plan;
	Equivalence *equivalence;
	Effects *effects;
	bool *condition_reads; /* by state element */
	GHashTable *banned;    /* shared operands and sliced arrays, which no group may hold */

	/* For the candidate in hand. */
	GPtrArray *new_bans;
	StepNumber step; /* of the group whose operands are looked at */
	char *failure;
} Search;

void
concat_plan_free(ConcatPlan *plan)
{
	g_ptr_array_unref(plan->groups);
	g_ptr_array_unref(plan->joins);
	g_hash_table_unref(plan->group_of);
	hlo_arena_clear(&plan->arena);
	g_free(plan);
}

char *
concat_names(HloInstr *const *pieces, size_t count)
{
	GString *text = g_string_new(NULL);
	size_t shown = count > NAMES_SHOWN ? NAMES_SHOWN - 1 : count;
	for (size_t i = 0; i < shown; i++) {
		const char *separator = i + 1 == count ? " and " : ", ";
		g_string_append_printf(text, "%s%%%s", i ? separator : "", pieces[i]->name);
	}
	if (shown < count)
		g_string_append_printf(text, " and %zu more", count - shown);
	return g_string_free(text, FALSE);
}

const HloShape *
concat_joined_shape(HloInstr *const *pieces, size_t count, JoinAxis axis)
{
	const HloShape *piece = pieces[0]->shape;
	int64_t dims[HLO_MAX_RANK + 1];
	for (size_t d = 0; d < piece->rank; d++)
		dims[d + (axis.inserted && (int64_t)d >= axis.dim)] = piece->dims[d];
	dims[axis.dim] = 0;
	for (size_t i = 0; i < count; i++)
		if (__builtin_add_overflow(dims[axis.dim],
		                           axis.inserted ? 1 : pieces[i]->shape->dims[axis.dim],
		                           &dims[axis.dim]))
			return NULL;
	const HloLayout *layout = piece->has_layout ? piece->layout : NULL;
	if (axis.inserted)
		layout = piece->has_layout && piece->rank < HLO_MAX_RANK
		             ? hlo_layout_row_major(piece->rank + 1)
		             : NULL;
	return hlo_shape_array_full(piece->type, (HloInts){ dims, piece->rank + axis.inserted }, 0, layout);
}

HloInstr **
concat_group_inputs(const Group *group, size_t index)
{
	HloInstr **inputs = g_new(HloInstr *, group->count);
	for (size_t i = 0; i < group->count; i++) {
		const HloInstr *member = group->members[i];
		if (group->kind == GROUP_STATE)
			inputs[i] = member->computation->root->operands[element_index(member)];
		else
			inputs[i] = member->operands[index];
	}
	return inputs;
}

bool
concat_stays_scalar(const HloInstr *member, size_t index)
{
	return member->operands[index]->shape->rank < member->shape->rank;
}

static bool refuse(Search *search, const char *why, ...) G_GNUC_PRINTF(2, 3);

static bool
refuse(Search *search, const char *why, ...)
{
	va_list args;
	va_start(args, why);
	search->failure = g_strdup_vprintf(why, args);
	va_end(args);
	return false;
}

static bool
same_value(const HloInstr *a, const HloInstr *b)
{
	return a == b ||
	       (a->op == HLO_CONSTANT && b->op == HLO_CONSTANT && hlo_literal_equal(a->literal, b->literal));
}

static bool
all_one_value(HloInstr *const *pieces, size_t count)
{
	for (size_t i = 1; i < count; i++)
		if (!same_value(pieces[0], pieces[i]))
			return false;
	return true;
}

static bool
ban(Search *search, HloInstr *value, const char *role)
{
	if (g_hash_table_contains(search->plan->group_of, value))
		return refuse(search, "%%%s is %s, and also a member of a group", value->name, role);
	if (g_hash_table_add(search->banned, value))
		g_ptr_array_add(search->new_bans, value);
	return true;
}

/* They may differ only along a join dimension that exists. */
static bool
require_joinable_shapes(Search *search, HloInstr *const *pieces, size_t count, JoinAxis axis)
{
	const HloShape *first = pieces[0]->shape;
	for (size_t i = 0; i < count; i++) {
		const HloShape *shape = pieces[i]->shape;
		if (!hlo_shape_is_array(shape) || shape->dynamic)
			return refuse(search, "%%%s is %s, not an array of fixed size", pieces[i]->name,
			              hlo_shape_text(shape));
		bool fits = shape->type == first->type && shape->rank == first->rank;
		for (size_t d = 0; fits && d < shape->rank; d++)
			fits = shape->dims[d] == first->dims[d] || (!axis.inserted && (int64_t)d == axis.dim);
		if (!fits)
			return refuse(search, "%%%s is %s and %%%s is %s", pieces[0]->name,
			              first->plain->text, pieces[i]->name, shape->plain->text);
	}
	return concat_joined_shape(pieces, count, axis) ||
	       refuse(search, "%%%s would be too large when joined", pieces[0]->name);
}

static bool
require_same_group(Search *search, const Group *group, HloInstr *const *pieces, size_t count, JoinAxis axis)
{
	bool same_members =
	    group->count == count && memcmp(group->members, pieces, count * sizeof(HloInstr *)) == 0;
	if (same_members && group->axis.dim == axis.dim)
		return true;
	g_autofree char *wanted = concat_names(pieces, count),
	                *held = concat_names(group->members, group->count);
	if (same_members)
		return refuse(search,
		              "%s would be joined along both dimension %" PRId64 " and dimension %" PRId64,
		              held, group->axis.dim, axis.dim);
	return refuse(
	    search, "%s would form a group, but %s already do, and an instruction has one place in one group",
	    wanted, held);
}

static bool
require_free(Search *search, HloInstr *const *pieces, size_t count)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	for (size_t i = 0; i < count; i++) {
		const char *anchor = why_anchored(pieces[i]);
		if (anchor)
			return refuse(search, "%%%s must stay: %s", pieces[i]->name, anchor);
		if (g_hash_table_contains(search->banned, pieces[i]))
			return refuse(search, "%%%s would be a piece, but elsewhere all pieces share it",
			              pieces[i]->name);
		if (!g_hash_table_add(seen, pieces[i]))
			return refuse(search, "%%%s would stand twice in one group", pieces[i]->name);
	}
	return true;
}

static bool
require_alike(Search *search, const Group *group)
{
	const HloInstr *first = group->members[0];
	const HloSharding *sharding = hlo_instr_sharding(first);
	if (sharding && sharding->kind == HLO_SHARDING_TILED && group->axis.inserted)
		return refuse(search, "%%%s has a tiled sharding, which does not cover a new dimension",
		              first->name);
	for (size_t i = 1; i < group->count; i++) {
		const HloInstr *other = group->members[i];
		if (other->op != first->op)
			return refuse(search, "%%%s (%s) and %%%s (%s) are not alike", first->name,
			              hlo_instr_opcode_name(first), other->name,
			              hlo_instr_opcode_name(other));
		if (!hlo_sharding_equal(sharding, hlo_instr_sharding(other)))
			return refuse(search, "%%%s and %%%s have different shardings", first->name,
			              other->name);
		if (first->op == HLO_GET_TUPLE_ELEMENT || first->op == HLO_SLICE)
			continue;
		if (first->op == HLO_CONSTANT)
			return refuse(search, "the constants %%%s and %%%s differ", first->name, other->name);
		if (first->n_operands != other->n_operands || !hlo_instr_same_operation(first, other) ||
		    !equivalence_of_callees(search->equivalence, first, other))
			return refuse(search, "%%%s and %%%s differ in their attributes or in what they call",
			              first->name, other->name);
	}
	return true;
}

static bool
require_state(Search *search, const Group *group)
{
	for (size_t i = 0; i < group->count; i++) {
		const HloInstr *member = group->members[i];
		size_t index = element_index(member);
		if (!reads_state(member))
			return refuse(search, "%%%s is an element of %%%s, not of the loop's state",
			              member->name, member->operands[0]->name);
		if (search->condition_reads[index])
			return refuse(search, "the condition reads element %zu of the state, which is %%%s",
			              index, member->name);
	}
	return true;
}

static bool
require_tiling(Search *search, const Group *group)
{
	HloInstr *whole = group->members[0]->operands[0];
	g_autofree char *names = concat_names(group->members, group->count);
	if (group->axis.inserted)
		return refuse(search, "the slices %s would be stacked along a dimension that %%%s lacks",
		              names, whole->name);
	int64_t covered = 0;
	bool tiles = !whole->shape->dynamic;
	for (size_t i = 0; tiles && i < group->count; i++) {
		const int64_t *range = hlo_instr_ints(group->members[i], HLO_ATTR_SLICE).at;
		if (group->members[i]->operands[0] != whole)
			return refuse(search, "%s are slices of different arrays", names);
		for (int64_t d = 0; d < (int64_t)whole->shape->rank; d++, range += 3) {
			bool joined = d == group->axis.dim;
			tiles = tiles && range[0] == (joined ? covered : 0) && range[2] == 1 &&
			        (joined || range[1] == whole->shape->dims[d]);
			covered = joined ? range[1] : covered;
		}
	}
	if (!tiles || covered != whole->shape->dims[group->axis.dim])
		return refuse(search, "the slices %s do not cover %%%s in order along dimension %" PRId64,
		              names, whole->name, group->axis.dim);
	return ban(search, whole, "sliced into the pieces");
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
require_plain_reshapes(Search *search, Group *group)
{
	/* A piece of size 1 cannot show which dimension is joined, so a wider one has the last word. */
	for (size_t i = 0; i < group->count; i++) {
		const HloInstr *member = group->members[i];
		JoinAxis before = { 0 };
		if (!axis_before_reshape(member, group->axis, &before))
			return refuse(search,
			              "the reshape %%%s does more than add or drop dimensions of size 1",
			              member->name);
		if (i == 0 || (!group->axis.inserted && member->shape->dims[group->axis.dim] != 1))
			group->operand_axis = before;
	}
	return true;
}

static bool
require_one_operand(Search *search, const Group *group, size_t index, const char *role)
{
	g_autofree HloInstr **inputs = concat_group_inputs(group, index);
	g_autofree char *names = concat_names(inputs, group->count);
	return all_one_value(inputs, group->count) || refuse(search, "%s %s differ", role, names);
}

static bool
settle_broadcasts(Search *search, Group *group)
{
	g_autofree HloInstr **inputs = concat_group_inputs(group, 0);
	group->operand_axis = axis_before_broadcast(group->members[0], group->axis);
	if (!group->operand_axis.inserted)
		return true;
	group->spreads_one_value = all_one_value(inputs, group->count);
	if (group->spreads_one_value)
		return ban(search, inputs[0], "broadcast to all pieces");
	return require_joinable_shapes(search, group->members, group->count,
	                               (JoinAxis){ group->axis.dim, true });
}

/* Finds the group's kind, and the axis along which its operands are joined. */
static bool
classify(Search *search, Group *group)
{
	const HloInstr *first = group->members[0];
	group->operand_axis = group->axis;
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
	g_autofree char *names = concat_names(group->members, group->count);
	if (effects_of_instr(search->effects, first))
		return refuse(search, "%s have side effects", names);
	if (first->op == HLO_REDUCE && first->n_operands == 2) {
		group->kind = GROUP_REDUCE;
		group->operand_axis = axis_before_reduce(first, group->axis);
		return require_one_operand(search, group, 1, "the initial values");
	}
	group->kind = GROUP_ELEMENTWISE;
	return works_piecewise(first) ||
	       refuse(search, "each piece has a %s of its own (%s), which cannot be done on the joined array",
	              hlo_instr_opcode_name(first), names);
}

static void
tell_group(const Search *search, const Group *group)
{
	g_autofree char *names = concat_names(group->members, group->count);
	const char *what =
	    group->kind == GROUP_STATE ? "loop state" : hlo_instr_opcode_name(group->members[0]);
	rewrite_begin(search->rw, "group", group->members[0]);
	rewrite_because(search->rw, search->step);
	rewrite_done(search->rw, "%s (%s) join along %sdimension %" PRId64, names, what,
	             group->axis.inserted ? "a new " : "", group->axis.dim);
}

/* The pieces are to be joined: as a new group, a known one, or one value repeated. */
static bool
want(Search *search, HloInstr *const *pieces, size_t count, JoinAxis axis)
{
	ConcatPlan *plan = search->plan;
	if (!require_joinable_shapes(search, pieces, count, axis))
		return false;
	if (count > 1 && all_one_value(pieces, count))
		return ban(search, pieces[0], "shared by all pieces");
	for (size_t i = 0; i < count; i++) {
		const Group *known = g_hash_table_lookup(plan->group_of, pieces[i]);
		if (known)
			return require_same_group(search, known, pieces, count, axis);
	}

	Group *group = hlo_arena_new(&plan->arena, Group, 1);
	group->members = hlo_arena_copy(&plan->arena, pieces, count * sizeof(HloInstr *));
	group->count = count;
	group->axis = axis;
	if (!require_free(search, pieces, count) || !require_alike(search, group) || !classify(search, group))
		return false;
	g_ptr_array_add(plan->groups, group);
	for (size_t i = 0; i < count; i++)
		g_hash_table_insert(plan->group_of, pieces[i], group);
	if (search->rw) {
		tell_group(search, group);
		group->step = rewrite_trace(search->rw)->n_steps;
		concat_mark_formed(rewrite_trace(search->rw), group);
	}
	return true;
}

static bool
want_inputs(Search *search, const Group *group)
{
	const HloInstr *first = group->members[0];
	if (group->kind == GROUP_SLICES || group->spreads_one_value)
		return true;
	search->step = group->step;
	for (size_t index = 0; index < (group->kind == GROUP_ELEMENTWISE ? first->n_operands : 1); index++) {
		g_autofree HloInstr **inputs = concat_group_inputs(group, index);
		bool ok;
		if (group->kind == GROUP_ELEMENTWISE && concat_stays_scalar(first, index))
			ok = require_one_operand(search, group, index, "the scalars") &&
			     ban(search, inputs[0], "shared by all pieces");
		else
			ok = want(search, inputs, group->count, group->operand_axis);
		if (!ok)
			return false;
	}
	return true;
}

static bool
grow(Search *search, const HloInstr *join)
{
	GPtrArray *groups = search->plan->groups;
	const char *anchor = why_anchored(join);
	if (anchor)
		return refuse(search, "%s", anchor);
	if (join->n_operands > 1 && all_one_value(join->operands, join->n_operands))
		return refuse(search, "it only repeats %%%s", join->operands[0]->name);
	size_t next = groups->len;
	JoinAxis axis = { hlo_instr_ints(join, HLO_ATTR_DIMENSIONS).at[0], false };
	bool ok = want(search, join->operands, join->n_operands, axis);
	while (ok && next < groups->len)
		ok = want_inputs(search, groups->pdata[next++]);
	return ok;
}

static void
forget_candidate(Search *search, guint n_groups)
{
	ConcatPlan *plan = search->plan;
	while (plan->groups->len > n_groups) {
		const Group *group = g_ptr_array_steal_index(plan->groups, plan->groups->len - 1);
		for (size_t i = 0; i < group->count; i++)
			g_hash_table_remove(plan->group_of, group->members[i]);
		if (search->rw)
			concat_mark_dropped(rewrite_trace(search->rw), group);
	}
	for (size_t i = 0; i < search->new_bans->len; i++)
		g_hash_table_remove(search->banned, search->new_bans->pdata[i]);
}

static void
try_candidate(Search *search, HloInstr *join)
{
	Rewrite *rw = search->rw;
	guint n_groups = search->plan->groups->len;
	g_ptr_array_set_size(search->new_bans, 0);
	if (rw) {
		rewrite_begin(rw, "candidate", join);
		rewrite_done(rw, "it joins %" PRIu32 " pieces on each iteration of %%%s", join->n_operands,
		             search->plan->loop->name);
		search->step = rewrite_trace(rw)->n_steps;
	}
	if (grow(search, join)) {
		g_ptr_array_add(search->plan->joins, join);
		return;
	}
	if (rw) {
		rewrite_begin(rw, "stays", join);
		rewrite_because(rw, search->step);
		rewrite_done(rw, "%s", search->failure);
		rewrite_decline(rw, "%s", search->failure);
	}
	forget_candidate(search, n_groups);
	g_clear_pointer(&search->failure, g_free);
}

static bool *
elements_read_by(const HloComputation *condition)
{
	const HloInstr *state = condition->parameters[0];
	bool *read = g_new0(bool, state->shape->n_elements + 1);
	for (size_t i = 0; i < state->n_uses; i++) {
		const HloInstr *user = state->uses[i].user;
		if (user->op != HLO_GET_TUPLE_ELEMENT)
			return memset(read, true, state->shape->n_elements);
		read[element_index(user)] = true;
	}
	return read;
}

ConcatPlan *
concat_plan(Rewrite *rw, HloInstr *loop, size_t min_operands)
{
	ConcatPlan *plan = g_new0(ConcatPlan, 1);
	plan->loop = loop;
	plan->groups = g_ptr_array_new();
	plan->joins = g_ptr_array_new();
	plan->group_of = g_hash_table_new(NULL, NULL);

	g_autoptr(Equivalence) equivalence = equivalence_new();
	g_autoptr(Effects) effects = effects_new();
	g_autofree bool *condition_reads = elements_read_by(loop->called[HLO_WHILE_CONDITION]);
	g_autoptr(GHashTable) banned = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) new_bans = g_ptr_array_new();
	Search search = { rw, plan, equivalence, effects, condition_reads, banned, new_bans, 0, NULL };
	HLO_EACH_INSTR (instr, loop->called[HLO_WHILE_BODY])
		if (instr->op == HLO_CONCATENATE && instr->n_operands >= min_operands)
			try_candidate(&search, instr);
	return plan;
}

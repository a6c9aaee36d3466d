/* Grows groups from a join's operands toward their own operands, until each ends or one cannot be joined. */
#include "passes/loops/concat_groups.h"

#include "passes/loops/concat_search.h"

enum { NAMES_SHOWN = 4 };

void
concat_plan_free(ConcatPlan *plan)
{
	g_ptr_array_unref(plan->groups);
	g_ptr_array_unref(plan->joins);
	g_hash_table_unref(plan->group_of);
	g_free(plan);
}

const char *
search_names(const ConcatSearch *search, HloInstr *const *pieces, size_t count)
{
	g_autoptr(GString) text = g_string_new(NULL);
	size_t shown = count > NAMES_SHOWN ? NAMES_SHOWN - 1 : count;
	for (size_t i = 0; i < shown; i++) {
		const char *separator = i + 1 == count ? " and " : ", ";
		g_string_append_printf(text, "%s%%%s", i ? separator : "", pieces[i]->name);
	}
	if (shown < count)
		g_string_append_printf(text, " and %zu more", count - shown);
	return hlo_arena_string(&rewrite_trace(search->rw)->arena, hlo_text(text->str));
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
concat_group_inputs(const ConcatGroup *group, size_t index)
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

static bool
require_same_group(ConcatSearch *search, const ConcatGroup *group, HloInstr *const *pieces, size_t count,
                   JoinAxis axis)
{
	bool same_members =
	    group->count == count && memcmp(group->members, pieces, count * sizeof(HloInstr *)) == 0;
	if (same_members && group->axis.dim == axis.dim)
		return true;
	if (same_members)
		return search_refuse(
		    search, "%s would be joined along both dimension %" PRId64 " and dimension %" PRId64,
		    group->names, group->axis.dim, axis.dim);
	return search_refuse(
	    search, "%s would form a group, but %s already do, and an instruction has one place in one group",
	    search_names(search, pieces, count), group->names);
}

static bool
require_free(ConcatSearch *search, HloInstr *const *pieces, size_t count)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	for (size_t i = 0; i < count; i++) {
		const char *must_stay = why_must_stay(pieces[i]);
		if (must_stay)
			return search_refuse(search, "%%%s must stay: %s", pieces[i]->name, must_stay);
		if (g_hash_table_contains(search->banned, pieces[i]))
			return search_refuse(search,
			                     "%%%s would be a piece, but elsewhere all pieces share it",
			                     pieces[i]->name);
		if (!g_hash_table_add(seen, pieces[i]))
			return search_refuse(search, "%%%s would stand twice in one group", pieces[i]->name);
	}
	return true;
}

static void
tell_group(const ConcatSearch *search, ConcatGroup *group)
{
	const char *what =
	    group->kind == GROUP_STATE ? "loop state" : hlo_instr_opcode_name(group->members[0]);
	rewrite_begin(search->rw, "group", group->members[0]);
	rewrite_because(search->rw, search->step);
	rewrite_done(search->rw, "%s (%s) join along %sdimension %" PRId64, group->names, what,
	             group->axis.inserted ? "a new " : "", group->axis.dim);
	group->step = rewrite_trace(search->rw)->n_steps;
	concat_mark_formed(rewrite_trace(search->rw), group);
}

/* The pieces are to be joined: as a new group, a known one, or one value repeated. */
static bool
want(ConcatSearch *search, HloInstr *const *pieces, size_t count, JoinAxis axis)
{
	ConcatPlan *plan = search->plan;
	HloArena *arena = &rewrite_trace(search->rw)->arena;
	if (!search_require_joinable(search, pieces, count, axis))
		return false;
	if (count > 1 && concat_all_one_value(pieces, count))
		return search_ban(search, pieces[0], "shared by all pieces");
	for (size_t i = 0; i < count; i++) {
		const ConcatGroup *known = g_hash_table_lookup(plan->group_of, pieces[i]);
		if (known)
			return require_same_group(search, known, pieces, count, axis);
	}

	ConcatGroup *group = hlo_arena_new(arena, ConcatGroup, 1);
	group->members = hlo_arena_copy(arena, pieces, count * sizeof(HloInstr *));
	group->count = count;
	group->names = search_names(search, pieces, count);
	group->axis = axis;
	if (!require_free(search, pieces, count) || !search_classify(search, group))
		return false;
	g_ptr_array_add(plan->groups, group);
	for (size_t i = 0; i < count; i++)
		g_hash_table_insert(plan->group_of, pieces[i], group);
	if (search->told)
		tell_group(search, group);
	return true;
}

static bool
want_inputs(ConcatSearch *search, const ConcatGroup *group)
{
	const HloInstr *first = group->members[0];
	if (group->kind == GROUP_SLICES || group->spreads_one_value)
		return true;
	search->step = group->step;
	for (size_t index = 0; index < (group->kind == GROUP_ELEMENTWISE ? first->n_operands : 1); index++) {
		g_autofree HloInstr **inputs = concat_group_inputs(group, index);
		bool ok;
		if (group->kind == GROUP_ELEMENTWISE && concat_stays_scalar(first, index))
			ok = search_require_one_operand(search, group, index, "the scalars") &&
			     search_ban(search, inputs[0], "shared by all pieces");
		else
			ok = want(search, inputs, group->count, group->operand_axis);
		if (!ok)
			return false;
	}
	return true;
}

static bool
grow(ConcatSearch *search, const HloInstr *join)
{
	GPtrArray *groups = search->plan->groups;
	const char *must_stay = why_must_stay(join);
	if (must_stay)
		return search_refuse(search, "%s", must_stay);
	if (join->n_operands > 1 && concat_all_one_value(join->operands, join->n_operands))
		return search_refuse(search, "it only repeats %%%s", join->operands[0]->name);
	size_t next = groups->len;
	JoinAxis axis = { hlo_instr_ints(join, HLO_ATTR_DIMENSIONS).at[0], false };
	bool ok = want(search, join->operands, join->n_operands, axis);
	while (ok && next < groups->len)
		ok = want_inputs(search, groups->pdata[next++]);
	return ok;
}

static void
forget_candidate(ConcatSearch *search, guint n_groups)
{
	ConcatPlan *plan = search->plan;
	while (plan->groups->len > n_groups) {
		ConcatGroup *group = g_ptr_array_steal_index(plan->groups, plan->groups->len - 1);
		for (size_t i = 0; i < group->count; i++)
			g_hash_table_remove(plan->group_of, group->members[i]);
		group->dropped = rewrite_trace(search->rw)->n_steps;
	}
	for (size_t i = 0; i < search->new_bans->len; i++)
		g_hash_table_remove(search->banned, search->new_bans->pdata[i]);
}

static void
try_candidate(ConcatSearch *search, HloInstr *join)
{
	Rewrite *rw = search->rw;
	guint n_groups = search->plan->groups->len;
	g_ptr_array_set_size(search->new_bans, 0);
	if (search->told) {
		rewrite_begin(rw, "candidate", join);
		rewrite_done(rw, "it joins %" PRIu32 " pieces on each iteration of %%%s", join->n_operands,
		             search->plan->loop->name);
		search->step = rewrite_trace(rw)->n_steps;
	}
	if (grow(search, join)) {
		g_ptr_array_add(search->plan->joins, join);
		return;
	}
	if (search->told) {
		rewrite_begin(rw, "stays", join);
		rewrite_because(rw, search->step);
		rewrite_done(rw, "%s", search->failure);
		rewrite_decline(rw, "%s", search->failure);
	}
	forget_candidate(search, n_groups);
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
concat_plan(Rewrite *rw, HloInstr *loop, size_t min_operands, bool told)
{
	ConcatPlan *plan = g_new0(ConcatPlan, 1);
	plan->loop = loop;
	plan->groups = g_ptr_array_new();
	plan->joins = g_ptr_array_new();
	plan->group_of = g_hash_table_new(NULL, NULL);

	g_autoptr(Equivalence) equivalence = equivalence_new();
	g_autofree bool *condition_reads = elements_read_by(loop->called[HLO_WHILE_CONDITION]);
	g_autoptr(GHashTable) banned = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) new_bans = g_ptr_array_new();
	ConcatSearch search = { rw, told, plan, equivalence, condition_reads, banned, new_bans, 0, NULL };
	HLO_EACH_INSTR (instr, loop->called[HLO_WHILE_BODY])
		if (instr->op == HLO_CONCATENATE && instr->n_operands >= min_operands)
			try_candidate(&search, instr);
	return plan;
}

/* State elements that the loop need not carry: nothing that matters depends on them. */
#include "passes/loops/rules.h"

/* A need is the reason why a value is needed, as in "the condition reads it". */
typedef struct {
	HloInstr *loop;
	const char **needs; /* of each element; NULL if there is none */
	GHashTable *instr_needs;
	GPtrArray *pending;
	HloArena *arena;
} NeedSearch;

/* This need is too plain for a near miss. */
static const char result_need[] = "it is read after the loop";

static void
need_instr(NeedSearch *search, HloInstr *instr, const char *need)
{
	if (g_hash_table_contains(search->instr_needs, instr))
		return;
	g_hash_table_insert(search->instr_needs, instr, (char *)need);
	g_ptr_array_add(search->pending, instr);
}

static void
need_element(NeedSearch *search, size_t element, const char *need)
{
	if (search->needs[element])
		return;
	search->needs[element] = need;
	HloInstr *next = state_next(search->loop, element);
	if (!state_is_unchanging(search->loop, element))
		need_instr(search, next ? next : state_at(search->loop, NEXT_STATE),
		           hlo_arena_printf(search->arena, "element %zu depends on it", element));
}

static void
spread(NeedSearch *search)
{
	while (search->pending->len) {
		const HloInstr *instr = g_ptr_array_steal_index(search->pending, search->pending->len - 1);
		const char *need = g_hash_table_lookup(search->instr_needs, instr);
		if (reads_state(instr))
			need_element(search, element_index(instr), need);
		else if (instr->op == HLO_PARAMETER)
			for (size_t i = 0; i < state_size(search->loop); i++)
				need_element(search, i, need);
		else
			for (size_t i = 0; i < instr->n_operands; i++)
				need_instr(search, instr->operands[i], need);
	}
}

static void
need_effects(NeedSearch *search, Effects *effects, const HloComputation *computation)
{
	HLO_EACH_INSTR (instr, computation)
		if (instr->op != HLO_PARAMETER &&
		    (why_must_stay(instr) || is_async_part(instr) || effects_of_instr(effects, instr)))
			need_instr(
			    search, instr,
			    hlo_arena_printf(search->arena, "%%%s depends on it and must stay", instr->name));
	spread(search);
}

static void
find_reads_after(const HloInstr *loop, bool *read)
{
	bool whole = hlo_instr_is_root(loop);
	for (size_t i = 0; i < loop->n_uses; i++) {
		const HloInstr *user = loop->uses[i].user;
		if (user->op != HLO_GET_TUPLE_ELEMENT)
			whole = true;
		else if (user->n_uses || hlo_instr_is_root(user))
			read[element_index(user)] = true;
	}
	for (size_t i = 0; whole && i < state_size(loop); i++)
		read[i] = true;
}

/* What follows the loop can take an unchanging element from before it; but a token also orders effects. */
static bool
is_known_before(const HloInstr *loop, size_t element)
{
	const HloShape *shape = loop->shape->elements[element];
	for (size_t leaf = 0; leaf < shape->n_leaves; leaf++)
		if (!hlo_shape_is_array(hlo_shape_leaf(shape, leaf)))
			return false;
	return state_is_unchanging(loop, element) &&
	       hlo_shape_compatible(shape, loop->operands[0]->shape->elements[element]);
}

static const char **
find_needs(Effects *effects, HloInstr *loop, const bool *read_after, HloArena *arena)
{
	g_autoptr(GHashTable) instr_needs = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) pending = g_ptr_array_new();
	NeedSearch search = { loop, g_new0(const char *, state_size(loop)), instr_needs, pending, arena };
	need_instr(&search, loop->called[HLO_WHILE_CONDITION]->root, "the condition reads it");
	spread(&search);
	need_effects(&search, effects, loop->called[HLO_WHILE_CONDITION]);
	need_effects(&search, effects, loop->called[HLO_WHILE_BODY]);
	for (size_t i = 0; i < state_size(loop); i++)
		if (read_after[i] && !is_known_before(loop, i))
			need_element(&search, i, result_need);
	spread(&search);
	return search.needs;
}

static void
read_initial_values(Rewrite *rw, HloInstr *loop, const bool *dropped)
{
	g_autoptr(GPtrArray) accesses = hlo_instr_users(loop);
	for (guint i = 0; i < accesses->len; i++) {
		HloInstr *access = accesses->pdata[i];
		if (!dropped[element_index(access)] || (!access->n_uses && !hlo_instr_is_root(access)))
			continue;
		HloInstr *initial = state_initial(loop, element_index(access));
		if (shardings_conflict(access, initial) ||
		    !hlo_shape_equal_with_layout(access->shape, initial->shape))
			initial = hlo_add(
			    loop->computation, access,
			    &(HloNewInstr){ .op = HLO_COPY,
			                    .shape = access->shape,
			                    HLO_OPERANDS(initial),
			                    HLO_WITH_ATTRS(hlo_instr_attr(access, HLO_ATTR_SHARDING)) });
		rewrite_replace(rw, access, initial);
	}
}

bool
remove_unused_elements(Rewrite *rw, HloInstr *loop)
{
	size_t size = state_size(loop), n_dropped = 0;
	g_autofree bool *read_after = g_new0(bool, size), *dropped = g_new(bool, size);
	g_auto(HloArena) arena = { 0 };
	find_reads_after(loop, read_after);
	g_autofree const char **needs = find_needs(rewrite_effects(rw), loop, read_after, &arena);
	bool any_read = false;
	for (size_t i = 0; i < size; i++) {
		dropped[i] = !needs[i];
		n_dropped += dropped[i];
		any_read |= dropped[i] && read_after[i];
	}
	rewrite_begin(rw, "unused-element", loop);
	for (size_t i = 0; n_dropped == 0 && i < size; i++)
		if (needs[i] != result_need && (!read_after[i] || state_is_unchanging(loop, i)))
			rewrite_decline(rw, "element %zu %s, but %s", i,
			                read_after[i] ? "never changes" : "is not read after the loop",
			                needs[i]);
	if (n_dropped == 0 || !require_movable_elements(rw, loop))
		return false;

	state_unpack(loop);
	read_initial_values(rw, loop, dropped);
	g_autofree char *which = drop_elements(rw, loop, dropped);
	return rewrite_done(rw, "nothing in the loop needs %s, and %s", which,
	                    any_read ? "what is read afterwards has its first value still"
	                             : "nothing after it");
}

/* State elements that the loop need not carry: nothing that matters depends on them. */
#include "passes/loops/rules.h"

typedef enum {
	NEED_NONE,
	NEED_RESULT,
	NEED_CONDITION,
	NEED_EFFECT,
	NEED_ELEMENT,
} NeedKind;

/* Why a value is needed. */
typedef struct {
	NeedKind kind;
	const HloInstr *effect;
	size_t element; /* whose next value depends on it */
} ElementNeed;

typedef struct {
	const HloInstr *instr;
	ElementNeed need;
} PendingNeed;

typedef struct {
	HloInstr *loop;
	ElementNeed *needs; /* of each element */
	GHashTable *seen;
	GArray *pending;
} NeedSearch;

static void
need_instr(NeedSearch *search, const HloInstr *instr, ElementNeed need)
{
	if (g_hash_table_add(search->seen, (HloInstr *)instr))
		g_array_append_vals(search->pending, &(PendingNeed){ instr, need }, 1);
}

static void
need_element(NeedSearch *search, size_t element, ElementNeed need)
{
	if (search->needs[element].kind)
		return;
	search->needs[element] = need;
	const HloInstr *next = state_next(search->loop, element),
	               *root = search->loop->called[HLO_WHILE_BODY]->root;
	if (!state_is_unchanging(search->loop, element))
		need_instr(search, next ? next : root, (ElementNeed){ NEED_ELEMENT, .element = element });
}

static void
spread(NeedSearch *search)
{
	while (search->pending->len) {
		PendingNeed last = g_array_index(search->pending, PendingNeed, search->pending->len - 1);
		g_array_set_size(search->pending, search->pending->len - 1);
		if (reads_state(last.instr))
			need_element(search, element_index(last.instr), last.need);
		else if (last.instr->op == HLO_PARAMETER)
			for (size_t i = 0; i < state_size(search->loop); i++)
				need_element(search, i, last.need);
		else
			for (size_t i = 0; i < last.instr->n_operands; i++)
				need_instr(search, last.instr->operands[i], last.need);
	}
}

static void
need_effects(NeedSearch *search, Effects *effects, const HloComputation *computation)
{
	HLO_EACH_INSTR (instr, computation)
		if (instr->op != HLO_PARAMETER &&
		    (why_must_stay(instr) || is_async_part(instr) || effects_of_instr(effects, instr)))
			need_instr(search, instr, (ElementNeed){ NEED_EFFECT, .effect = instr });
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

static void
find_needs(Effects *effects, HloInstr *loop, const bool *read_after, ElementNeed *needs)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(PendingNeed));
	NeedSearch search = { loop, needs, seen, pending };
	need_instr(&search, loop->called[HLO_WHILE_CONDITION]->root, (ElementNeed){ .kind = NEED_CONDITION });
	spread(&search);
	need_effects(&search, effects, loop->called[HLO_WHILE_CONDITION]);
	need_effects(&search, effects, loop->called[HLO_WHILE_BODY]);
	for (size_t i = 0; i < state_size(loop); i++)
		if (read_after[i] && !is_known_before(loop, i))
			need_element(&search, i, (ElementNeed){ .kind = NEED_RESULT });
	spread(&search);
}

static void
decline_element(Rewrite *rw, size_t element, bool read_after, ElementNeed need)
{
	const char *nearly = read_after ? "never changes" : "is not read after the loop";
	if (need.kind == NEED_CONDITION)
		rewrite_decline(rw, "element %zu %s, but the condition reads it", element, nearly);
	else if (need.kind == NEED_EFFECT)
		rewrite_decline(rw, "element %zu %s, but %%%s depends on it and must stay", element, nearly,
		                need.effect->name);
	else if (need.kind == NEED_ELEMENT)
		rewrite_decline(rw, "element %zu %s, but element %zu depends on it", element, nearly,
		                need.element);
}

static void
read_initial_values(HloInstr *loop, const bool *dropped)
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
		replace_access(access, initial);
	}
}

bool
remove_unused_elements(Rewrite *rw, Effects *effects, HloInstr *loop)
{
	size_t size = state_size(loop), n_dropped = 0;
	g_autofree bool *read_after = g_new0(bool, size), *dropped = g_new(bool, size);
	g_autofree ElementNeed *needs = g_new0(ElementNeed, size);
	find_reads_after(loop, read_after);
	find_needs(effects, loop, read_after, needs);
	bool any_read = false;
	for (size_t i = 0; i < size; i++) {
		dropped[i] = needs[i].kind == NEED_NONE;
		n_dropped += dropped[i];
		any_read |= dropped[i] && read_after[i];
	}
	rewrite_begin(rw, "unused-element", loop);
	for (size_t i = 0; n_dropped == 0 && i < size; i++)
		if (!read_after[i] || state_is_unchanging(loop, i))
			decline_element(rw, i, read_after[i], needs[i]);
	if (n_dropped == 0 || !require_movable_elements(rw, loop))
		return false;

	state_unpack(loop);
	read_initial_values(loop, dropped);
	g_autofree char *which = drop_elements(effects, loop, dropped);
	return rewrite_done(rw, "nothing in the loop needs %s, and %s", which,
	                    any_read ? "what is read afterwards has its first value still"
	                             : "nothing after it");
}

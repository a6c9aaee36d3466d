/* State elements whose value is known without them: a copy of another element, or a constant. */
#include "passes/loops/rules.h"

static bool
same_value(const HloInstr *a, const HloInstr *b)
{
	if (a == b)
		return true;
	if (a->op != b->op || (a->op != HLO_CONSTANT && a->op != HLO_GET_TUPLE_ELEMENT))
		return false;
	return hlo_shape_equal_with_layout(a->shape, b->shape) && hlo_instr_same_operation(a, b) &&
	       (a->op == HLO_CONSTANT || a->operands[0] == b->operands[0]);
}

/* Two elements with equal keys hold the same value in every iteration. */
typedef struct {
	const HloInstr *initial, *next; /* `next` is NULL if it never changes */
	const HloShape *shape;
	const HloSharding *sharding;
} ElementKey;

static uint64_t
value_hash(const HloInstr *instr)
{
	if (instr && instr->op == HLO_CONSTANT)
		return hlo_instr_operation_hash(instr);
	if (instr && instr->op == HLO_GET_TUPLE_ELEMENT)
		return hlo_hash_mix((uintptr_t)instr->operands[0], element_index(instr));
	return (uintptr_t)instr;
}

static guint
key_hash(const void *data)
{
	const ElementKey *key = data;
	return (guint)hlo_hash_mix(hlo_hash_mix(0, value_hash(key->initial)), value_hash(key->next));
}

static gboolean
key_equal(const void *first, const void *second)
{
	const ElementKey *a = first, *b = second;
	bool same_next = a->next && b->next ? same_value(a->next, b->next) : a->next == b->next;
	return same_next && same_value(a->initial, b->initial) && a->shape == b->shape &&
	       hlo_sharding_equal(a->sharding, b->sharding);
}

/* Gives each element the first that has the same key, and says if any has an earlier one. */
static bool
find_models(const HloInstr *loop, size_t *models)
{
	g_autofree ElementKey *keys = g_new(ElementKey, state_size(loop));
	g_autoptr(GHashTable) firsts = g_hash_table_new(key_hash, key_equal);
	bool found = false;
	for (size_t i = 0; i < state_size(loop); i++) {
		bool unchanging = state_is_unchanging(loop, i);
		keys[i] = (ElementKey){ state_initial(loop, i), unchanging ? NULL : state_next(loop, i),
			                loop->shape->elements[i]->filled,
			                hlo_sharding_element(hlo_instr_sharding(loop), loop->shape, i) };
		models[i] = i;
		if (!keys[i].initial || (!unchanging && !keys[i].next))
			continue;
		const ElementKey *first = g_hash_table_lookup(firsts, &keys[i]);
		if (first)
			models[i] = (size_t)(first - keys);
		else
			g_hash_table_add(firsts, &keys[i]);
		found |= first != NULL;
	}
	return found;
}

bool
merge_repeated_elements(Rewrite *rw, HloInstr *loop)
{
	size_t size = state_size(loop);
	g_autofree size_t *models = g_new(size_t, size);
	rewrite_begin(rw, "repeated-element", loop);
	if (!find_models(loop, models) || !require_movable_elements(rw, loop))
		return false;

	state_unpack(loop);
	for (int place = 0; place < N_STATE_HOLDERS; place++) {
		const HloInstr *holder = state_at(loop, place);
		for (size_t i = 0; i < holder->n_uses; i++) {
			HloInstr *access = holder->uses[i].user;
			int64_t model = (int64_t)models[element_index(access)];
			hlo_set_attr(access, HLO_ATTR_INDEX, hlo_attr_of_int(HLO_ATTR_INDEX, model));
		}
	}
	g_autofree bool *dropped = g_new(bool, size);
	for (size_t i = 0; i < size; i++)
		dropped[i] = models[i] != i;
	g_autofree char *which = drop_elements(rw, loop, dropped);
	return rewrite_done(rw, "for %s, an earlier element has the same first value and the same update",
	                    which);
}

/* An array is not copied into the loop, unless the body holds it already. */
static bool
is_constant_element(const HloInstr *loop, size_t element)
{
	const HloInstr *initial = state_initial(loop, element), *next = state_next(loop, element);
	if (!initial || initial->op != HLO_CONSTANT || why_must_stay(initial) ||
	    !hlo_shape_compatible(initial->shape, loop->shape->elements[element]))
		return false;
	if (state_is_unchanging(loop, element))
		return hlo_shape_is_scalar(initial->shape);
	return next && same_value(initial, next);
}

static void
read_constants(Rewrite *rw, HloInstr *loop, HloInstr *holder, const bool *constant)
{
	g_autoptr(GPtrArray) accesses = hlo_instr_users(holder);
	for (guint i = 0; i < accesses->len; i++) {
		HloInstr *access = accesses->pdata[i];
		if (!constant[element_index(access)])
			continue;
		const HloInstr *initial = state_initial(loop, element_index(access));
		HloNewInstr copy = hlo_instr_like(initial);
		copy.shape =
		    hlo_shape_compatible(access->shape, initial->shape) ? access->shape : initial->shape;
		rewrite_replace(rw, access, hlo_add(holder->computation, access, &copy));
	}
}

bool
remove_constant_elements(Rewrite *rw, HloInstr *loop)
{
	g_autofree bool *constant = g_new(bool, state_size(loop));
	bool found = false;
	for (size_t i = 0; i < state_size(loop); i++) {
		constant[i] = is_constant_element(loop, i);
		found |= constant[i];
	}
	rewrite_begin(rw, "constant-element", loop);
	if (!found || !require_movable_elements(rw, loop))
		return false;

	state_unpack(loop);
	for (int place = 0; place < N_STATE_HOLDERS; place++)
		read_constants(rw, loop, state_at(loop, place), constant);
	g_autofree char *which = drop_elements(rw, loop, constant);
	return rewrite_done(rw, "the constant in %s never changes, so its readers take it directly", which);
}

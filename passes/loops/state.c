#include "passes/loops/state.h"

#include "ir/graph/flaw.h"
#include "passes/calls/inline.h"

GPtrArray *
find_loops(Rewrite *rw)
{
	GPtrArray *loops = g_ptr_array_new();
	HLO_EACH_COMPUTATION (computation, rewrite_module(rw)) {
		HLO_EACH_INSTR (instr, computation) {
			if (instr->op != HLO_WHILE)
				continue;
			rewrite_begin(rw, "loop", instr);
			if (require_no_objection(rw, hlo_instr_flaw(instr)))
				g_ptr_array_add(loops, instr);
		}
	}
	return loops;
}

HloInstr *
state_at(HloInstr *loop, StatePlace place)
{
	switch (place) {
	case STATE_IN_BODY: return loop->called[HLO_WHILE_BODY]->parameters[0];
	case STATE_IN_CONDITION: return loop->called[HLO_WHILE_CONDITION]->parameters[0];
	case FIRST_STATE: return loop->operands[0];
	case NEXT_STATE: return loop->called[HLO_WHILE_BODY]->root;
	default: return loop;
	}
}

bool
reads_state(const HloInstr *instr)
{
	return instr->op == HLO_GET_TUPLE_ELEMENT && instr->operands[0]->op == HLO_PARAMETER;
}

static HloInstr *
packed_element(const HloInstr *tuple, size_t element)
{
	return tuple->op == HLO_TUPLE ? tuple->operands[element] : NULL;
}

HloInstr *
state_initial(const HloInstr *loop, size_t element)
{
	return packed_element(loop->operands[0], element);
}

HloInstr *
state_next(const HloInstr *loop, size_t element)
{
	return packed_element(loop->called[HLO_WHILE_BODY]->root, element);
}

bool
state_is_unchanging(const HloInstr *loop, size_t element)
{
	const HloInstr *next = state_next(loop, element);
	if (!next)
		return loop->called[HLO_WHILE_BODY]->root->op == HLO_PARAMETER;
	return reads_state(next) && element_index(next) == element;
}

/* A tuple instruction that serves only the loop. */
static bool
is_own_tuple(const HloInstr *instr)
{
	size_t n_readers = instr->n_uses + hlo_instr_is_root(instr);
	return instr->op == HLO_TUPLE && n_readers == 1;
}

static const char *
why_computation_is_fixed(const HloComputation *computation)
{
	if (computation->pinned)
		return "an attribute that hlosh does not know names its body or condition";
	HLO_EACH_INSTR (instr, computation) {
		if (instr->op == HLO_DOMAIN)
			return "it holds a domain instruction";
		if (computation->n_callers > 1 && (is_transfer(instr) || instr->pinned))
			return "it shares its body or condition, which cannot be copied";
	}
	return NULL;
}

static bool
has_fixed_access(const HloInstr *holder)
{
	for (size_t i = 0; i < holder->n_uses; i++)
		if (holder->uses[i].user->op == HLO_GET_TUPLE_ELEMENT && why_must_stay(holder->uses[i].user))
			return true;
	return false;
}

const char *
why_state_is_fixed(HloInstr *loop)
{
	for (int place = 0; place < N_STATE_PLACES; place++) {
		const HloInstr *instr = state_at(loop, place);
		if (hlo_instr_is_opaque(instr) || instr->pinned)
			return "an opcode or attribute that hlosh does not know concerns its state";
		if (place < N_STATE_HOLDERS && has_fixed_access(instr))
			return "control dependencies or unknown attributes hold a read of its state in place";
		if (place >= N_STATE_HOLDERS && hlo_instr_has_control_edges(instr) &&
		    instr->op == HLO_TUPLE && !is_own_tuple(instr))
			return "control dependencies order the packing of its state";
	}
	const char *why = why_computation_is_fixed(loop->called[HLO_WHILE_BODY]);
	return why ? why : why_computation_is_fixed(loop->called[HLO_WHILE_CONDITION]);
}

bool
state_own_computations(HloInstr *loop)
{
	bool cloned = false;
	for (size_t i = 0; i < loop->n_called; i++) {
		if (loop->called[i]->n_callers > 1) {
			hlo_set_called(loop, i, clone_with_bodies(loop->called[i]));
			cloned = true;
		}
	}
	return cloned;
}

static const HloAttr *
sharding_attr(const HloSharding *sharding)
{
	return sharding ? hlo_attr_intern((HloAttr){ .key = HLO_ATTR_SHARDING, .sharding = sharding }) : NULL;
}

HloInstr *
add_element_access(HloInstr *tuple, size_t element, HloInstr *before)
{
	const HloSharding *sharding = hlo_sharding_element(hlo_instr_sharding(tuple), tuple->shape, element);
	return hlo_add(tuple->computation, before,
	               &(HloNewInstr){ .op = HLO_GET_TUPLE_ELEMENT,
	                               .shape = tuple->shape->elements[element],
	                               HLO_OPERANDS(tuple),
	                               HLO_WITH_ATTRS(hlo_attr_of_int(HLO_ATTR_INDEX, (int64_t)element),
	                                              sharding_attr(sharding)) });
}

HloInstr *
add_tuple_like(const HloInstr *model, HloInstr *const *elements, HloInstr *before)
{
	return hlo_add(model->computation, before,
	               &(HloNewInstr){ .op = HLO_TUPLE,
	                               .shape = model->shape,
	                               .operands = elements,
	                               .n_operands = model->shape->n_elements,
	                               HLO_WITH_ATTRS(hlo_instr_attr(model, HLO_ATTR_SHARDING)) });
}

HloInstr *
tuple_part(HloInstr *tuple, size_t part, HloInstr *before)
{
	return tuple->op == HLO_TUPLE ? tuple->operands[part] : add_element_access(tuple, part, before);
}

/* A tuple instruction of the same value. */
static HloInstr *
repack(HloInstr *value, HloInstr *before)
{
	g_autofree HloInstr **elements = g_new(HloInstr *, value->shape->n_elements);
	for (size_t i = 0; i < value->shape->n_elements; i++)
		elements[i] = tuple_part(value, i, before);
	return add_tuple_like(value, elements, before);
}

static void
unpack_holder(HloInstr *holder)
{
	g_autoptr(GArray) whole_uses = g_array_new(FALSE, FALSE, sizeof(HloUse));
	for (size_t i = 0; i < holder->n_uses; i++)
		if (holder->uses[i].user->op != HLO_GET_TUPLE_ELEMENT)
			g_array_append_val(whole_uses, holder->uses[i]);
	if (whole_uses->len == 0 && !hlo_instr_is_root(holder))
		return;
	HloInstr *tuple = repack(holder, holder->next);
	for (guint i = 0; i < whole_uses->len; i++) {
		HloUse use = g_array_index(whole_uses, HloUse, i);
		hlo_set_operand(use.user, use.index, tuple);
	}
	if (hlo_instr_is_root(holder))
		hlo_set_root(holder->computation, tuple);
}

void
state_unpack(HloInstr *loop)
{
	state_own_computations(loop);
	for (int place = 0; place < N_STATE_HOLDERS; place++)
		unpack_holder(state_at(loop, place));
	HloInstr *first = state_at(loop, FIRST_STATE), *next = state_at(loop, NEXT_STATE);
	if (!is_own_tuple(first))
		hlo_set_operand(loop, 0, repack(first, loop));
	if (!is_own_tuple(next))
		hlo_set_root(next->computation, repack(next, NULL));
}

bool
state_is_sharded(HloInstr *loop)
{
	for (int place = 0; place < N_STATE_PLACES; place++)
		if (hlo_instr_sharding(state_at(loop, place)))
			return true;
	return false;
}

/* Gives it the listed elements of its own, and then one like each of `added`. */
static void
set_elements(HloInstr *instr, const size_t *kept, size_t n_kept, HloInstr *const *added, size_t n_added)
{
	size_t count = n_kept + n_added;
	const HloSharding *sharding = hlo_instr_sharding(instr);
	g_autofree const HloShape **shapes = g_new(const HloShape *, count);
	g_autofree const HloSharding **shardings = g_new(const HloSharding *, count);
	for (size_t i = 0; i < n_kept; i++) {
		size_t element = kept ? kept[i] : i;
		shapes[i] = instr->shape->elements[element];
		shardings[i] = hlo_sharding_element(sharding, instr->shape, element);
	}
	for (size_t i = 0; i < n_added; i++) {
		shapes[n_kept + i] = added[i]->shape;
		shardings[n_kept + i] = hlo_instr_sharding(added[i]);
	}
	hlo_set_shape(instr, hlo_shape_tuple(shapes, count));
	if (sharding)
		hlo_set_attr(instr, HLO_ATTR_SHARDING,
		             count ? sharding_attr(hlo_sharding_tuple(instr->shape, shardings)) : NULL);
	/* These describe the old elements, leaf by leaf. */
	hlo_set_attr(instr, HLO_ATTR_ORIGIN, NULL);
	hlo_set_attr(instr, HLO_ATTR_PARAMETER_REPLICATION, NULL);
}

static void
append_operands(HloInstr *tuple, HloInstr *const *added, size_t count)
{
	g_autofree HloInstr **operands = g_new(HloInstr *, tuple->n_operands + count);
	for (size_t i = 0; i < tuple->n_operands + count; i++)
		operands[i] = i < tuple->n_operands ? tuple->operands[i] : added[i - tuple->n_operands];
	hlo_set_operands(tuple, operands, tuple->n_operands + count);
}

bool
state_append(HloInstr *loop, HloInstr *const *initials, size_t count)
{
	size_t old_size = state_size(loop), n_parts = loop->shape->n_parts;
	for (size_t i = 0; i < count; i++) {
		n_parts += initials[i]->shape->n_parts + 1;
		if (n_parts > HLO_MAX_LEAVES || initials[i]->shape->depth >= HLO_MAX_NESTING)
			return false;
	}
	for (int place = 0; place < N_STATE_PLACES; place++)
		set_elements(state_at(loop, place), NULL, old_size, initials, count);
	append_operands(state_at(loop, FIRST_STATE), initials, count);

	HloInstr *root = state_at(loop, NEXT_STATE);
	g_autofree HloInstr **accesses = g_new(HloInstr *, count);
	for (size_t i = 0; i < count; i++)
		accesses[i] = add_element_access(state_at(loop, STATE_IN_BODY), old_size + i, root);
	append_operands(root, accesses, count);
	return true;
}

/* Adds the operands that it had to `former`. */
static void
keep_operands(HloInstr *tuple, const size_t *elements, size_t count, GPtrArray *former)
{
	for (size_t i = 0; i < tuple->n_operands; i++)
		g_ptr_array_add(former, tuple->operands[i]);
	g_autofree HloInstr **operands = g_new(HloInstr *, count);
	for (size_t i = 0; i < count; i++)
		operands[i] = tuple->operands[elements[i]];
	hlo_set_operands(tuple, operands, count);
}

/* Removes the reads of elements that have no new index, and all that is computed from them. */
static void
renumber_accesses(HloInstr *holder, const int64_t *new_index, GPtrArray *former)
{
	g_autoptr(GPtrArray) doomed = g_ptr_array_new();
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	for (size_t i = 0; i < holder->n_uses; i++) {
		HloInstr *access = holder->uses[i].user;
		int64_t index = new_index[element_index(access)];
		if (index < 0)
			g_ptr_array_add(doomed, access);
		else if (index != (int64_t)element_index(access))
			hlo_set_attr(access, HLO_ATTR_INDEX, hlo_attr_of_int(HLO_ATTR_INDEX, index));
	}
	for (guint at = 0; at < doomed->len; at++) {
		const HloInstr *instr = doomed->pdata[at];
		for (size_t i = 0; i < instr->n_uses; i++)
			if (g_hash_table_add(seen, instr->uses[i].user))
				g_ptr_array_add(doomed, instr->uses[i].user);
	}
	g_ptr_array_sort(doomed, hlo_instr_compare_order);
	for (guint at = doomed->len; at-- > 0;) {
		HloInstr *instr = doomed->pdata[at];
		hlo_remove(instr);
		remove_uncalled(instr);
		for (size_t i = 0; i < instr->n_operands; i++)
			if (instr->operands[i] != holder)
				g_ptr_array_add(former, instr->operands[i]);
	}
}

void
state_keep(Rewrite *rw, HloInstr *loop, const size_t *elements, size_t count)
{
	g_autofree int64_t *new_index = g_new(int64_t, state_size(loop));
	for (size_t i = 0; i < state_size(loop); i++)
		new_index[i] = -1;
	for (size_t i = 0; i < count; i++)
		new_index[elements[i]] = (int64_t)i;

	g_autoptr(GPtrArray) former = g_ptr_array_new();
	keep_operands(state_at(loop, FIRST_STATE), elements, count, former);
	keep_operands(state_at(loop, NEXT_STATE), elements, count, former);
	for (int place = 0; place < N_STATE_HOLDERS; place++)
		renumber_accesses(state_at(loop, place), new_index, former);
	for (int place = 0; place < N_STATE_PLACES; place++)
		set_elements(state_at(loop, place), elements, count, NULL, 0);
	for (guint i = 0; i < former->len; i++)
		remove_unused(rw, former->pdata[i]);
}

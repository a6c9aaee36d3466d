/* Tuples within a loop's state, which hide their elements from the other rules. */
#include "passes/calls/inline.h"
#include "passes/loops/rules.h"

/* Its done must read the tuple that a start made, so that cannot be taken apart. */
static bool
is_in_flight(const HloInstr *value)
{
	return value && (is_async_part(value) || is_transfer(value));
}

static bool
finishes_carried_transfer(const HloComputation *body)
{
	HLO_EACH_INSTR (instr, body)
		if (is_in_flight(instr) && instr->n_operands &&
		    instr->operands[0]->op == HLO_GET_TUPLE_ELEMENT &&
		    hlo_shape_is_tuple(instr->operands[0]->shape) && !hlo_op_is(instr->op, HLO_OP_STARTS))
			return true;
	return false;
}

/* `access` reads a nested element, whose parts now stand from `first_part` on. */
static void
read_parts(Rewrite *rw, HloInstr *access, size_t first_part)
{
	HloInstr *holder = access->operands[0];
	g_autoptr(GPtrArray) users = hlo_instr_users(access);
	for (guint i = 0; i < users->len; i++) {
		HloInstr *user = users->pdata[i];
		if (user->op != HLO_GET_TUPLE_ELEMENT || hlo_instr_is_opaque(user))
			continue;
		hlo_set_attr(user, HLO_ATTR_INDEX,
		             hlo_attr_of_int(HLO_ATTR_INDEX, (int64_t)(first_part + element_index(user))));
		hlo_set_operand(user, 0, holder);
	}
	if (!access->n_uses && !hlo_instr_is_root(access))
		return;
	size_t count = access->shape->n_elements;
	g_autofree HloInstr **parts = g_new(HloInstr *, count);
	for (size_t i = 0; i < count; i++)
		parts[i] = add_element_access(holder, first_part + i, access);
	rewrite_replace(rw, access, add_tuple_like(access, parts, access));
}

/* Appends the parts of each nested element. `first_parts` takes where they begin. */
static bool
append_parts(HloInstr *loop, size_t *first_parts)
{
	size_t size = state_size(loop);
	bool sharded = state_is_sharded(loop);
	g_autoptr(GPtrArray) initials = g_ptr_array_new();
	for (size_t i = 0; i < size; i++) {
		first_parts[i] = size + initials->len;
		for (size_t part = 0; part < loop->shape->elements[i]->n_elements &&
		                      hlo_shape_is_tuple(loop->shape->elements[i]);
		     part++) {
			HloInstr *initial = tuple_part(state_initial(loop, i), part, loop->operands[0]);
			if (sharded && !hlo_instr_sharding(initial))
				return false;
			g_ptr_array_add(initials, initial);
		}
	}
	return state_append(loop, (HloInstr **)initials->pdata, initials->len);
}

static void
update_parts(HloInstr *loop, size_t element, size_t first_part)
{
	HloInstr *root = loop->called[HLO_WHILE_BODY]->root, *next = root->operands[element];
	for (size_t part = 0; part < next->shape->n_elements; part++) {
		HloInstr *unchanged = root->operands[first_part + part];
		hlo_set_operand(root, first_part + part, tuple_part(next, part, root));
		hlo_remove(unchanged);
	}
}

static void
move_to_parts(Rewrite *rw, HloInstr *loop, const HloShape *state, const size_t *first_parts)
{
	g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(size_t));
	for (size_t i = 0; i < state->n_elements; i++) {
		if (!hlo_shape_is_tuple(state->elements[i])) {
			g_array_append_val(order, i);
			continue;
		}
		update_parts(loop, i, first_parts[i]);
		for (size_t at = first_parts[i]; at < first_parts[i] + state->elements[i]->n_elements; at++)
			g_array_append_val(order, at);
	}
	for (int place = 0; place < N_STATE_HOLDERS; place++) {
		g_autoptr(GPtrArray) accesses = hlo_instr_users(state_at(loop, place));
		for (guint i = 0; i < accesses->len; i++) {
			size_t element = element_index(accesses->pdata[i]);
			if (element < state->n_elements && hlo_shape_is_tuple(state->elements[element]))
				read_parts(rw, accesses->pdata[i], first_parts[element]);
		}
	}
	state_keep(rw, loop, (size_t *)(void *)order->data, order->len);
}

bool
flatten_nested_elements(Rewrite *rw, HloInstr *loop)
{
	const HloShape *state = loop->shape;
	size_t n_nested = 0;
	bool in_flight = false;
	for (size_t i = 0; i < state->n_elements; i++) {
		if (!hlo_shape_is_tuple(state->elements[i]))
			continue;
		n_nested++;
		in_flight |= is_in_flight(state_initial(loop, i)) || is_in_flight(state_next(loop, i));
	}
	rewrite_begin(rw, "nested-tuple", loop);
	if (n_nested == 0 || !require_movable_elements(rw, loop))
		return false;
	if (in_flight || finishes_carried_transfer(loop->called[HLO_WHILE_BODY]))
		return rewrite_decline(rw, "its state carries a transfer that has started and is not done");

	state_unpack(loop);
	g_autofree size_t *first_parts = g_new(size_t, state->n_elements);
	if (!append_parts(loop, first_parts))
		return rewrite_decline(
		    rw, "its state is too large, or has a sharding that a nested element lacks");
	move_to_parts(rw, loop, state, first_parts);
	return rewrite_done(rw, "the tuples in its state give way to their elements: %zu become %zu",
	                    state->n_elements, state_size(loop));
}

#include "viz/selection.h"

#include "ir/graph/call_graph.h"
#include "ir/graph/query.h"

Selection *
selection_new(HloModule *module, size_t limit)
{
	Selection *selection = g_new(Selection, 1);
	*selection = (Selection){
		.module = hlo_module_ref(module),
		.instrs = g_ptr_array_new(),
		.chosen = g_hash_table_new(NULL, NULL),
		.limit = limit,
	};
	return selection;
}

void
selection_free(Selection *selection)
{
	hlo_module_unref(selection->module);
	g_ptr_array_unref(selection->instrs);
	g_hash_table_unref(selection->chosen);
	g_free(selection);
}

bool
selection_has(const Selection *selection, const HloInstr *instr)
{
	return g_hash_table_contains(selection->chosen, instr);
}

bool
selection_add(Selection *selection, HloInstr *instr)
{
	if (selection_has(selection, instr))
		return true;
	if (selection->instrs->len >= selection->limit) {
		selection->cut = true;
		return false;
	}
	g_hash_table_add(selection->chosen, instr);
	g_ptr_array_add(selection->instrs, instr);
	return true;
}

/* The tests on shapes keep a run of folds no longer than a tuple is deep, even in a faulty module. */
static bool
can_fold(const HloInstr *instr)
{
	if (instr->n_uses == 0 || hlo_instr_is_root(instr) || hlo_instr_has_control_edges(instr))
		return false;
	switch (instr->op) {
	case HLO_CONSTANT: return true;
	case HLO_GET_TUPLE_ELEMENT: return instr->shape->depth < instr->operands[0]->shape->depth;
	case HLO_BROADCAST:
		return hlo_shape_is_scalar(instr->operands[0]->shape) && instr->shape->rank > 0 &&
		       instr->operands[0]->op != HLO_GET_TUPLE_ELEMENT;
	default: return false;
	}
}

bool
selection_folds(const Selection *selection, const HloInstr *instr)
{
	return can_fold(instr) && !selection_has(selection, instr);
}

HloInstr *
selection_source(const Selection *selection, HloInstr *operand)
{
	while (operand && selection_folds(selection, operand))
		operand = operand->n_operands ? operand->operands[0] : NULL;
	return operand;
}

static void
add_once(GPtrArray *list, GHashTable *seen, HloInstr *instr)
{
	if (instr && g_hash_table_add(seen, instr))
		g_ptr_array_add(list, instr);
}

static void
collect_users(const Selection *selection, const HloInstr *instr, GPtrArray *users, GHashTable *seen)
{
	for (size_t i = 0; i < instr->n_uses; i++) {
		HloInstr *user = instr->uses[i].user;
		if (selection_folds(selection, user))
			collect_users(selection, user, users, seen);
		else
			add_once(users, seen, user);
	}
	for (size_t i = 0; instr->control && i < instr->control->n_successors; i++)
		add_once(users, seen, instr->control->successors[i]);
}

GPtrArray *
selection_neighbours(const Selection *selection, const HloInstr *instr, Direction direction)
{
	GPtrArray *neighbours = g_ptr_array_new();
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	if (direction == TOWARDS_USERS) {
		collect_users(selection, instr, neighbours, seen);
		g_ptr_array_sort(neighbours, hlo_instr_compare_order);
	} else {
		for (size_t i = 0; i < hlo_instr_n_inputs(instr); i++)
			add_once(neighbours, seen, selection_source(selection, hlo_instr_input(instr, i)));
	}
	return neighbours;
}

/* Chooses the neighbours of a frontier, and replaces it by those that are new. */
static void
advance(Selection *selection, GPtrArray *frontier, Direction direction)
{
	size_t n_old = frontier->len;
	for (size_t i = 0; i < n_old; i++) {
		g_autoptr(GPtrArray) neighbours =
		    selection_neighbours(selection, frontier->pdata[i], direction);
		for (size_t k = 0; k < MIN(neighbours->len, SELECTION_FAN); k++) {
			HloInstr *neighbour = neighbours->pdata[k];
			if (!selection_has(selection, neighbour) && selection_add(selection, neighbour))
				g_ptr_array_add(frontier, neighbour);
		}
	}
	if (n_old)
		g_ptr_array_remove_range(frontier, 0, n_old);
}

void
selection_grow(Selection *selection, size_t radius)
{
	g_autoptr(GPtrArray) above = g_ptr_array_copy(selection->instrs, NULL, NULL);
	g_autoptr(GPtrArray) below = g_ptr_array_copy(selection->instrs, NULL, NULL);
	for (size_t distance = 0; distance < radius && above->len + below->len > 0; distance++) {
		advance(selection, above, TOWARDS_INPUTS);
		advance(selection, below, TOWARDS_USERS);
	}
}

static bool
add_whole(Selection *selection, const HloComputation *computation)
{
	size_t needed = selection->instrs->len;
	HLO_EACH_INSTR (instr, computation) {
		needed += !can_fold(instr) && !selection_has(selection, instr);
		if (needed > selection->limit) {
			selection->cut = true;
			return false;
		}
	}
	HLO_EACH_INSTR (instr, computation)
		if (!can_fold(instr))
			selection_add(selection, instr);
	return true;
}

void
selection_add_computation(Selection *selection, const HloComputation *computation)
{
	if (add_whole(selection, computation))
		return;
	selection_add(selection, computation->root);
	selection_grow(selection, SIZE_MAX);
}

bool
instr_has_bodies(const HloInstr *instr)
{
	return instr->n_called > 0 && (instr->op == HLO_FUSION || is_control_flow(instr));
}

void
selection_expand(Selection *selection)
{
	for (size_t i = 0; i < selection->instrs->len; i++) {
		const HloInstr *instr = selection->instrs->pdata[i];
		for (size_t k = 0; instr_has_bodies(instr) && k < instr->n_called; k++)
			add_whole(selection, instr->called[k]);
	}
}

void
selection_open(Selection *selection, const HloInstr *instr, size_t room)
{
	for (size_t k = 0; instr_has_bodies(instr) && k < MIN(instr->n_called, SELECTION_FAN); k++) {
		Selection *body = selection_new(selection->module, room);
		selection_add_computation(body, instr->called[k]);
		selection->limit = MAX(selection->limit, selection->instrs->len + body->instrs->len);
		for (size_t i = 0; i < body->instrs->len; i++)
			selection_add(selection, body->instrs->pdata[i]);
		selection_free(body);
	}
}

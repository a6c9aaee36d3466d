#include "ir/graph/graph.h"

HloComputation *
graph_new_computation(HloModule *module)
{
	HloComputation *computation = hlo_arena_new(&module->arena, HloComputation, 1);
	computation->module = module;
	computation->id = module->computations->len;
	computation->removed = true;
	g_ptr_array_add(module->computations, computation);
	return computation;
}

HloInstr *
graph_new_instr(HloComputation *computation, HloOpcode op)
{
	HloModule *module = computation->module;
	HloInstr *instr = hlo_arena_new(&module->instr_arena, HloInstr, 1);
	instr->computation = computation;
	instr->op = op;
	instr->removed = true;
	if (module->n_instr_ids == module->instr_ids_capacity) {
		module->instr_ids_capacity = 2 * module->instr_ids_capacity + 64;
		module->instrs = g_renew(HloInstr *, module->instrs, module->instr_ids_capacity);
		module->opcodes = g_renew(uint8_t, module->opcodes, module->instr_ids_capacity);
	}
	instr->id = module->n_instr_ids++;
	module->instrs[instr->id] = instr;
	module->opcodes[instr->id] = op;
	return instr;
}

/* Names */

void
graph_name_instr(HloInstr *instr, HloText name)
{
	HloModule *module = instr->computation->module;
	HloSlot *slot = hlo_table_claim(&module->instr_names, &module->arena, name);
	instr->name = slot->key;
	instr->same_name = slot->value;
	slot->value = instr;
}

void
graph_name_computation(HloComputation *computation, HloText name)
{
	HloModule *module = computation->module;
	HloSlot *slot = hlo_table_claim(&module->computation_names, &module->arena, name);
	computation->name = slot->key;
	slot->value = computation;
}

static HloText
without_number(const char *name)
{
	const char *dot = strrchr(name, '.');
	if (!dot || !dot[1] || dot[1 + strspn(dot + 1, "0123456789")])
		return hlo_text(name);
	return (HloText){ name, (size_t)(dot - name) };
}

/* A counter for each stem keeps a pass that makes thousands of one kind linear. */
static HloText
free_name(HloModule *module, const HloTable *taken, const char *wanted)
{
	if (!hlo_table_find(taken, hlo_text(wanted)))
		return hlo_text(wanted);
	HloText stem = without_number(wanted);
	HloSlot *counter = hlo_table_claim(&module->name_counters, &module->arena, stem);
	if (!counter->value)
		counter->value = hlo_arena_new(&module->arena, int64_t, 1);
	int64_t *last = counter->value;

	g_autoptr(GString) name = g_string_new_len(stem.at, (gssize)stem.n);
	g_string_append_c(name, '.');
	do {
		hlo_int_append(g_string_truncate(name, stem.n + 1), ++*last);
	} while (hlo_table_find(taken, (HloText){ name->str, name->len }));
	return hlo_text(hlo_arena_string(&module->arena, (HloText){ name->str, name->len }));
}

void
graph_name_instr_freshly(HloInstr *instr, const char *wanted)
{
	HloModule *module = instr->computation->module;
	graph_name_instr(instr, free_name(module, &module->instr_names, wanted));
}

void
graph_name_computation_freshly(HloComputation *computation, const char *wanted)
{
	HloModule *module = computation->module;
	graph_name_computation(computation, free_name(module, &module->computation_names, wanted));
}

/* Lists. Instructions and computations have these fields in the same places, and share this code. */

typedef struct __attribute__((may_alias)) ListNode {
	struct ListNode *prev, *next;
	uint64_t position;
} ListNode;

typedef struct __attribute__((may_alias)) {
	ListNode *first, *last;
} ListEnds;

G_STATIC_ASSERT(offsetof(HloInstr, position) == offsetof(ListNode, position));
G_STATIC_ASSERT(offsetof(HloComputation, position) == offsetof(ListNode, position));

static const uint64_t WIDE_GAP = (uint64_t)1 << 32, NARROW_GAP = 1 << 12;

/* Renumbers just enough of the following nodes to leave wide gaps, so insertion is logarithmic on average. */
static void
make_room(ListNode *node, uint64_t floor)
{
	uint64_t count = 1;
	const ListNode *beyond = node->next;
	for (; beyond && beyond->position - floor <= (count + 1) * (count + 1); beyond = beyond->next)
		count++;
	uint64_t gap = beyond ? (beyond->position - floor) / (count + 1) : WIDE_GAP;
	for (; node != beyond; node = node->next)
		node->position = floor += gap;
}

static void
list_insert(ListEnds *list, ListNode *node, ListNode *before)
{
	node->next = before;
	node->prev = before ? before->prev : list->last;
	*(node->prev ? &node->prev->next : &list->first) = node;
	*(before ? &before->prev : &list->last) = node;

	uint64_t floor = node->prev ? node->prev->position : 0;
	if (!before)
		node->position = floor + WIDE_GAP;
	else if (before->position - floor > 1)
		node->position = floor + MIN((before->position - floor) / 2, NARROW_GAP);
	else
		make_room(node, floor);
}

/* The node keeps its neighbours, so that a walk can go on from it. */
static void
list_unlink(ListEnds *list, const ListNode *node)
{
	*(node->prev ? &node->prev->next : &list->first) = node->next;
	*(node->next ? &node->next->prev : &list->last) = node->prev;
}

void
graph_insert_instr(HloInstr *instr, HloInstr *before)
{
	HloComputation *computation = instr->computation;
	list_insert((ListEnds *)&computation->first, (ListNode *)instr, (ListNode *)before);
	instr->removed = false;
	computation->module->opcodes[instr->id] = instr->op; /* the reader learns it late */
	computation->n_instrs++;
	computation->module->n_instrs += !computation->removed;
}

void
graph_unlink_instr(HloInstr *instr)
{
	HloComputation *computation = instr->computation;
	list_unlink((ListEnds *)&computation->first, (ListNode *)instr);
	instr->removed = true;
	computation->n_instrs--;
	computation->module->n_instrs -= !computation->removed;
}

void
graph_insert_computation(HloComputation *computation, HloComputation *before)
{
	HloModule *module = computation->module;
	list_insert((ListEnds *)&module->first, (ListNode *)computation, (ListNode *)before);
	computation->removed = false;
	module->n_computations++;
	module->n_instrs += computation->n_instrs;
}

void
graph_unlink_computation(HloComputation *computation)
{
	HloModule *module = computation->module;
	list_unlink((ListEnds *)&module->first, (ListNode *)computation);
	computation->removed = true;
	module->n_computations--;
	module->n_instrs -= computation->n_instrs;
}

/* Uses. The array of operands is followed by an index for each: where this use stands in the operand's
 * `uses`. So a use is dropped in constant time, however many the value has. */

HloInstr **
graph_new_operands(HloModule *module, HloInstr *const *operands, size_t count)
{
	if (count == 0)
		return NULL;
	HloInstr **copy = hlo_arena_alloc(&module->arena, count * (sizeof(HloInstr *) + sizeof(uint32_t)));
	for (size_t i = 0; i < count; i++)
		copy[i] = operands[i];
	return copy;
}

static uint32_t *
use_places(const HloInstr *user)
{
	return (void *)(user->operands + user->n_operands);
}

static void *
grown(HloModule *module, const void *items, size_t count, size_t capacity, size_t size)
{
	void *more = hlo_arena_alloc(&module->arena, capacity * size);
	return count ? memcpy(more, items, count * size) : more;
}

void
graph_connect_operand(HloInstr *user, size_t index, bool on)
{
	HloInstr *value = user->operands[index];
	if (!on) {
		uint32_t place = use_places(user)[index];
		HloUse moved = value->uses[place] = value->uses[--value->n_uses];
		use_places(moved.user)[moved.index] = place;
		return;
	}
	if (value->n_uses == value->uses_capacity) {
		value->uses_capacity = 2 * value->n_uses + 1;
		value->uses = grown(user->computation->module, value->uses, value->n_uses,
		                    value->uses_capacity, sizeof(HloUse));
	}
	use_places(user)[index] = value->n_uses;
	value->uses[value->n_uses++] = (HloUse){ user, (uint32_t)index };
}

void
graph_connect_operands(HloInstr *user, bool on)
{
	for (size_t i = 0; i < user->n_operands; i++)
		graph_connect_operand(user, i, on);
}

void
graph_rebuild_uses(HloComputation *computation)
{
	HLO_EACH_INSTR (instr, computation) {
		instr->n_uses = 0;
		graph_connect_operands(instr, true);
	}
}

HloControl *
graph_control(HloInstr *instr)
{
	if (!instr->control)
		instr->control = hlo_arena_new(&instr->computation->module->arena, HloControl, 1);
	return instr->control;
}

static void
add_successor(HloControl *control, HloInstr *successor)
{
	uint32_t count = control->n_successors;
	if ((count & (count - 1)) == 0)
		control->successors = grown(successor->computation->module, control->successors, count,
		                            2 * (size_t)count + 1, sizeof(HloInstr *));
	control->successors[control->n_successors++] = successor;
}

static void
drop_successor(HloControl *control, const HloInstr *successor)
{
	uint32_t place = --control->n_successors;
	while (control->successors[place] != successor)
		place--;
	memmove(&control->successors[place], &control->successors[place + 1],
	        (control->n_successors - place) * sizeof(HloInstr *));
}

void
graph_connect_control(HloInstr *instr, bool on)
{
	for (size_t i = 0; instr->control && i < instr->control->n_predecessors; i++) {
		HloControl *earlier = graph_control(instr->control->predecessors[i]);
		if (on)
			add_successor(earlier, instr);
		else
			drop_successor(earlier, instr);
	}
}

void
graph_connect_callees(HloInstr *instr, bool on)
{
	for (size_t i = 0; i < instr->n_called; i++)
		instr->called[i]->n_callers += on ? 1 : (uint32_t)-1;
}

void
graph_connect_parameter(HloInstr *instr, bool on)
{
	if (instr->op != HLO_PARAMETER)
		return;
	HloComputation *computation = instr->computation;
	size_t number = (size_t)instr->parameter_number, capacity = computation->parameters_capacity;
	if (number >= capacity) {
		computation->parameters_capacity = (uint32_t)(2 * number + 2);
		computation->parameters = grown(computation->module, computation->parameters, capacity,
		                                computation->parameters_capacity, sizeof(HloInstr *));
	}
	/* In the middle of a rewrite, a new parameter may already have taken the number. */
	if (on)
		computation->parameters[number] = instr;
	else if (computation->parameters[number] == instr)
		computation->parameters[number] = NULL;
	computation->n_parameters += on ? 1 : (uint32_t)-1;
}

HloAttrs
graph_attrs_with(HloModule *module, HloAttrs attrs, HloAttrKey key, const HloAttr *attr)
{
	const HloAttr **copy = hlo_arena_new(&module->arena, const HloAttr *, attrs.n + 1);
	size_t count = 0;
	for (size_t i = 0; i < attrs.n; i++) {
		const HloAttr *kept =
		    attrs.at[i] && attrs.at[i]->key == key ? g_steal_pointer(&attr) : attrs.at[i];
		if (kept)
			copy[count++] = kept;
	}
	if (attr)
		copy[count++] = attr;
	return (HloAttrs){ copy, count };
}

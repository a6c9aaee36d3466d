#include "ir/graph/leaf.h"

#include "ir/graph/query.h"

/* `part` stands for the operand in its user's shape, and `leaf` counts within it. */
static HloLeaf
in_operand(const HloInstr *operand, const HloShape *part, size_t leaf)
{
	return operand->shape->n_leaves == part->n_leaves ? (HloLeaf){ operand, leaf } : (HloLeaf){ 0 };
}

/* An async-done may bind more results than the element has; it makes those itself. */
static HloLeaf
in_element(HloLeaf leaf, int64_t index)
{
	const HloInstr *operand = leaf.instr->operands[0];
	size_t first = 0;
	const HloShape *element = hlo_shape_at(operand->shape, (HloInts){ &index, 1 }, &first);
	return element && leaf.leaf < element->n_leaves ? (HloLeaf){ operand, first + leaf.leaf }
	                                                : (HloLeaf){ 0 };
}

/* `tuple` has an element for each operand, and `leaf` counts within it. */
static HloLeaf
among_operands(const HloInstr *instr, const HloShape *tuple, size_t leaf)
{
	int64_t index[HLO_MAX_NESTING];
	if (tuple->n_elements != instr->n_operands || !hlo_shape_leaf_index(tuple, leaf, index))
		return (HloLeaf){ 0 };
	int64_t i = index[0];
	return in_operand(instr->operands[i], tuple->elements[i], leaf - tuple->first_leaf[i]);
}

typedef enum { MADE_HERE, FROM_OPERAND, FROM_EACH_OPERAND, FROM_INDEX, FROM_START } LeafSource;

static const LeafSource sources[HLO_OPCODE_COUNT] = {
	[HLO_TUPLE] = FROM_EACH_OPERAND,     [HLO_GET_TUPLE_ELEMENT] = FROM_INDEX,
	[HLO_ADD_DEPENDENCY] = FROM_OPERAND, [HLO_ALL_REDUCE_DONE] = FROM_OPERAND,
	[HLO_ASYNC_UPDATE] = FROM_OPERAND,   [HLO_DOMAIN] = FROM_OPERAND,
	[HLO_OPT_BARRIER] = FROM_OPERAND,    [HLO_ALL_GATHER_DONE] = FROM_START,
	[HLO_ASYNC_DONE] = FROM_START,       [HLO_COLLECTIVE_PERMUTE_DONE] = FROM_START,
	[HLO_COPY_DONE] = FROM_START,
};

bool
hlo_op_passes_leaves_on(HloOpcode op)
{
	return sources[op] != MADE_HERE;
}

HloLeaf
hlo_leaf_passed_on(HloLeaf leaf)
{
	const HloInstr *instr = leaf.instr;
	switch (sources[instr->op]) {
	case FROM_OPERAND: return in_operand(instr->operands[0], instr->shape, leaf.leaf);
	case FROM_EACH_OPERAND: return among_operands(instr, instr->shape, leaf.leaf);
	case FROM_INDEX: return in_element(leaf, hlo_instr_int(instr, HLO_ATTR_INDEX, 0));
	/* A start's result is its element 1, but a copy-start's is element 0. */
	case FROM_START: return in_element(leaf, instr->op != HLO_COPY_DONE);
	default: return (HloLeaf){ 0 };
	}
}

/* That element of the instruction's shape is its first operand, or a tuple of them all. */
static HloLeaf
held_in_element(HloLeaf leaf, int64_t index)
{
	const HloInstr *instr = leaf.instr;
	size_t first = 0;
	const HloShape *held = hlo_shape_at(instr->shape, (HloInts){ &index, 1 }, &first);
	if (!held || !instr->n_operands || leaf.leaf < first || leaf.leaf >= first + held->n_leaves)
		return (HloLeaf){ 0 };
	return instr->operands[0]->shape->n_leaves == held->n_leaves
	           ? (HloLeaf){ instr->operands[0], leaf.leaf - first }
	           : among_operands(instr, held, leaf.leaf - first);
}

HloLeaf
hlo_leaf_aliased(HloLeaf leaf)
{
	switch (leaf.instr->op) {
	case HLO_ALL_GATHER_START:
	case HLO_ASYNC_START:
	case HLO_COLLECTIVE_PERMUTE_START:
	case HLO_SEND: return held_in_element(leaf, 0);
	case HLO_COPY_START: return held_in_element(leaf, 1);
	case HLO_RECV_DONE: return in_element(leaf, 0);
	default: return hlo_leaf_passed_on(leaf);
	}
}

struct HloLeafWalk {
	const CallGraph *calls;
	bool control;
	GArray *queue; /* of HloLeaf, so that the nearest come first */
	guint next;
	GHashTable *seen;
};

HloLeafWalk *
hlo_leaf_walk_new(const CallGraph *calls, bool control)
{
	HloLeafWalk *walk = g_new(HloLeafWalk, 1);
	*walk = (HloLeafWalk){ calls, control, g_array_new(FALSE, FALSE, sizeof(HloLeaf)), 0,
		               g_hash_table_new(NULL, NULL) };
	return walk;
}

void
hlo_leaf_walk_free(HloLeafWalk *walk)
{
	g_array_unref(walk->queue);
	g_hash_table_unref(walk->seen);
	g_free(walk);
}

static void
add_leaf(HloLeafWalk *walk, const HloInstr *instr, size_t leaf)
{
	if (g_hash_table_add(walk->seen, GSIZE_TO_POINTER((size_t)instr->id * (HLO_MAX_LEAVES + 1) + leaf)))
		g_array_append_vals(walk->queue, &(HloLeaf){ instr, leaf }, 1);
}

void
hlo_leaf_walk_add_leaf(HloLeafWalk *walk, HloLeaf leaf)
{
	add_leaf(walk, leaf.instr, leaf.leaf);
}

void
hlo_leaf_walk_add(HloLeafWalk *walk, const HloInstr *instr)
{
	for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++)
		add_leaf(walk, instr, leaf);
}

void
hlo_leaf_walk_add_operands(HloLeafWalk *walk, const HloInstr *instr)
{
	for (size_t i = 0; i < instr->n_operands; i++)
		hlo_leaf_walk_add(walk, instr->operands[i]);
}

static void
add_loop_state(HloLeafWalk *walk, const HloInstr *loop, size_t leaf)
{
	add_leaf(walk, loop->operands[0], leaf);
	add_leaf(walk, loop->called[HLO_WHILE_BODY]->root, leaf);
	if (walk->control)
		hlo_leaf_walk_add(walk, loop->called[HLO_WHILE_CONDITION]->root);
}

static void
add_arguments(HloLeafWalk *walk, HloLeaf parameter)
{
	CallSites sites = call_graph_callers(walk->calls, parameter.instr->computation);
	for (size_t i = 0; i < sites.n; i++) {
		const HloInstr *caller = sites.at[i].instr;
		if (caller->op == HLO_WHILE)
			add_loop_state(walk, caller, parameter.leaf);
		else if (caller->op == HLO_CONDITIONAL)
			add_leaf(walk, caller->operands[1 + sites.at[i].index], parameter.leaf);
		else if (caller->op == HLO_CALL || caller->op == HLO_FUSION)
			add_leaf(walk, caller->operands[parameter.instr->parameter_number], parameter.leaf);
		else
			hlo_leaf_walk_add_operands(walk, caller);
	}
}

/* False if the leaf is made here. */
static bool
look_through(HloLeafWalk *walk, HloLeaf at)
{
	const HloInstr *instr = at.instr;
	HloLeaf passed = hlo_leaf_passed_on(at);
	if (passed.instr) {
		add_leaf(walk, passed.instr, passed.leaf);
	} else if (instr->op == HLO_COPY) {
		add_leaf(walk, instr->operands[0], at.leaf);
	} else if (instr->op == HLO_PARAMETER && instr->computation != instr->computation->module->entry) {
		add_arguments(walk, at);
	} else if (instr->op == HLO_WHILE) {
		add_loop_state(walk, instr, at.leaf);
	} else if (instr->op == HLO_CALL || instr->op == HLO_FUSION || instr->op == HLO_CONDITIONAL) {
		for (size_t i = 0; i < instr->n_called; i++)
			add_leaf(walk, instr->called[i]->root, at.leaf);
		if (walk->control && instr->op == HLO_CONDITIONAL)
			hlo_leaf_walk_add(walk, instr->operands[0]);
	} else {
		return false;
	}
	return true;
}

bool
hlo_leaf_walk_next(HloLeafWalk *walk, HloLeaf *found)
{
	while (walk->next < walk->queue->len) {
		*found = g_array_index(walk->queue, HloLeaf, walk->next++);
		if (!look_through(walk, *found))
			return true;
	}
	return false;
}

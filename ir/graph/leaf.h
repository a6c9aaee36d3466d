/* The leaves of values: which ones an instruction only passes on, and where they were computed. */
#ifndef HLOSH_IR_GRAPH_LEAF_H
#define HLOSH_IR_GRAPH_LEAF_H

#include "ir/graph/call_graph.h"

/* One array or token of an instruction's value, numbered as in hlo_shape_leaf. */
typedef struct {
	const HloInstr *instr;
	size_t leaf;
} HloLeaf;

/* The leaf of an operand that this one is under another name, as in a tuple, a get-tuple-element, a barrier
 * or the second half of an asynchronous pair. `instr` is NULL if the instruction makes the leaf itself, or if
 * the shapes do not fit; so the module need not verify. */
HloLeaf hlo_leaf_passed_on(HloLeaf leaf);

/* It passes on every leaf, wherever the shapes fit. */
bool hlo_op_passes_leaves_on(HloOpcode op);

/* The leaf of an operand that is in the same buffer: the above, and also the operands that a start or a send
 * holds until it is done, and the data of a recv-done. */
HloLeaf hlo_leaf_aliased(HloLeaf leaf);

/* A search against the flow of data. It looks through whatever passes a leaf on, and through calls, fusions,
 * loops and branches, and gives each leaf once. The module must verify. */
typedef struct HloLeafWalk HloLeafWalk;

/* With `control`, the value of a loop or a conditional also comes from its predicate. */
HloLeafWalk *hlo_leaf_walk_new(const CallGraph *calls, bool control);
void hlo_leaf_walk_free(HloLeafWalk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HloLeafWalk, hlo_leaf_walk_free)

/* Adds one leaf, all of an instruction, or all of its operands to those to be traced. */
void hlo_leaf_walk_add_leaf(HloLeafWalk *walk, HloLeaf leaf);
void hlo_leaf_walk_add(HloLeafWalk *walk, const HloInstr *instr);
void hlo_leaf_walk_add_operands(HloLeafWalk *walk, const HloInstr *instr);

/* The next leaf that is computed, constant, or an argument of the entry. False when there is none. */
bool hlo_leaf_walk_next(HloLeafWalk *walk, HloLeaf *found);

#endif

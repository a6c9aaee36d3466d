/* Which value is computed from which, as if every call were inlined. So a function that is called from many
 * places does not mix up their values. The module must verify. */
#ifndef HLOSH_PASSES_ANALYSIS_VALUE_GRAPH_H
#define HLOSH_PASSES_ANALYSIS_VALUE_GRAPH_H

#include "ir/graph/leaf.h"

typedef struct ValueContext ValueContext;
struct ValueContext {
	const ValueContext *outer; /* NULL for the entry's */
	const HloInstr *caller;
	size_t position; /* of its computation among the caller's */
	double runs;
};

typedef struct ValueNode ValueNode;
struct ValueNode {
	const ValueContext *context;
	HloLeaf leaf;
	bool passes_on; /* it is its inputs under another name */
	GSList *inputs, *users;
	size_t number; /* its place in `nodes` */
};

typedef struct {
	GPtrArray *nodes; /* all that the result or the subject depends on */
	ValueNode *subject;
	HloTable index;
	HloArena arena;
} ValueGraph;

/* Fails on Ctrl-C, or past a limit. */
ValueGraph *value_graph_new(const CallGraph *calls, HloLeaf subject, GError **error);
void value_graph_free(ValueGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ValueGraph, value_graph_free)

static inline const HloShape *
value_shape(const ValueNode *node)
{
	return hlo_shape_leaf(node->leaf.instr->shape, node->leaf.leaf);
}

#endif

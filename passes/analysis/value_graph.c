#include "passes/analysis/value_graph.h"

#include "ir/graph/trip_count.h"

enum { MOST_EDGES = 4000000 };

typedef struct {
	ValueGraph *graph;
	size_t n_edges;
} GraphBuilder;

/* Contexts and nodes are both known by two pointers and a number. */
static void **
slot_of(ValueGraph *graph, const ValueContext *context, const HloInstr *instr, int64_t number)
{
	int64_t key[] = { (intptr_t)context, (intptr_t)instr, number };
	return &hlo_table_claim(&graph->index, &graph->arena, (HloText){ (const char *)key, sizeof key })
	            ->value;
}

static const ValueContext *
enter(ValueGraph *graph, const ValueContext *outer, const HloInstr *caller, size_t position)
{
	void **slot = slot_of(graph, outer, caller, -1 - (int64_t)position);
	ValueContext context = { outer, caller, position,
		                 figure_capped(outer->runs *
		                               (double)callee_run_count(caller, position).count) };
	return *slot ? *slot : (*slot = hlo_arena_copy(&graph->arena, &context, sizeof context));
}

static ValueNode *
node_of(ValueGraph *graph, const ValueContext *context, HloLeaf leaf)
{
	void **slot = slot_of(graph, context, leaf.instr, (int64_t)leaf.leaf);
	if (!*slot) {
		*slot =
		    hlo_arena_copy(&graph->arena, &(ValueNode){ context, leaf, .number = graph->nodes->len },
		                   sizeof(ValueNode));
		g_ptr_array_add(graph->nodes, *slot);
	}
	return *slot;
}

static void
add_input(GraphBuilder *builder, ValueNode *node, const ValueContext *context, const HloInstr *instr,
          size_t leaf)
{
	if (leaf >= instr->shape->n_leaves || ++builder->n_edges > MOST_EDGES)
		return;
	HloArena *arena = &builder->graph->arena;
	ValueNode *input = node_of(builder->graph, context, (HloLeaf){ instr, leaf });
	node->inputs = hlo_arena_copy(arena, &(GSList){ input, node->inputs }, sizeof(GSList));
	input->users = hlo_arena_copy(arena, &(GSList){ node, input->users }, sizeof(GSList));
}

static void
add_results(GraphBuilder *builder, ValueNode *node, const ValueContext *context, const HloInstr *caller)
{
	bool is_loop = caller->op == HLO_WHILE;
	for (size_t i = 0; i < caller->n_called; i++) {
		const ValueContext *inner = enter(builder->graph, context, caller, i);
		if (is_loop && i == HLO_WHILE_CONDITION)
			node_of(builder->graph, inner, (HloLeaf){ caller->called[i]->root, 0 });
		else
			add_input(builder, node, inner, caller->called[i]->root, node->leaf.leaf);
	}
	if (is_loop)
		add_input(builder, node, context, caller->operands[0], node->leaf.leaf);
	if (caller->op == HLO_CONDITIONAL)
		node_of(builder->graph, context, (HloLeaf){ caller->operands[0], 0 });
}

static bool
runs_on_whole_values(const HloInstr *instr)
{
	return instr->op == HLO_CALL || instr->op == HLO_FUSION || instr->op == HLO_WHILE ||
	       instr->op == HLO_CONDITIONAL;
}

static void
add_inputs(GraphBuilder *builder, ValueNode *node)
{
	const HloInstr *instr = node->leaf.instr;
	const ValueContext *context = node->context;
	const HloInstr *caller = instr->op == HLO_PARAMETER ? context->caller : NULL;
	HloLeaf passed = hlo_leaf_passed_on(node->leaf);
	node->passes_on = passed.instr || caller || runs_on_whole_values(instr);
	if (passed.instr) {
		add_input(builder, node, context, passed.instr, passed.leaf);
	} else if (caller && caller->op == HLO_WHILE) {
		add_results(builder, node, context->outer, caller);
	} else if (caller) {
		size_t operand =
		    caller->op == HLO_CONDITIONAL ? 1 + context->position : (size_t)instr->parameter_number;
		if (operand < caller->n_operands)
			add_input(builder, node, context->outer, caller->operands[operand], node->leaf.leaf);
	} else if (node->passes_on) {
		add_results(builder, node, context, instr);
	} else {
		for (size_t i = instr->n_operands; i-- > 0;)
			for (size_t leaf = 0;
			     leaf < instr->operands[i]->shape->n_leaves && builder->n_edges <= MOST_EDGES;
			     leaf++)
				add_input(builder, node, context, instr->operands[i], leaf);
	}
}

/* Through the first of its callers. One that nothing calls stands in the entry's place. */
static const ValueContext *
context_of(ValueGraph *graph, const CallGraph *calls, const HloComputation *computation,
           const ValueContext *entry)
{
	CallSites sites = call_graph_callers(calls, computation);
	if (sites.n == 0 || !runs_on_whole_values(sites.at[0].instr))
		return entry;
	const HloInstr *caller = sites.at[0].instr;
	return enter(graph, context_of(graph, calls, caller->computation, entry), caller, sites.at[0].index);
}

ValueGraph *
value_graph_new(const CallGraph *calls, HloLeaf subject, GError **error)
{
	g_autoptr(ValueGraph) graph = g_new0(ValueGraph, 1);
	graph->nodes = g_ptr_array_new();
	const ValueContext *entry =
	    hlo_arena_copy(&graph->arena, &(ValueContext){ .runs = 1 }, sizeof *entry);
	graph->subject = node_of(graph, context_of(graph, calls, subject.instr->computation, entry), subject);
	const HloInstr *root = subject.instr->computation->module->entry->root;
	for (size_t leaf = 0; leaf < root->shape->n_leaves; leaf++)
		node_of(graph, entry, (HloLeaf){ root, leaf });
	GraphBuilder builder = { graph, 0 };
	for (guint i = 0; i < graph->nodes->len; i++) {
		add_inputs(&builder, graph->nodes->pdata[i]);
		if (hlo_interrupted(error))
			return NULL;
		if (builder.n_edges > MOST_EDGES)
			return hlo_fail_null(error,
			                     "with its calls inlined, the module reads over %d values, too "
			                     "many to follow; :extract a part",
			                     MOST_EDGES);
	}
	return g_steal_pointer(&graph);
}

void
value_graph_free(ValueGraph *graph)
{
	g_ptr_array_unref(graph->nodes);
	hlo_table_clear(&graph->index);
	hlo_arena_clear(&graph->arena);
	g_free(graph);
}

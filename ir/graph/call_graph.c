#include "ir/graph/call_graph.h"

typedef struct {
	CallSite *callers;
	uint32_t n_callers;
	unsigned context;
	bool fusion_body;
} CallGraphNode;

struct CallGraph {
	CallGraphNode *nodes; /* by computation id */
	uint32_t n_nodes;
	CallSite *sites;
};

bool
is_control_flow(const HloInstr *instr)
{
	return hlo_op_is(instr->op, HLO_OP_CONTROL_FLOW);
}

static void
find_callers(CallGraph *graph, const HloModule *module)
{
	size_t n_sites = 0;
	HLO_EACH_COMPUTATION (computation, module)
		n_sites += computation->n_callers;
	CallSite *unused = graph->sites = g_new(CallSite, n_sites + 1);
	HLO_EACH_COMPUTATION (computation, module) {
		graph->nodes[computation->id].callers = unused;
		unused += computation->n_callers;
		HLO_EACH_INSTR (instr, computation) {
			for (uint32_t i = 0; i < instr->n_called; i++) {
				CallGraphNode *callee = &graph->nodes[instr->called[i]->id];
				callee->callers[callee->n_callers++] = (CallSite){ instr, i };
				callee->fusion_body |= instr->op == HLO_FUSION;
			}
		}
	}
}

static void
find_contexts(CallGraph *graph, const HloModule *module)
{
	graph->nodes[module->entry->id].context = CALLED_AS_CONTROL_FLOW;
	for (const HloComputation *computation = module->last; computation; computation = computation->prev) {
		CallGraphNode *node = &graph->nodes[computation->id];
		for (size_t i = 0; i < node->n_callers; i++) {
			const HloInstr *caller = node->callers[i].instr;
			unsigned outer = graph->nodes[caller->computation->id].context;
			if (outer)
				node->context |= is_control_flow(caller) ? outer : CALLED_EMBEDDED;
		}
	}
}

CallGraph *
call_graph_new(const HloModule *module)
{
	CallGraph *graph = g_new0(CallGraph, 1);
	graph->n_nodes = hlo_module_computation_ids(module);
	graph->nodes = g_new0(CallGraphNode, graph->n_nodes);
	find_callers(graph, module);
	find_contexts(graph, module);
	return graph;
}

void
call_graph_free(CallGraph *graph)
{
	if (!graph)
		return;
	g_free(graph->nodes);
	g_free(graph->sites);
	g_free(graph);
}

static const CallGraphNode *
node_of(const CallGraph *graph, const HloComputation *computation)
{
	g_assert(computation->id < graph->n_nodes);
	return &graph->nodes[computation->id];
}

CallSites
call_graph_callers(const CallGraph *graph, const HloComputation *computation)
{
	const CallGraphNode *node = node_of(graph, computation);
	return (CallSites){ node->callers, node->n_callers };
}

HloInstr *
call_graph_only_caller(const CallGraph *graph, const HloComputation *computation)
{
	CallSites callers = call_graph_callers(graph, computation);
	return callers.n == 1 ? callers.at[0].instr : NULL;
}

HloInstr *
call_graph_only_fusion(const CallGraph *graph, const HloComputation *computation)
{
	HloInstr *caller = call_graph_only_caller(graph, computation);
	return caller && caller->op == HLO_FUSION ? caller : NULL;
}

unsigned
call_graph_context(const CallGraph *graph, const HloComputation *computation)
{
	return node_of(graph, computation)->context;
}

bool
call_graph_is_fusion_body(const CallGraph *graph, const HloComputation *computation)
{
	return node_of(graph, computation)->fusion_body;
}

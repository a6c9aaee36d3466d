#include "ir/graph/query.h"
#include "passes/replication/wiring.h"

static void number_computation(Flow *flow, const HloComputation *computation);

/* Past the limit it adds none, and flow_build fails. */
static NodeId
add_nodes(Flow *flow, FlowNode node, size_t count)
{
	NodeId first = flow->n_nodes;
	if (first > MOST_NODES)
		return first;
	flow->nodes = with_room(flow->nodes, &flow->nodes_capacity, first + count + 1, sizeof node);
	for (size_t i = 0; i < count; i++)
		flow->nodes[flow->n_nodes++] = node;
	return first;
}

static void
number_instr(Flow *flow, const HloInstr *instr)
{
	/* A loop's condition runs, and decides the trips, before its body does. */
	if (instr->op == HLO_WHILE && runs_callees(instr)) {
		number_computation(flow, instr->called[HLO_WHILE_CONDITION]);
		flow->trips[instr->id] = add_nodes(flow, (FlowNode){ .instr = instr, .rule = FLOW_TRIPS }, 1);
	}
	for (size_t i = 0; i < instr->n_called && runs_callees(instr); i++)
		number_computation(flow, instr->called[i]);
	flow->first_node[instr->id] =
	    add_nodes(flow, (FlowNode){ .instr = instr, .is_value = true }, instr->shape->n_leaves);
	if (hlo_op_is(instr->op, HLO_OP_COLLECTIVE))
		g_ptr_array_add(flow->collectives, (void *)instr);
	flow->has_device_ids |= instr->op == HLO_REPLICA_ID || instr->op == HLO_PARTITION_ID;
}

static void
number_computation(Flow *flow, const HloComputation *computation)
{
	FlowComputation *record = &flow->computations[computation->id];
	if (record->covered)
		return;
	record->covered = true;
	if (computation != computation->module->entry) {
		record->context =
		    add_nodes(flow, (FlowNode){ .instr = computation->root, .rule = FLOW_CONTEXT }, 2);
		record->lockstep = record->context + 1;
		flow->has_callees = true;
	}
	HLO_EACH_INSTR (instr, computation)
		number_instr(flow, instr);
}

static void
wire_context(Wiring *wiring, const HloComputation *computation)
{
	Flow *flow = wiring->flow;
	bool is_lockstep = wiring->node == flow->computations[computation->id].lockstep;
	CallSites sites = call_graph_callers(wiring->calls, computation);
	for (size_t i = 0; i < sites.n; i++) {
		const HloInstr *caller = sites.at[i].instr;
		if (!call_graph_context(wiring->calls, caller->computation) ||
		    caller->op == HLO_ASYNC_UPDATE || caller->op == HLO_ASYNC_DONE)
			continue;
		const FlowComputation *outer = &flow->computations[caller->computation->id];
		if (!outer->covered || !runs_callees(caller)) {
			flow->nodes[wiring->node].rule = FLOW_APPLIED;
			return;
		}
		if (caller->op == HLO_CONDITIONAL)
			wire_leaf(wiring, caller->operands[0], 0);
		else if (caller->op == HLO_WHILE && (is_lockstep || sites.at[i].index == HLO_WHILE_BODY))
			wire_node(wiring, flow->trips[caller->id]);
		if (outer->context)
			wire_node(wiring, is_lockstep ? outer->lockstep : outer->context);
	}
}

static void
wire_all(Wiring *wiring)
{
	Flow *flow = wiring->flow;
	for (NodeId id = 1; id < flow->n_nodes && flow->n_inputs <= MOST_INPUTS; id++) {
		FlowNode *node = &flow->nodes[id];
		node->first_input = flow->n_inputs;
		wiring->node = id;
		if (node->is_value)
			wire_value(wiring, node->instr, flow_leaf(flow, id));
		else if (node->rule == FLOW_TRIPS)
			wire_leaf(wiring, node->instr->called[HLO_WHILE_CONDITION]->root, 0);
		else
			wire_context(wiring, node->instr->computation);
	}
	flow->nodes[flow->n_nodes] = (FlowNode){ .first_input = flow->n_inputs };
}

#define TOO_LARGE "the replication analysis takes at most %d %s; cut the module down with :extract"

bool
flow_build(Flow *flow, const HloModule *module, const char *pure_custom_calls, GError **error)
{
	flow->first_node = g_new0(NodeId, hlo_module_instr_ids(module));
	flow->computations = g_new0(FlowComputation, hlo_module_computation_ids(module));
	flow->collectives = g_ptr_array_new();
	flow->trips = g_new0(NodeId, hlo_module_instr_ids(module));
	flow->nodes = with_room(NULL, &flow->nodes_capacity, module->n_instrs, sizeof *flow->nodes);
	flow->inputs = with_room(NULL, &flow->inputs_capacity, module->n_instrs, sizeof *flow->inputs);
	add_nodes(flow, (FlowNode){ .rule = FLOW_CONTEXT }, 1);
	number_computation(flow, module->entry);
	if (flow->n_nodes > MOST_NODES)
		return hlo_fail(error, TOO_LARGE, MOST_NODES, "leaves");

	/* A call graph costs a sweep, and the largest modules are often one computation and its reducers. */
	g_autoptr(CallGraph) calls = flow->has_callees ? call_graph_new(module) : NULL;
	g_autoptr(Effects) impurities = effects_new_of(depends_on_device);
	g_auto(GStrv) pure_targets = g_strsplit_set(pure_custom_calls ? pure_custom_calls : "", ", ", -1);
	wire_all(&(Wiring){ flow, calls, impurities, pure_targets, 0 });
	return flow->n_inputs <= MOST_INPUTS ||
	       hlo_fail(error, TOO_LARGE, MOST_INPUTS, "edges between leaves");
}

void
flow_clear(Flow *flow)
{
	g_free(flow->nodes);
	g_free(flow->first_node);
	g_free(flow->computations);
	g_free(flow->inputs);
	g_clear_pointer(&flow->collectives, g_ptr_array_unref);
	g_free(flow->trips);
}

/* What each leaf of each opcode depends on. Follows XLA's HloReplicationAnalysis where that is sound. */
#include "passes/replication/wiring.h"

#include "ir/graph/leaf.h"
#include "ir/graph/query.h"
#include "passes/replication/exchange.h"
#include "passes/replication/integers.h"

static FlowNode *
current(const Wiring *wiring)
{
	return &wiring->flow->nodes[wiring->node];
}

void
wire_node(Wiring *wiring, NodeId input)
{
	Flow *flow = wiring->flow;
	flow->inputs = with_room(flow->inputs, &flow->inputs_capacity, flow->n_inputs + 1, sizeof input);
	flow->inputs[flow->n_inputs++] = input;
	if (input > wiring->node)
		flow->nodes[input].feeds_back = true;
}

void
wire_leaf(Wiring *wiring, const HloInstr *instr, size_t leaf)
{
	if (leaf < instr->shape->n_leaves)
		wire_node(wiring, flow_node(wiring->flow, instr, leaf));
	else
		current(wiring)->rule = FLOW_MISMATCH;
}

static void
wire_operand(Wiring *wiring, const HloInstr *instr, size_t operand, size_t leaf)
{
	if (operand < instr->n_operands)
		wire_leaf(wiring, instr->operands[operand], leaf);
	else
		current(wiring)->rule = FLOW_MISMATCH;
}

/* An async-done without a source binds its result late. */
static void
wire_source(Wiring *wiring, HloLeaf source)
{
	if (source.instr)
		wire_leaf(wiring, source.instr, source.leaf);
	else
		current(wiring)->rule =
		    current(wiring)->instr->op == HLO_ASYNC_DONE ? FLOW_UNMODELLED : FLOW_MISMATCH;
}

static void
wire_all_operands(Wiring *wiring, const HloInstr *instr)
{
	for (size_t i = 0; i < instr->n_operands; i++) {
		const HloInstr *operand = instr->operands[i];
		NodeId first = flow_node(wiring->flow, operand, 0),
		       end = first + (NodeId)operand->shape->n_leaves;
		for (NodeId input = first; input < end && wiring->flow->n_inputs <= MOST_INPUTS; input++)
			wire_node(wiring, input);
	}
}

bool
runs_callees(const HloInstr *instr)
{
	bool is_call =
	    IS_ONE_OF(instr->op, HLO_CALL, HLO_FUSION, HLO_WHILE, HLO_CONDITIONAL, HLO_ASYNC_START);
	return is_call && !hlo_instr_is_opaque(instr);
}

bool
depends_on_device(const HloInstr *instr)
{
	return instr->op == HLO_REPLICA_ID || instr->op == HLO_PARTITION_ID || instr->op == HLO_CUSTOM_CALL ||
	       hlo_op_is(instr->op, HLO_OP_COLLECTIVE) || hlo_instr_has_own_side_effect(instr);
}

static bool
has_impure_callee(const Wiring *wiring, const HloInstr *instr)
{
	for (size_t i = 0; i < instr->n_called; i++)
		if (effects_of_computation(wiring->impurities, instr->called[i]))
			return true;
	return false;
}

static void
wire_parameter(Wiring *wiring, const HloInstr *parameter, size_t leaf)
{
	if (parameter->computation == parameter->computation->module->entry) {
		current(wiring)->rule = FLOW_ANNOTATION;
		return;
	}
	CallSites sites = call_graph_callers(wiring->calls, parameter->computation);
	for (size_t i = 0; i < sites.n; i++) {
		const HloInstr *caller = sites.at[i].instr;
		if (!wiring->flow->computations[caller->computation->id].covered || !runs_callees(caller))
			continue;
		size_t skipped = caller->op == HLO_CONDITIONAL ? 1 + sites.at[i].index : 0;
		wire_operand(wiring, caller, skipped + (size_t)parameter->parameter_number, leaf);
		/* The loop's own state is that of every iteration. */
		if (caller->op == HLO_WHILE)
			wire_leaf(wiring, caller, leaf);
	}
}

static void
wire_conditional(Wiring *wiring, const HloInstr *conditional, size_t leaf)
{
	for (size_t i = 0; i < conditional->n_called; i++)
		wire_leaf(wiring, conditional->called[i]->root, leaf);
	if (conditional->operands[0]->shape->n_leaves == 1 && conditional->n_called > 0)
		current(wiring)->gate = flow_node(wiring->flow, conditional->operands[0], 0);
	else
		current(wiring)->rule = FLOW_MISMATCH;
}

static bool
is_modelled(const HloInstr *collective)
{
	switch (collective->op) {
	case HLO_RAGGED_ALL_TO_ALL: return false;
	case HLO_COLLECTIVE_BROADCAST: return !hlo_instr_flag(collective, HLO_ATTR_HAS_DYNAMIC_ROOT);
	case HLO_ALL_TO_ALL: return collective->n_operands <= MOST_EXCHANGED_OPERANDS;
	default:
		return !hlo_instr_attr(collective, HLO_ATTR_SLICE_SIZE_LISTS) &&
		       (collective->n_called == 0 || collective->called[0]->n_parameters == 2);
	}
}

/* `received` is the part of its result that the collective writes: an element for each operand, or the shape
 * of the only one. */
static void
wire_exchange(Wiring *wiring, const HloInstr *instr, const HloShape *received, size_t leaf)
{
	FlowNode *node = current(wiring);
	if (!is_modelled(instr) || has_impure_callee(wiring, instr)) {
		node->rule = is_modelled(instr) ? FLOW_IMPURE_CALLEE : FLOW_UNMODELLED;
		return;
	}
	node->rule = FLOW_EXCHANGE;
	node->gate = wiring->flow->computations[instr->computation->id].lockstep;
	int64_t index[HLO_MAX_NESTING];
	if (hlo_all_to_all_is_tuple_form(instr))
		for (size_t i = 0; i < instr->n_operands; i++)
			wire_operand(wiring, instr, i, 0);
	else if (instr->n_operands != 1 && hlo_shape_leaf_index(received, leaf, index))
		wire_operand(wiring, instr, (size_t)index[0], leaf - received->first_leaf[index[0]]);
	else
		wire_operand(wiring, instr, 0, leaf);
}

/* A start that holds (operands, results, whatever the backend needs); a copy-start's result comes first. */
static void
wire_start(Wiring *wiring, const HloInstr *start, size_t leaf)
{
	int64_t index[HLO_MAX_NESTING];
	if (!hlo_shape_leaf_index(start->shape, leaf, index))
		current(wiring)->rule = FLOW_MISMATCH;
	else if (index[0] > 1)
		current(wiring)->rule = FLOW_UNMODELLED;
	else if (index[0] == (start->op == HLO_COPY_START))
		wire_source(wiring, hlo_leaf_aliased((HloLeaf){ start, leaf }));
	else if (start->op == HLO_COPY_START)
		wire_operand(wiring, start, 0, leaf);
	else if (start->op == HLO_ASYNC_START)
		wire_leaf(wiring, start->called[0]->root, leaf - start->shape->first_leaf[1]);
	else
		wire_exchange(wiring, start, start->shape->elements[1], leaf - start->shape->first_leaf[1]);
}

/* An update that binds more operands or results changes the shape, and what the leaves mean. */
static bool
binds_more(const HloInstr *update)
{
	return update->n_operands != 1 || !hlo_shape_compatible(update->shape, update->operands[0]->shape);
}

/* Later leaves depend on the first alone, so that the edges are not operands times results. */
static void
wire_function(Wiring *wiring, const HloInstr *instr, size_t leaf)
{
	bool may_be_known = wiring->flow->has_device_ids && is_integer_or_pred(instr->shape->type);
	current(wiring)->rule = may_be_known ? FLOW_ARITHMETIC : FLOW_OPERANDS;
	if (has_impure_callee(wiring, instr))
		current(wiring)->rule = FLOW_IMPURE_CALLEE;
	else if (leaf > 0)
		wire_leaf(wiring, instr, 0);
	else
		wire_all_operands(wiring, instr);
}

static bool
is_pure_call(const Wiring *wiring, const HloInstr *call)
{
	static const char *const pure[] = { "Sharding",     "TopK",        "X64Combine",
		                            "X64SplitHigh", "X64SplitLow", NULL };
	const char *target = hlo_instr_attr(call, HLO_ATTR_CUSTOM_CALL_TARGET)->string;
	return g_strv_contains(pure, target) ||
	       (*target && g_strv_contains((const char *const *)wiring->pure_targets, target));
}

void
wire_value(Wiring *wiring, const HloInstr *instr, size_t leaf)
{
	FlowNode *node = current(wiring);
	node->gate = wiring->flow->computations[instr->computation->id].context;
	node->rule = FLOW_FORWARD;
	switch (hlo_instr_is_opaque(instr) ? HLO_UNKNOWN : instr->op) {
	case HLO_UNKNOWN: node->rule = FLOW_OPAQUE; break;
	case HLO_CONSTANT:
	case HLO_IOTA: node->rule = FLOW_CONSTANT; break;
	case HLO_REPLICA_ID:
	case HLO_PARTITION_ID: node->rule = FLOW_DEVICE_ID; break;
	case HLO_INFEED: node->rule = FLOW_ANNOTATION; break;
	case HLO_PARAMETER: wire_parameter(wiring, instr, leaf); break;
	case HLO_COPY: wire_operand(wiring, instr, 0, leaf); break;
	case HLO_COPY_START:
	case HLO_ASYNC_START:
	case HLO_ALL_GATHER_START:
	case HLO_COLLECTIVE_PERMUTE_START: wire_start(wiring, instr, leaf); break;
	case HLO_CALL:
	case HLO_FUSION: wire_leaf(wiring, instr->called[0]->root, leaf); break;
	case HLO_CONDITIONAL: wire_conditional(wiring, instr, leaf); break;
	case HLO_WHILE:
		node->gate = wiring->flow->trips[instr->id];
		wire_operand(wiring, instr, 0, leaf);
		wire_leaf(wiring, instr->called[HLO_WHILE_BODY]->root, leaf);
		break;
	default:
		if (instr->op == HLO_ASYNC_UPDATE && binds_more(instr))
			node->rule = FLOW_UNMODELLED;
		else if (hlo_op_passes_leaves_on(instr->op))
			wire_source(wiring, hlo_leaf_passed_on((HloLeaf){ instr, leaf }));
		else if (hlo_op_is(instr->op, HLO_OP_COLLECTIVE))
			wire_exchange(wiring, instr, instr->shape, leaf);
		else if (hlo_op_is(instr->op, HLO_OP_SIDE_EFFECT) ||
		         (instr->op == HLO_CUSTOM_CALL && hlo_instr_has_own_side_effect(instr)))
			node->rule = FLOW_SIDE_EFFECT;
		else if (instr->op == HLO_CUSTOM_CALL && !is_pure_call(wiring, instr))
			node->rule = FLOW_CUSTOM_CALL;
		else
			wire_function(wiring, instr, leaf);
	}
}

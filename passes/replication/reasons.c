/* The causes of replication states in words. */
#include "passes/replication/splits.h"

#include "ir/devices/spec.h"
#include "ir/graph/flaw.h"
#include "ir/graph/query.h"
#include "ir/types/layout_words.h"
#include "passes/replication/collectives.h"

const HloInstr *
link_comes_round(const Replication *analysis, const CauseLink *link)
{
	const HloInstr *parameter = split_instr(analysis, link->effect),
	               *loop = split_instr(analysis, link->cause);
	if (!link->cause.change || link->control || parameter->op != HLO_PARAMETER || loop->op != HLO_WHILE)
		return NULL;
	bool is_own = loop->called[HLO_WHILE_BODY] == parameter->computation ||
	              loop->called[HLO_WHILE_CONDITION] == parameter->computation;
	return is_own ? loop : NULL;
}

static const char *
rule_word(FlowRule rule, const HloInstr *instr)
{
	switch (rule) {
	case FLOW_FORWARD: return instr->op == HLO_WHILE ? "loop" : "forward";
	case FLOW_EXCHANGE: return "collective";
	case FLOW_CONSTANT: return "constant";
	case FLOW_DEVICE_ID: return "device-id";
	case FLOW_ANNOTATION: return instr->op == HLO_INFEED ? "infeed" : "parameter";
	case FLOW_SIDE_EFFECT: return "side-effect";
	case FLOW_CUSTOM_CALL: return "custom-call";
	case FLOW_OPAQUE:
	case FLOW_IMPURE_CALLEE:
	case FLOW_UNMODELLED:
	case FLOW_MISMATCH:
	case FLOW_APPLIED: return "unknown";
	default: return "operands";
	}
}

const char *
support_rule(const Replication *analysis, HloAxis axis, NodeId id)
{
	const FlowNode *node = &analysis->flow.nodes[id];
	return assumed_state(analysis, axis, id) ? "assumption" : rule_word(node->rule, node->instr);
}

const char *
link_rule(const Replication *analysis, HloAxis axis, const CauseLink *link)
{
	if (link->control)
		return "condition";
	if (link_comes_round(analysis, link))
		return "loop";
	if (assumed_state(analysis, axis, split_node(analysis, link->effect)))
		return "assumption";
	if (!link->cause.change && link->rule < FLOW_EXCHANGE)
		return "unknown";
	return rule_word(link->rule, split_instr(analysis, link->effect));
}

char *
leaf_name(const Flow *flow, NodeId node)
{
	const HloInstr *instr = flow->nodes[node].instr;
	GString *name = g_string_new("%");
	g_string_append(name, instr->name);
	hlo_leaf_index_append(name, instr->shape, flow_leaf(flow, node));
	return g_string_free(name, FALSE);
}

/* "replicas 0 and 1"; or flattened ids, if they differ on both axes. */
static char *
pair_name(const Grid *grid, const uint32_t devices[2])
{
	for (HloAxis axis = HLO_REPLICAS; axis <= HLO_PARTITIONS; axis++)
		if (grid_id(grid, other_axis(axis), devices[0]) ==
		    grid_id(grid, other_axis(axis), devices[1]))
			return g_strdup_printf("%ss %u and %u", hlo_axis_noun(axis),
			                       grid_id(grid, axis, devices[0]),
			                       grid_id(grid, axis, devices[1]));
	return g_strdup_printf("devices %u and %u", devices[0], devices[1]);
}

static char *
exchange_reason(const Replication *analysis, const CauseLink *link, const char *cause)
{
	const char *op = hlo_instr_opcode_name(split_instr(analysis, link->effect));
	g_autofree char *pair = pair_name(&analysis->grid, link->effect.devices);
	switch (link->difference.kind) {
	case DIFFER_IN_PIECE:
		return g_strdup_printf("gives %s different pieces: that is what %s does", pair, op);
	case DIFFER_IN_GROUP_SIZE: return g_strdup_printf("has %s in groups of different sizes", pair);
	case DIFFER_IN_HAVING_A_SENDER:
		return g_strdup_printf("sends to only one of %s; the other gets zeros", pair);
	default: break;
	}
	if (!hlo_collective_is_permute(split_instr(analysis, link->effect)))
		return g_strdup_printf("has %s in different groups, which may differ on %s", pair, cause);
	g_autofree char *senders = pair_name(&analysis->grid, link->cause.devices);
	return g_strdup_printf("sends %s what %s hold of %s", pair, senders, cause);
}

static char *
annotation_reason(const Replication *analysis, const HloInstr *instr, size_t leaf, HloAxis axis)
{
	const char *what = instr->op == HLO_INFEED ? "an infeed" : "an entry parameter";
	Declared declared = declared_replication(instr, leaf);
	const HloSharding *sharding = hlo_sharding_leaf(hlo_instr_sharding(instr), instr->shape, leaf);
	if (declared == DECLARED_FALSE || (declared == DECLARED_TRUE && axis == HLO_REPLICAS))
		return g_strdup_printf("is %s whose parameter_replication is %s", what,
		                       declared == DECLARED_TRUE ? "true" : "false");
	if (axis == HLO_PARTITIONS)
		return sharding ? g_strdup_printf("is %s with sharding %s", what,
		                                  hlo_sharding_words(analysis->mesh, sharding,
		                                                     hlo_shape_leaf(instr->shape, leaf)))
		                : g_strdup_printf("is %s without a sharding", what);
	return g_strdup(instr->op == HLO_INFEED ? "is an infeed: each replica reads its own"
	                                        : "is an entry parameter without parameter_replication");
}

static char *
source_reason(const Replication *analysis, HloAxis axis, const CauseLink *link)
{
	NodeId node = split_node(analysis, link->effect);
	const HloInstr *instr = analysis->flow.nodes[node].instr;
	const char *op = hlo_instr_opcode_name(instr);
	const uint32_t *devices = link->effect.devices;
	switch (link->rule) {
	case FLOW_DEVICE_ID: return g_strdup_printf("is the device's %s", op);
	case FLOW_ANNOTATION: {
		bool is_along =
		    grid_id(&analysis->grid, axis, devices[0]) != grid_id(&analysis->grid, axis, devices[1]);
		return annotation_reason(analysis, instr, flow_leaf(&analysis->flow, node),
		                         is_along ? axis : other_axis(axis));
	}
	case FLOW_SIDE_EFFECT: return g_strdup_printf("has a side effect (%s)", op);
	case FLOW_OPAQUE:
		if (hlo_instr_flaw(instr))
			return g_strdup_printf("has a fault: %s", hlo_instr_flaw(instr));
		return instr->op == HLO_UNKNOWN
		           ? g_strdup_printf("has the unknown opcode %s", op)
		           : g_strdup_printf("has the unknown attribute %s",
		                             hlo_attr_name(hlo_instr_attr(instr, HLO_ATTR_UNKNOWN)));
	case FLOW_CUSTOM_CALL:
		return g_strdup_printf(
		    "calls \"%s\", which is not known to be pure; see :set pure-custom-calls",
		    hlo_instr_attr(instr, HLO_ATTR_CUSTOM_CALL_TARGET)->string);
	case FLOW_IMPURE_CALLEE:
		return g_strdup("applies a computation whose result may depend on the device");
	case FLOW_UNMODELLED:
		return g_strdup_printf("is a result of %s that the analysis has no rule for", op);
	case FLOW_MISMATCH: return g_strdup("has a shape that does not fit what it reads; see :verify");
	case FLOW_APPLIED:
		return g_strdup(
		    "also runs inside a reducer or the like, on values that the analysis does not follow");
	default: return g_strdup("did not settle, so the analysis gave up on it");
	}
}

static char *
control_reason(const HloInstr *instr, const HloInstr *control, const char *cause)
{
	const char *parting =
	    control->op == HLO_WHILE ? "stop at different iterations" : "take different branches";
	if (instr == control)
		return g_strdup_printf("may %s, as %s decides", parting, cause);
	return g_strdup_printf("runs in %%%s, which may %s, as %s decides", control->name, parting, cause);
}

static char *
forward_reason(const Replication *analysis, const CauseLink *link, const char *cause)
{
	const HloInstr *instr = split_instr(analysis, link->effect),
	               *from = split_instr(analysis, link->cause);
	if (link_comes_round(analysis, link))
		return g_strdup_printf("is %s, going into iteration %" PRId64, cause, link->iteration);
	if (instr->op == HLO_PARAMETER)
		return g_strdup_printf("is passed %s", cause);
	if (instr->op != HLO_WHILE)
		return g_strdup_printf(from->computation == instr->computation ? "is %s" : "returns %s",
		                       cause);
	return from == instr->operands[0]
	           ? g_strdup_printf("starts as %s", cause)
	           : g_strdup_printf("takes %s after iteration %" PRId64, cause, link->iteration);
}

char *
link_reason(const Replication *analysis, HloAxis axis, const CauseLink *link)
{
	if (assumed_state(analysis, axis, split_node(analysis, link->effect)))
		return g_strdup("is assumed to be so; see :assume");
	if (!link->cause.change)
		return link->rule == FLOW_EXCHANGE && link->difference.kind != DIFFER_IN_SENDERS
		           ? exchange_reason(analysis, link, NULL)
		           : source_reason(analysis, axis, link);
	g_autofree char *cause = leaf_name(&analysis->flow, split_node(analysis, link->cause));
	if (link->control)
		return control_reason(split_instr(analysis, link->effect), link->control, cause);
	if (link->rule == FLOW_EXCHANGE)
		return exchange_reason(analysis, link, cause);
	if (link->rule == FLOW_FORWARD)
		return forward_reason(analysis, link, cause);
	return g_strdup_printf("reads %s", cause);
}

char *
support_reason(Replication *analysis, HloAxis axis, NodeId id)
{
	const FlowNode *node = &analysis->flow.nodes[id];
	const char *op = hlo_instr_opcode_name(node->instr);
	if (assumed_state(analysis, axis, id))
		return g_strdup(node->is_value ? "is assumed to be so; see :assume"
		                               : "is declared to run equally often everywhere");
	switch (node->rule) {
	case FLOW_ANNOTATION:
		return annotation_reason(analysis, node->instr, flow_leaf(&analysis->flow, id), axis);
	case FLOW_DEVICE_ID:
		return g_strdup_printf("is the %s, which all %ss share", op, hlo_axis_noun(axis));
	case FLOW_ARITHMETIC:
		return g_strdup("follows from device ids and constants, and was worked out for each device");
	case FLOW_EXCHANGE:
		if (hlo_collective_is_permute(node->instr))
			return g_strdup("sends to these devices from senders that agree");
		return g_strdup_printf("is the %s over %s", op,
		                       collective_groups_text(analysis, node->instr));
	default: return g_strdup("depends on no input");
	}
}

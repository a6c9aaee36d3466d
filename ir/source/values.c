#include "ir/source/values.h"

#include "ir/graph/query.h"
#include "ir/types/layout_words.h"

/* Far more than real programs need. It keeps a question about each of many values linear. */
enum { MOST_STEPS = 200 };

static HloLeaf
same_leaf_of(const HloInstr *other, HloLeaf leaf)
{
	return other && other->shape->n_leaves == leaf.instr->shape->n_leaves ? (HloLeaf){ other, leaf.leaf }
	                                                                      : (HloLeaf){ 0 };
}

static HloLeaf
in_callee(HloLeaf leaf)
{
	return same_leaf_of(leaf.instr->n_called ? leaf.instr->called[0]->root : NULL, leaf);
}

/* What the only caller gives a parameter. */
static HloLeaf
in_caller(const CallGraph *calls, HloLeaf leaf)
{
	CallSites sites = call_graph_callers(calls, leaf.instr->computation);
	if (sites.n != 1)
		return (HloLeaf){ 0 };
	const HloInstr *caller = sites.at[0].instr;
	size_t operand =
	    caller->op == HLO_CONDITIONAL ? 1 + sites.at[0].index : (size_t)leaf.instr->parameter_number;
	bool passes_values = is_control_flow(caller) || caller->op == HLO_FUSION;
	return same_leaf_of(passes_values && operand < caller->n_operands ? caller->operands[operand] : NULL,
	                    leaf);
}

/* The loop whose state the leaf is, as its result or as a parameter; or NULL. */
static const HloInstr *
loop_of_state(const CallGraph *calls, HloLeaf leaf)
{
	const HloInstr *loop = leaf.instr->op == HLO_PARAMETER
	                           ? call_graph_only_caller(calls, leaf.instr->computation)
	                           : leaf.instr;
	return loop && loop->op == HLO_WHILE && same_leaf_of(loop, leaf).instr ? loop : NULL;
}

static bool
loop_changes(const HloInstr *loop, size_t leaf)
{
	HloLeaf at = in_callee((HloLeaf){ loop, leaf });
	for (int step = 0; at.instr && at.instr->op != HLO_PARAMETER && step < MOST_STEPS; step++)
		at = at.instr->op == HLO_COPY ? same_leaf_of(at.instr->operands[0], at)
		                              : hlo_leaf_passed_on(at);
	return !at.instr || at.instr->op != HLO_PARAMETER || at.leaf != leaf;
}

/* The same value under an earlier name. For the state of a loop, that is its first value. */
static HloLeaf
step_back(const CallGraph *calls, HloLeaf leaf)
{
	const HloInstr *instr = leaf.instr;
	if (instr->op == HLO_PARAMETER)
		return in_caller(calls, leaf);
	if (instr->op == HLO_WHILE || instr->op == HLO_BITCAST || hlo_instr_is_custom_call(instr, "Sharding"))
		return same_leaf_of(instr->n_operands ? instr->operands[0] : NULL, leaf);
	return instr->op == HLO_CALL || instr->op == HLO_FUSION ? in_callee(leaf) : hlo_leaf_passed_on(leaf);
}

HloArgument
hlo_leaf_argument(const CallGraph *calls, HloLeaf leaf)
{
	HloArgumentRelation relation = HLO_IS_ARGUMENT;
	for (int step = 0; leaf.instr && step < MOST_STEPS; step++) {
		if (hlo_instr_is_argument(leaf.instr))
			return (HloArgument){ leaf, relation };
		const HloInstr *loop = loop_of_state(calls, leaf);
		if (loop && loop_changes(loop, leaf.leaf))
			relation = HLO_STARTS_AS_ARGUMENT;
		bool copies = leaf.instr->op == HLO_COPY;
		if (copies || leaf.instr->op == HLO_BITCAST)
			relation = MAX(relation, copies ? HLO_COPIES_ARGUMENT : HLO_VIEWS_ARGUMENT);
		leaf = copies ? same_leaf_of(leaf.instr->operands[0], leaf) : step_back(calls, leaf);
	}
	return (HloArgument){ 0 };
}

const char *
hlo_argument_name(const HloInstr *parameter)
{
	HloMetadata metadata = hlo_instr_metadata(parameter);
	const char *name = metadata.op_name;
	/* Other frameworks, and passes, give a parameter the name of an operation. */
	if (!name || metadata.op_type || g_str_has_prefix(name, "XLA_"))
		return NULL;
	return strcspn(name, "/(") < strcspn(name, "[") ? NULL : name;
}

const char *
hlo_argument_label(HloLeaf parameter)
{
	g_autoptr(GString) label = g_string_new(hlo_argument_name(parameter.instr));
	if (!label->len)
		g_string_printf(label, "parameter %" PRId64, parameter.instr->parameter_number);
	hlo_leaf_index_append(label, parameter.instr->shape, parameter.leaf);
	return hlo_intern_string(hlo_text(label->str));
}

static bool
same_line(const HloProvenances *all, const HloInstr *a, const HloInstr *b)
{
	return hlo_provenance_line(hlo_provenance(all, a)) == hlo_provenance_line(hlo_provenance(all, b));
}

/* It has the line of the loop around it, or none: it is scan's own work, not that of the scanned function. */
static bool
serves_loop(const CallGraph *calls, const HloProvenances *all, const HloInstr *instr)
{
	const HloInstr *loop = instr;
	for (int step = 0; loop && loop->op != HLO_WHILE && step < MOST_STEPS; step++)
		loop = call_graph_only_caller(calls, loop->computation);
	return loop && (hlo_provenance(all, instr).basis != HLO_FROM_ITSELF || same_line(all, instr, loop));
}

/* The value that it only stacks, unstacks or rearranges, or NULL. */
static const HloInstr *
moved_operand(const HloInstr *instr)
{
	switch (instr->op) {
	case HLO_DYNAMIC_UPDATE_SLICE: return instr->n_operands > 1 ? instr->operands[1] : NULL;
	case HLO_BROADCAST:
		return instr->shape->count == instr->operands[0]->shape->count ? instr->operands[0] : NULL;
	case HLO_COPY:
	case HLO_DYNAMIC_SLICE:
	case HLO_RESHAPE:
	case HLO_TRANSPOSE: return instr->n_operands ? instr->operands[0] : NULL;
	default: return NULL;
	}
}

/* A scan makes an empty stack before it starts. This gives the stack as the loop leaves it. */
static HloLeaf
once_filled(const HloProvenances *all, HloLeaf leaf)
{
	for (size_t i = 0; i < MIN(leaf.instr->n_uses, MOST_STEPS) && hlo_shape_is_array(leaf.instr->shape);
	     i++) {
		HloUse use = leaf.instr->uses[i];
		const HloInstr *state = use.user, *loop = state->n_uses ? state->uses[0].user : NULL;
		if (state->op == HLO_TUPLE && loop && loop->op == HLO_WHILE &&
		    use.index < loop->shape->n_elements && loop->shape->elements[use.index]->n_leaves == 1 &&
		    same_line(all, leaf.instr, loop))
			return (HloLeaf){ loop, loop->shape->first_leaf[use.index] };
	}
	return leaf;
}

const HloInstr *
hlo_leaf_maker(const CallGraph *calls, const HloProvenances *all, HloLeaf leaf)
{
	const HloInstr *maker = leaf.instr;
	HloLeaf at = once_filled(all, leaf);
	for (int step = 0; at.instr && step < MOST_STEPS; step++) {
		const HloInstr *loop = loop_of_state(calls, at);
		HloLeaf next = loop && loop_changes(loop, at.leaf) ? in_callee((HloLeaf){ loop, at.leaf })
		                                                   : step_back(calls, at);
		if (!next.instr && !hlo_instr_only_names(at.instr) && at.instr->op != HLO_CONSTANT) {
			maker = at.instr;
			if (moved_operand(maker) && serves_loop(calls, all, maker))
				next = same_leaf_of(moved_operand(maker), at);
		}
		at = next;
	}
	return maker;
}

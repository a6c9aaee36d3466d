/* The mandatory constraints that instructions bring with them, before anything is propagated. */
#include "ir/graph/layout_rules.h"
#include "passes/layout/solver.h"

static void
fix_as_written(LayoutSolver *s, HloInstr *instr, LayoutRule rule)
{
	fix_instr(s, instr, layouts_of_shape(s, instr->shape), (LayoutRequest){ .rule = rule });
}

static void
constrain_collective(LayoutSolver *s, HloInstr *collective)
{
	const HloShape *shape = collective->shape;
	fix_as_written(s, collective, RULE_COLLECTIVE);
	for (size_t i = 0; i < collective->n_operands; i++)
		fix_operand_as(s, collective, i, i < shape->n_elements ? shape->elements[i] : shape,
		               RULE_COLLECTIVE);
}

static void
constrain_alone(LayoutSolver *s, HloInstr *instr)
{
	if (instr->op == HLO_INFEED) {
		fix_as_written(s, instr, RULE_INFEED);
	} else if (instr->op == HLO_OUTFEED) {
		const HloAttr *shape = hlo_instr_attr(instr, HLO_ATTR_OUTFEED_SHAPE);
		fix_operand_as(s, instr, 0, shape ? shape->shape : instr->operands[0]->shape, RULE_OUTFEED);
	} else if (instr->op == HLO_PARAMETER && !s->scope->leader) {
		fix_instr(s, instr, s->scope->parameters[instr->parameter_number],
		          (LayoutRequest){ .rule = RULE_SIGNATURE });
	} else if (hlo_op_is(instr->op, HLO_OP_COLLECTIVE) &&
	           hlo_instr_flag(instr, HLO_ATTR_CONSTRAIN_LAYOUT)) {
		constrain_collective(s, instr);
	}
	if (s->scope->has_channels)
		constrain_channel_end(s, instr);
}

static void
constrain_call(LayoutSolver *s, HloInstr *call)
{
	const LayoutScope *callee = scope_of(s, call->called[0]);
	fix_instr(s, call, callee->result, (LayoutRequest){ .rule = RULE_CALL });
	for (size_t i = 0; i < call->n_operands; i++)
		fix_operand(s, call, i, callee->parameters[i], (LayoutRequest){ .rule = RULE_CALL });
}

/* Writes one side of a signature over another, from the first leaf at `to` on. */
static void
overwrite(LayoutSolver *s, LayoutPlace to, const Constraint *from, LayoutRule rule)
{
	for (; to.leaf < to.instr->shape->n_leaves; to.leaf++) {
		const Constraint *choice = &from[to.leaf];
		set_signature(
		    s, to, (LayoutRequest){ .layout = choice->layout, .rule = rule, .cause = choice->step });
	}
}

static void
constrain_while(LayoutSolver *s, HloInstr *loop)
{
	const Constraint *state = scope_of(s, loop->called[HLO_WHILE_BODY])->result;
	for (size_t i = 0; i < loop->n_called; i++)
		overwrite(s, (LayoutPlace){ loop->called[i]->parameters[0], AT_PARAMETER, 0 }, state,
		          RULE_LOOP_PARAMETER);
	fix_operand(s, loop, 0, state, (LayoutRequest){ .rule = RULE_WHILE });
	fix_instr(s, loop, state, (LayoutRequest){ .rule = RULE_WHILE });
}

static const HloComputation *
choose_leader(LayoutSolver *s, HloInstr *conditional)
{
	const HloComputation *leader = NULL;
	for (size_t i = 0; i < conditional->n_called; i++) {
		const HloShape *operand = conditional->operands[i + 1]->shape;
		bool takes_nothing = hlo_shape_is_tuple(operand) && operand->n_elements == 0;
		if (!takes_nothing && (!leader || conditional->called[i]->n_instrs > leader->n_instrs))
			leader = conditional->called[i];
	}
	if (s->round == 0 && has_ordered_leaf(conditional->shape)) {
		rewrite_begin(s->rw, "leader", conditional);
		if (leader)
			rewrite_done(s->rw,
			             "%%%s leads: no branch that takes a value has more than its %" PRIu32
			             " instructions",
			             leader->name, leader->n_instrs);
		else
			rewrite_done(s->rw, "no branch takes a value, so the first leads");
	}
	return leader ? leader : conditional->called[0];
}

/* The first leaf in which two results differ, or -1. */
static int64_t
first_difference(const Constraint *a, const Constraint *b, size_t n_leaves)
{
	for (size_t leaf = 0; leaf < n_leaves; leaf++)
		if (a[leaf].layout && a[leaf].layout->bare != b[leaf].layout->bare)
			return (int64_t)leaf;
	return -1;
}

static void
constrain_conditional(LayoutSolver *s, HloInstr *conditional)
{
	const LayoutScope *leader = scope_of(s, choose_leader(s, conditional));
	for (size_t i = 0; i < conditional->n_called; i++) {
		LayoutScope *branch = scope_of(s, conditional->called[i]);
		int64_t leaf = first_difference(branch->result, leader->result, conditional->shape->n_leaves);
		if (leaf < 0) {
			fix_operand(s, conditional, i + 1, branch->parameters[0],
			            (LayoutRequest){ .rule = RULE_BRANCH });
			continue;
		}
		branch->leader = leader->computation;
		s->scope->is_unsettled = true;
		rewrite_begin(s->rw, "override", conditional);
		rewrite_because(s->rw, leader->result[leaf].step);
		rewrite_done(s->rw,
		             "%%%s returns %s where %%%s returns %s, so it will be solved again to match",
		             branch->computation->name, branch->result[leaf].layout->text,
		             leader->computation->name, leader->result[leaf].layout->text);
	}
	fix_instr(s, conditional, leader->result, (LayoutRequest){ .rule = RULE_LEADER });
}

bool
is_constrained_call(const HloInstr *instr)
{
	return instr->op == HLO_CUSTOM_CALL && hlo_instr_attr(instr, HLO_ATTR_OPERAND_LAYOUT_CONSTRAINTS);
}

void
add_fixed_constraints(LayoutSolver *s)
{
	const LayoutScope *scope = s->scope;
	const InstrOrders *orders = &scope->orders;
	for (size_t i = 0; i < orders->n; i++)
		constrain_alone(s, orders_at(orders, orders->listed, i));
	for (size_t i = 0; scope->has_calls && i < orders->n; i++) {
		HloInstr *instr = orders_at(orders, orders->listed, i);
		if (instr->op == HLO_CALL)
			constrain_call(s, instr);
		else if (instr->op == HLO_WHILE)
			constrain_while(s, instr);
		else if (instr->op == HLO_CONDITIONAL)
			constrain_conditional(s, instr);
	}
	LayoutPlace result = { scope->computation->root, AT_RESULT, 0 };
	if (scope->leader)
		overwrite(s, result, scope_of(s, scope->leader)->result, RULE_LEADER);
	enqueue(s, result, NULL);
}

void
add_custom_call_constraints(LayoutSolver *s)
{
	for (size_t i = 0; s->scope->has_constrained_calls && i < s->scope->orders.n; i++) {
		HloInstr *call = orders_at(&s->scope->orders, s->scope->orders.post, i);
		if (!is_constrained_call(call))
			continue;
		const HloAttr *listed = hlo_instr_attr(call, HLO_ATTR_OPERAND_LAYOUT_CONSTRAINTS);
		fix_as_written(s, call, RULE_CUSTOM_CALL);
		bool like_result = hlo_instr_is_custom_call(call, "LayoutConstraint");
		for (size_t at = 0; at < MIN(call->n_operands, listed->shape->n_elements); at++)
			fix_operand_as(s, call, at, like_result ? call->shape : listed->shape->elements[at],
			               RULE_CUSTOM_CALL);
	}
}

/* Solves every computation twice, without touching the module. */
#include "ir/graph/flaw.h"
#include "passes/layout/solver.h"

static void
give_default(LayoutSolver *s, LogicalBuffer *buffer)
{
	bool is_literal = buffer->creator->op == HLO_CONSTANT;
	LayoutRequest request = { .layout = is_literal ? buffer->shape->layout : buffer->shape->plain->layout,
		                  .rule = is_literal ? RULE_LITERAL : RULE_DEFAULT };
	const HloLayout *chosen = guide_layout(s, place_of_buffer(buffer));
	if (chosen) {
		/* All that the guide has left open is row-major; a literal may be written otherwise. */
		request.rule = chosen->bare == request.layout->bare ? request.rule : RULE_GUIDE;
		request.layout = chosen;
	}
	constrain_buffer(s, buffer, request);
	if (is_ordered(buffer->shape))
		propagate_layouts(s);
}

static void
give_defaults(LayoutSolver *s)
{
	const InstrOrders *orders = &s->scope->orders;
	for (size_t i = 0; i < orders->n; i++) {
		const HloInstr *instr = orders_at(orders, orders->defaults, i);
		for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++) {
			LogicalBuffer *buffer = buffer_behind(s->buffers, instr, leaf);
			if (!buffer->constraint.layout && hlo_shape_is_array(buffer->shape))
				give_default(s, buffer);
		}
	}
}

static void
announce(LayoutSolver *s)
{
	const LayoutScope *scope = s->scope;
	const char *signature = "its signature of round 0 is in force";
	if (scope->computation == s->module->entry && scope->has_signature)
		signature = "the entry layout is in force";
	else if (!scope->has_signature)
		signature = "it has no signature yet, so it chooses for itself";
	else if (scope->leader)
		signature = "it must return what the leading branch does, and its parameter is free";
	else if (scope->caller && scope->caller->op == HLO_WHILE)
		signature = "its parameter has the layout that the loop's body returned in round 0";
	rewrite_begin_computation(s->rw, "begin", scope->computation);
	rewrite_done(s->rw, "round %d; %s", s->round, signature);
	if (s->round == 1)
		s->record->second_round[scope->computation->id] = rewrite_trace(s->rw)->n_steps;
}

static void
solve_computation(LayoutSolver *s)
{
	if (s->scope->has_orders)
		announce(s);
	if (s->round > 0 || s->scope->pins)
		clear_constraints(s);
	s->scope->is_unsettled |= s->scope->has_orders ? !s->scope->has_signature : s->scope->caller != NULL;
	add_pin_constraints(s);
	add_fixed_constraints(s);
	if (s->for_cpu)
		add_cpu_constraints(s);
	if (s->for_gpu)
		add_gpu_constraints(s);
	add_custom_call_constraints(s);
	propagate_layouts(s);
	follow_guide(s, false);
	give_defaults(s);
	follow_guide(s, true);
	record_signature(s);
	if (s->round == 0)
		record_channels(s, s->scope, false);
}

static void
solve_round(LayoutSolver *s, int round)
{
	s->round = round;
	for (guint i = 0; i < s->computations->len && !s->failure; i++) {
		s->scope = scope_of(s, s->computations->pdata[i]);
		if (round == 0 || s->scope->is_unsettled || s->scope->has_channels) {
			solve_computation(s);
		} else if (s->scope->has_orders) {
			rewrite_begin_computation(s->rw, "begin", s->scope->computation);
			rewrite_done(
			    s->rw,
			    "round 1; nothing that it depends on has changed, so round 0's answer stands");
		}
	}
}

static bool
check_instr(const HloInstr *instr, GError **error)
{
	if (instr->op == HLO_BITCAST)
		return hlo_fail(error,
		                "%%%s in %%%s is a bitcast, whose meaning depends on the layouts that "
		                "it has; go to a revision from before layout assignment",
		                instr->name, instr->computation->name);
	if (instr->op == HLO_WHILE && hlo_instr_flaw(instr))
		return hlo_fail(error, "the state of %%%s can have no layout, since %s; mend it with :edit",
		                instr->name, hlo_instr_flaw(instr));
	return true;
}

static bool
open_scope(LayoutSolver *s, HloComputation *computation, uint32_t first_new_id, uint8_t *marks,
           GError **error)
{
	LayoutScope *scope = scope_of(s, computation);
	scope->computation = computation;
	scope->orders = order_instrs(computation, first_new_id, marks, &s->arena);
	scope->result = hlo_arena_new(&s->arena, Constraint, computation->root->shape->n_leaves);
	scope->parameters = hlo_arena_new(&s->arena, Constraint *, computation->n_parameters);
	for (size_t i = 0; i < computation->n_parameters; i++)
		scope->parameters[i] =
		    hlo_arena_new(&s->arena, Constraint, computation->parameters[i]->shape->n_leaves);
	for (size_t at = 0; at < scope->orders.n; at++) {
		HloInstr *instr = orders_at(&scope->orders, scope->orders.listed, at);
		if (!check_instr(instr, error))
			return false;
		s->operands[instr->id].arrays = hlo_arena_new(&s->arena, Constraint, instr->n_operands);
		for (size_t i = 0; i < instr->n_operands; i++)
			s->operands[instr->id].has_tuple |= hlo_shape_is_tuple(instr->operands[i]->shape);
		scope->has_orders = scope->has_orders || has_ordered_leaf(instr->shape);
		bool calls = instr->op == HLO_CALL || instr->op == HLO_WHILE || instr->op == HLO_CONDITIONAL;
		for (size_t i = 0; calls && i < instr->n_called; i++)
			scope_of(s, instr->called[i])->caller = instr;
		scope->has_constrained_calls |= is_constrained_call(instr);
		scope->has_calls |= calls;
		scope->has_channels |= channel_binds(s, instr);
	}
	return true;
}

static bool
open_scopes(LayoutSolver *s, uint32_t first_new_id, GError **error)
{
	uint32_t n_instrs = hlo_module_instr_ids(s->module),
	         n_computations = hlo_module_computation_ids(s->module);
	s->scopes = hlo_arena_new(&s->arena, LayoutScope, n_computations);
	s->operands = hlo_arena_new(&s->arena, OperandLayouts, n_instrs);
	HloArena *kept = &rewrite_trace(s->rw)->arena;
	s->record->second_round = hlo_arena_new(kept, StepNumber, n_computations);
	*s->buffers = (Buffers){ .instrs = hlo_arena_new(kept, InstrBuffers, n_instrs), .n_ids = n_instrs };
	g_autofree uint8_t *marks = g_new0(uint8_t, 2 * (size_t)n_instrs);
	for (guint i = 0; i < s->computations->len; i++)
		if (!open_scope(s, s->computations->pdata[i], first_new_id, marks, error) ||
		    !buffers_add_computation(s->buffers, s->computations->pdata[i], kept, error))
			return false;
	return true;
}

bool
solve_layouts(LayoutSolver *s, GError **error)
{
	uint32_t first_new_id = hlo_module_instr_ids(s->module);
	prepare_copies(s);
	if (!open_scopes(s, first_new_id, error) || !read_guide(s, error) || !read_channel_table(s, error) ||
	    !read_pins(s, error) || !start_signatures(s, error))
		return false;
	solve_round(s, 0);
	if (!s->failure) {
		for (guint i = 0; i < s->computations->len; i++)
			record_channels(s, scope_of(s, s->computations->pdata[i]), true);
		settle_aliases(s);
		solve_round(s, 1);
	}
	if (!s->failure)
		return true;
	g_propagate_error(error, g_steal_pointer(&s->failure));
	return false;
}

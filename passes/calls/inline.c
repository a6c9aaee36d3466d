#include "passes/calls/inline.h"

#include "passes/core/replace.h"

/* The later parts of an asynchronous operation may name its body again. */
static void
give_own_body(HloInstr *copy)
{
	if (copy->op == HLO_FUSION || copy->op == HLO_ASYNC_START)
		hlo_set_called(copy, 0, clone_with_bodies(copy->called[0]));
	else if (is_async_part(copy) && !hlo_op_is(copy->op, HLO_OP_STARTS) && copy->n_called &&
	         copy->operands[0]->n_called)
		hlo_set_called(copy, 0, copy->operands[0]->called[0]);
}

HloComputation *
clone_with_bodies(HloComputation *original)
{
	HloComputation *clone = hlo_clone_computation(original, NULL);
	HLO_EACH_INSTR (instr, clone)
		give_own_body(instr);
	return clone;
}

HloInstr *
copy_instr(const HloInstr *instr, HloInstr *before, GHashTable *copies, bool moving)
{
	g_autofree HloInstr **operands = g_new(HloInstr *, instr->n_operands);
	for (size_t i = 0; i < instr->n_operands; i++)
		operands[i] = g_hash_table_lookup(copies, instr->operands[i]);
	HloNewInstr what = hlo_instr_like(instr);
	what.operands = operands;
	HloInstr *copy = hlo_add(before->computation, before, &what);
	if (!moving)
		give_own_body(copy);
	g_hash_table_insert(copies, (HloInstr *)instr, copy);
	return copy;
}

bool
is_transfer(const HloInstr *instr)
{
	return IS_ONE_OF(instr->op, HLO_SEND, HLO_SEND_DONE, HLO_RECV, HLO_RECV_DONE);
}

bool
require_inlinable(Rewrite *rw, const HloInstr *site, const HloComputation *callee)
{
	if (site->pinned || hlo_instr_is_opaque(site))
		return rewrite_decline(rw, "an attribute that hlosh does not know concerns it");
	if (g_strcmp0(callee->thread, site->computation->thread) != 0)
		return rewrite_decline(rw, "%%%s runs on another thread", callee->name);
	if (shardings_conflict(site, callee->root))
		return rewrite_decline(rw, "it reshards the result of %%%s", callee->name);
	for (size_t i = 0; i < site->n_operands; i++)
		if (shardings_conflict(site->operands[i], callee->parameters[i]))
			return rewrite_decline(rw, "%%%s reshards %%%s", callee->name,
			                       site->operands[i]->name);
	HLO_EACH_INSTR (instr, callee) {
		if (instr->pinned || hlo_instr_is_opaque(instr))
			return rewrite_decline(rw, "hlosh does not know all about %%%s, so it cannot copy it",
			                       instr->name);
		if (is_transfer(instr) && callee->n_callers > 1)
			return rewrite_decline(rw, "a copy of %%%s would use its channel again", instr->name);
	}
	return true;
}

/* `value` as the users of `model` need it: with its sharding, and its layout where that shows. */
static HloInstr *
in_place_of(const HloInstr *model, HloInstr *value, HloInstr *site)
{
	if (!hlo_shape_compatible(model->shape, value->shape) && hlo_shape_is_array(model->shape))
		value =
		    hlo_add(site->computation, site,
		            &(HloNewInstr){ .op = HLO_CONVERT, .shape = model->shape, HLO_OPERANDS(value) });
	if (!hlo_shape_equal_with_layout(model->shape, value->shape) && layout_is_observed(model))
		value = hlo_add(site->computation, site,
		                &(HloNewInstr){ .op = HLO_COPY, .shape = model->shape, HLO_OPERANDS(value) });
	if (!hlo_instr_sharding(value) && value->op != HLO_PARAMETER && !hlo_instr_is_opaque(value))
		hlo_set_attr(value, HLO_ATTR_SHARDING, hlo_instr_attr(model, HLO_ATTR_SHARDING));
	return value;
}

/* Only the instructions at either end of the body need the site's edges; the others follow from those. */
static void
copy_control_edges(const HloInstr *instr, HloInstr *copy, const HloInstr *site, GHashTable *copies)
{
	bool starts = true;
	for (size_t i = 0; i < hlo_instr_n_inputs(instr); i++) {
		const HloInstr *input = hlo_instr_input(instr, i);
		starts &= input->op == HLO_PARAMETER;
		if (i >= instr->n_operands)
			hlo_add_control_edge(g_hash_table_lookup(copies, input), copy);
	}
	if (!site->control)
		return;
	for (size_t i = 0; starts && i < site->control->n_predecessors; i++)
		hlo_add_control_edge(site->control->predecessors[i], copy);
	if (instr->n_uses || (instr->control && instr->control->n_successors))
		return;
	/* A new edge reorders the site's successors. */
	size_t count = site->control->n_successors;
	g_autofree HloInstr **successors = g_memdup2(site->control->successors, count * sizeof(HloInstr *));
	for (size_t i = 0; i < count; i++)
		hlo_add_control_edge(copy, successors[i]);
}

void
inline_computation(HloInstr *site, HloComputation *callee)
{
	bool moving = callee->n_callers == 1 && !callee->pinned;
	g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
	for (size_t i = 0; i < site->n_operands; i++)
		g_hash_table_insert(copies, callee->parameters[i],
		                    in_place_of(callee->parameters[i], site->operands[i], site));
	HLO_EACH_INSTR (instr, callee)
		if (instr->op != HLO_PARAMETER)
			copy_control_edges(instr, copy_instr(instr, site, copies, moving), site, copies);
	hlo_replace_uses(site, in_place_of(site, g_hash_table_lookup(copies, callee->root), site));
	hlo_remove(site);
	remove_uncalled(site);
}

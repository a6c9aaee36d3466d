#include "passes/reduce/moves.h"

#include "ir/graph/flaw.h"
#include "passes/core/pass.h"

static void
add_site(GArray *sites, HloInstr *instr, size_t index)
{
	g_array_append_vals(sites, &(MoveSite){ instr, index }, 1);
}

static bool
is_in_entry(const HloInstr *instr)
{
	return instr->computation == instr->computation->module->entry;
}

/* Cutting: results are dropped, and other values become parameters or zeros. */

static void
find_outer_cuts(HloInstr *instr, GArray *sites)
{
	bool only_a_result = instr->n_uses == 0 || hlo_instr_is_root(instr->uses[0].user);
	if (is_in_entry(instr) ? instr->op != HLO_PARAMETER || only_a_result
	                       : hlo_instr_is_root(instr) && instr->computation->n_callers == 0)
		add_site(sites, instr, 0);
}

static void
find_inner_cuts(HloInstr *instr, GArray *sites)
{
	bool leaf_in_use = instr->n_operands == 0 && instr->n_uses > 0;
	if (!is_in_entry(instr) && instr->op != HLO_PARAMETER && !leaf_in_use)
		add_site(sites, instr, 0);
}

static void
apply_cut(MoveSite site, HloCutPlan *plan)
{
	plan->cut[site.instr->id] = true;
}

/* A called computation becomes the whole module. */

static void
find_callees(HloInstr *instr, GArray *sites)
{
	if (!is_in_entry(instr) && hlo_instr_is_root(instr))
		add_site(sites, instr, 0);
}

static void
apply_enter(MoveSite site, HloCutPlan *plan)
{
	hlo_cut_plan_enter(plan, site.instr->computation);
}

/* An instruction's users read an operand of its shape instead, or the element that it takes from a tuple. */

static const HloInstr *
bypass_of(MoveSite site)
{
	const HloInstr *operand = site.instr->operands[site.index];
	if (site.instr->op == HLO_GET_TUPLE_ELEMENT && operand->op == HLO_TUPLE)
		return operand->operands[hlo_instr_int(site.instr, HLO_ATTR_INDEX, 0)];
	return operand;
}

static void
find_bypasses(HloInstr *instr, GArray *sites)
{
	for (size_t i = 0; i < instr->n_operands; i++)
		if (hlo_shape_compatible(bypass_of((MoveSite){ instr, i })->shape, instr->shape))
			add_site(sites, instr, i);
}

static void
apply_bypass(MoveSite site, HloCutPlan *plan)
{
	plan->stand_in[site.instr->id] = bypass_of(site);
}

/* A loop's state loses an element. */

static bool
is_only_taken_apart(const HloInstr *tuple)
{
	for (size_t i = 0; i < tuple->n_uses; i++)
		if (tuple->uses[i].user->op != HLO_GET_TUPLE_ELEMENT)
			return false;
	return true;
}

static bool
has_plain_state(const HloInstr *loop)
{
	const HloComputation *body = loop->called[HLO_WHILE_BODY],
	                     *condition = loop->called[HLO_WHILE_CONDITION];
	return !hlo_instr_flaw(loop) && body->n_callers == 1 && condition->n_callers == 1 &&
	       body->root->op == HLO_TUPLE && loop->operands[0]->n_uses == 1 && is_only_taken_apart(loop) &&
	       is_only_taken_apart(body->parameters[0]) && is_only_taken_apart(condition->parameters[0]);
}

static void
find_loop_elements(HloInstr *instr, GArray *sites)
{
	if (instr->op == HLO_WHILE && has_plain_state(instr))
		for (size_t i = 0; i < instr->shape->n_elements; i++)
			add_site(sites, instr, i);
}

static void
drop_operand(HloInstr *instr, size_t index)
{
	g_autoptr(GPtrArray) operands = g_ptr_array_new();
	for (size_t i = 0; i < instr->n_operands; i++)
		if (i != index)
			g_ptr_array_add(operands, instr->operands[i]);
	hlo_set_operands(instr, (HloInstr **)operands->pdata, operands->len);
}

static void
drop_element(HloInstr *tuple, size_t index, HloCutPlan *plan)
{
	g_autoptr(GPtrArray) elements = g_ptr_array_new();
	for (size_t i = 0; i < tuple->shape->n_elements; i++)
		if (i != index)
			g_ptr_array_add(elements, (void *)tuple->shape->elements[i]);
	hlo_set_shape(tuple, hlo_shape_tuple((const HloShape **)elements->pdata, elements->len));
	hlo_set_attr(tuple, HLO_ATTR_SHARDING, NULL);
	hlo_set_attr(tuple, HLO_ATTR_PARAMETER_REPLICATION, NULL);
	if (tuple->op == HLO_TUPLE)
		drop_operand(tuple, index);
	for (size_t i = 0; i < tuple->n_uses; i++) {
		HloInstr *user = tuple->uses[i].user;
		int64_t taken = hlo_instr_int(user, HLO_ATTR_INDEX, -1);
		if (taken == (int64_t)index)
			plan->cut[user->id] = true;
		else if (taken > (int64_t)index)
			hlo_set_attr(user, HLO_ATTR_INDEX, hlo_attr_of_int(HLO_ATTR_INDEX, taken - 1));
	}
}

static void
apply_drop_loop_element(MoveSite site, HloCutPlan *plan)
{
	HloInstr *loop = site.instr;
	const HloComputation *body = loop->called[HLO_WHILE_BODY],
	                     *condition = loop->called[HLO_WHILE_CONDITION];
	HloInstr *states[] = { loop->operands[0], loop, body->parameters[0], body->root,
		               condition->parameters[0] };
	for (size_t i = 0; i < G_N_ELEMENTS(states); i++)
		drop_element(states[i], site.index, plan);
	plan->cut[loop->operands[0]->id] |= loop->operands[0]->op != HLO_TUPLE;
}

/* A call or a fusion loses an operand that its callee does not read. */

static void
find_unread_operands(HloInstr *instr, GArray *sites)
{
	if ((instr->op != HLO_CALL && instr->op != HLO_FUSION) || instr->called[0]->n_callers != 1)
		return;
	for (size_t i = 0; i < instr->called[0]->n_parameters; i++) {
		const HloInstr *parameter = instr->called[0]->parameters[i];
		if (parameter->n_uses == 0 && !hlo_instr_is_root(parameter))
			add_site(sites, instr, i);
	}
}

static void
apply_drop_argument(MoveSite site, G_GNUC_UNUSED HloCutPlan *plan)
{
	const HloComputation *callee = site.instr->called[0];
	hlo_remove(callee->parameters[site.index]);
	for (size_t i = site.index; i < callee->n_parameters; i++)
		hlo_set_parameter_number(callee->parameters[i + 1], (int64_t)i);
	drop_operand(site.instr, site.index);
}

/* All calls are inlined. */

static void
find_first_call(HloInstr *instr, GArray *sites)
{
	if (instr->op == HLO_CALL && sites->len == 0)
		add_site(sites, instr, 0);
}

static void
apply_inlining(MoveSite site, HloCutPlan *plan)
{
	HloModule *module = site.instr->computation->module;
	/* If it fails, the candidate is no smaller and is passed over. */
	trace_free(pass_run(pass_find("call-inliner", NULL), module, NULL, NULL));
	hlo_cut_plan_clear(plan);
	*plan = hlo_cut_plan_new(module);
	hlo_cut_plan_enter(plan, module->entry);
}

const Move reduce_moves[] = {
	{ .find = find_outer_cuts, .apply = apply_cut },
	{ .find = find_callees, .apply = apply_enter, .one_at_a_time = true },
	{ .find = find_inner_cuts, .apply = apply_cut },
	{ .find = find_bypasses, .apply = apply_bypass },
	{ .find = find_loop_elements, .apply = apply_drop_loop_element },
	{ .find = find_unread_operands, .apply = apply_drop_argument },
	{ .find = find_first_call, .apply = apply_inlining, .one_at_a_time = true },
	{ 0 },
};

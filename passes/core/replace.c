#include "passes/core/replace.h"
#include "ir/graph/flaw.h"

const char *
why_must_stay(const HloInstr *instr)
{
	if (hlo_instr_has_control_edges(instr))
		return "control dependencies order it";
	if (instr->pinned)
		return "an attribute that hlosh does not know names it";
	if (hlo_instr_flaw(instr))
		return hlo_instr_flaw(instr);
	if (hlo_instr_is_opaque(instr))
		return "it has an opcode or attribute that hlosh does not know";
	return NULL;
}

bool
is_async_part(const HloInstr *instr)
{
	return hlo_op_is(instr->op, HLO_OP_STARTS | HLO_OP_FINISHES) || instr->op == HLO_ASYNC_UPDATE;
}

bool
require_no_objection(Rewrite *rw, const char *objection)
{
	return !objection || rewrite_decline(rw, "%s", objection);
}

bool
require_no_effect(Rewrite *rw, const HloInstr *instr, const HloInstr *source)
{
	if (!source)
		return true;
	const char *effect = hlo_instr_flaw(source) ? "has a fault that :verify warns of"
	                     : hlo_instr_is_opaque(source)
	                         ? "has an opcode or attribute that hlosh does not know"
	                         : "has a side effect";
	if (source == instr)
		return rewrite_decline(rw, "it %s", effect);
	return rewrite_decline(rw, "it runs %%%s, which %s", source->name, effect);
}

bool
require_pure(Rewrite *rw, const HloInstr *instr)
{
	return require_no_objection(rw, why_must_stay(instr)) &&
	       require_no_effect(rw, instr, effects_of_instr(rewrite_effects(rw), instr));
}

bool
layout_is_observed(const HloInstr *instr)
{
	for (size_t i = 0; i < instr->n_uses; i++)
		if (instr->uses[i].user->op == HLO_BITCAST)
			return true;
	return instr == instr->computation->module->entry->root;
}

bool
shardings_conflict(const HloInstr *a, const HloInstr *b)
{
	const HloSharding *first = hlo_instr_sharding(a), *second = hlo_instr_sharding(b);
	return first && second && !hlo_sharding_equal(first, second);
}

static bool
require_stand_in(Rewrite *rw, const HloInstr *old, const HloInstr *with, bool any_layout)
{
	if (!require_no_objection(rw, why_must_stay(old)))
		return false;
	if (!hlo_shape_compatible(old->shape, with->shape))
		return rewrite_decline(rw, "%%%s has another shape", with->name);
	if (!any_layout && !hlo_shape_equal_with_layout(old->shape, with->shape))
		return rewrite_decline(rw, "%%%s has another layout", with->name);
	if (shardings_conflict(old, with))
		return rewrite_decline(rw, "%%%s has another sharding", with->name);
	bool takes_sharding = hlo_instr_sharding(old) && !hlo_instr_sharding(with);
	if (takes_sharding && (with->op == HLO_PARAMETER || hlo_instr_is_opaque(with)))
		return rewrite_decline(rw, "its sharding cannot move to %%%s", with->name);
	return true;
}

bool
require_replaceable(Rewrite *rw, const HloInstr *old, const HloInstr *with)
{
	return require_stand_in(rw, old, with, false);
}

bool
require_forwardable(Rewrite *rw, const HloInstr *old, const HloInstr *with)
{
	return require_stand_in(rw, old, with, !layout_is_observed(old));
}

void
replace_and_clean(Rewrite *rw, HloInstr *old, HloInstr *with)
{
	if (!hlo_instr_sharding(with))
		hlo_set_attr(with, HLO_ATTR_SHARDING, hlo_instr_attr(old, HLO_ATTR_SHARDING));
	hlo_replace_uses(old, with);
	remove_unused(rw, old);
}

static bool
is_unused(Rewrite *rw, const HloInstr *instr)
{
	if (instr->removed || instr->n_uses || hlo_instr_is_root(instr) || instr->op == HLO_PARAMETER)
		return false;
	return !why_must_stay(instr) && !is_async_part(instr) &&
	       !effects_of_instr(rewrite_effects(rw), instr);
}

void
remove_unused(Rewrite *rw, HloInstr *instr)
{
	g_autoptr(GPtrArray) pending = g_ptr_array_new();
	g_ptr_array_add(pending, instr);
	while (pending->len) {
		HloInstr *next = g_ptr_array_steal_index(pending, pending->len - 1);
		if (!is_unused(rw, next))
			continue;
		hlo_remove(next);
		remove_uncalled(next);
		for (size_t i = 0; i < next->n_operands; i++)
			g_ptr_array_add(pending, next->operands[i]);
	}
}

void
remove_uncalled(const HloInstr *caller)
{
	for (size_t i = 0; i < caller->n_called; i++) {
		HloComputation *callee = caller->called[i];
		if (callee->removed || callee->n_callers || callee->pinned || callee == callee->module->entry)
			continue;
		hlo_remove_computation(callee);
		HLO_EACH_INSTR (instr, callee)
			remove_uncalled(instr);
	}
}

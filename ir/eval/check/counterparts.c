/* Which inner values of two modules ought to be equal, and where the second module was edited. */
#include "ir/eval/check/checker.h"

#include "ir/eval/machine/plan.h"
#include "ir/graph/query.h"

static void
compare_instr(InstrCounterpart *all, const bool *unchanged_callees, const HloInstr *instr,
              const HloInstr *was)
{
	InstrCounterpart *it = &all[instr->id];
	*it = (InstrCounterpart){ .was = was, .edited = true };
	if (!was)
		return;
	it->same_operands = was->n_operands == instr->n_operands;
	for (size_t i = 0; it->same_operands && i < instr->n_operands; i++)
		it->same_operands = all[instr->operands[i]->id].was == was->operands[i];
	it->edited = !it->same_operands || !hlo_instr_same_operation(instr, was) ||
	             was->n_called != instr->n_called || !hlo_shape_compatible(was->shape, instr->shape) ||
	             hlo_instr_is_root(was) != hlo_instr_is_root(instr);
	bool calls_unchanged = true;
	for (size_t i = 0; !it->edited && i < instr->n_called; i++) {
		it->edited = all[instr->called[i]->root->id].was != was->called[i]->root;
		calls_unchanged &= unchanged_callees[instr->called[i]->id];
	}
	/* No one sees the values inside a reducer, so an edit there counts as its caller's. */
	it->edited |= !calls_unchanged && !instr_enters_callee(instr);
	it->unchanged = !it->edited && calls_unchanged;
}

/* A computation with several callers runs in step only if they come in the order that they had. */
static void
mark_in_step(InstrCounterpart *all, const HloModule *after)
{
	g_autofree bool *out_of_step = g_new0(bool, hlo_module_computation_ids(after));
	g_autofree const HloInstr **last_caller = g_new0(const HloInstr *, hlo_module_computation_ids(after));
	for (const HloComputation *computation = after->last; computation; computation = computation->prev) {
		HLO_EACH_INSTR (instr, computation) {
			const HloInstr *was = all[instr->id].was;
			all[instr->id].in_step = was && !out_of_step[computation->id];
			for (size_t i = 0; i < instr->n_called; i++) {
				uint32_t callee = instr->called[i]->id;
				const HloInstr *last = last_caller[callee];
				bool in_order = was && (!last || last->computation != was->computation ||
				                        last->position <= was->position);
				out_of_step[callee] |= out_of_step[computation->id] ||
				                       (instr->called[i]->n_callers > 1 && !in_order);
				last_caller[callee] = was;
			}
		}
	}
}

InstrCounterpart *
counterparts_new(const HloModule *after, HloCounterpartOf match, void *data)
{
	InstrCounterpart *all = g_new0(InstrCounterpart, hlo_module_instr_ids(after));
	g_autofree bool *unchanged = g_new0(bool, hlo_module_computation_ids(after));
	HLO_EACH_COMPUTATION (computation, after) {
		unchanged[computation->id] = true;
		HLO_EACH_INSTR (instr, computation) {
			compare_instr(all, unchanged, instr, match(instr, data));
			unchanged[computation->id] &= all[instr->id].unchanged;
		}
	}
	mark_in_step(all, after);
	return all;
}

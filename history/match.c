#include "history/match.h"

static void
match_by_name(Matching *matching, HloComputation *before, HloComputation *after)
{
	matching->computation_forward[before->id] = after;
	matching->computation_backward[after->id] = before;
	HLO_EACH_INSTR (instr, before) {
		HloInstr *namesake = hlo_computation_find(after, instr->name);
		if (!namesake)
			continue;
		matching->forward[instr->id] = namesake;
		matching->backward[namesake->id] = instr;
	}
}

Matching *
matching_new(HloModule *before, HloModule *after)
{
	Matching *matching = g_new(Matching, 1);
	*matching = (Matching){
		.before = hlo_module_ref(before),
		.after = hlo_module_ref(after),
		.forward = g_new0(HloInstr *, hlo_module_instr_ids(before)),
		.backward = g_new0(HloInstr *, hlo_module_instr_ids(after)),
		.computation_forward = g_new0(HloComputation *, hlo_module_computation_ids(before)),
		.computation_backward = g_new0(HloComputation *, hlo_module_computation_ids(after)),
	};
	HLO_EACH_COMPUTATION (computation, before) {
		HloComputation *namesake = hlo_module_find_computation(after, computation->name);
		if (namesake)
			match_by_name(matching, computation, namesake);
	}
	return matching;
}

void
matching_free(Matching *matching)
{
	if (!matching)
		return;
	hlo_module_unref(matching->before);
	hlo_module_unref(matching->after);
	g_free(matching->forward);
	g_free(matching->backward);
	g_free(matching->computation_forward);
	g_free(matching->computation_backward);
	g_free(matching);
}

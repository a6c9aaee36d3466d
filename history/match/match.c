#include "history/match/match.h"

#include "history/match/matcher.h"

static void
fill(Matching *matching)
{
	uint32_t ids_before = hlo_module_instr_ids(matching->before);
	Matcher matcher = {
		.matching = matching,
		.prints = { fingerprints_of(matching->before), fingerprints_of(matching->after) },
		.paired = g_ptr_array_new(),
		.fresh = g_ptr_array_new(),
		.ready = g_ptr_array_new(),
		.paired_operands = g_new0(uint32_t, ids_before),
		.paired_by_name = g_new0(bool, hlo_module_instr_ids(matching->after)),
		.anchored = { g_new(uint64_t, ids_before),
		              g_new(uint64_t, hlo_module_instr_ids(matching->after)) },
	};
	match_computations(&matcher);
	match_moves(&matcher);
	match_certainty(&matcher);
	for (Side side = BEFORE; side <= AFTER; side++) {
		fingerprints_clear(&matcher.prints[side]);
		g_free(matcher.anchored[side]);
	}
	g_ptr_array_unref(matcher.paired);
	g_ptr_array_unref(matcher.fresh);
	g_ptr_array_unref(matcher.ready);
	g_free(matcher.paired_operands);
	g_free(matcher.paired_by_name);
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
		.source = g_new0(HloInstr *, hlo_module_instr_ids(after)),
		.certain = g_new0(bool, hlo_module_instr_ids(after)),
		.computation_forward = g_new0(HloComputation *, hlo_module_computation_ids(before)),
		.computation_backward = g_new0(HloComputation *, hlo_module_computation_ids(after)),
	};
	fill(matching);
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
	g_free(matching->source);
	g_free(matching->certain);
	g_free(matching->computation_forward);
	g_free(matching->computation_backward);
	g_free(matching);
}

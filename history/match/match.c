#include "history/match/matcher.h"

const HloInstr **
computation_callers(const HloModule *module, HloArena *arena)
{
	const HloInstr **callers = hlo_arena_new(arena, const HloInstr *, hlo_module_computation_ids(module));
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			for (size_t i = 0; i < instr->n_called; i++)
				callers[instr->called[i]->id] = instr;
	return callers;
}

static void
find_pairs(Matching *matching, bool ignores_names)
{
	uint32_t n_before = hlo_module_instr_ids(matching->before),
	         n_after = hlo_module_instr_ids(matching->after);
	HloArena *scratch = &matching->arena;
	g_autoptr(GPtrArray) paired = g_ptr_array_new(), fresh = g_ptr_array_new(), ready = g_ptr_array_new();
	Matcher matcher = {
		.matching = matching,
		.scratch = scratch,
		.ignores_names = ignores_names,
		.fingerprints = { fingerprints_of(matching->before, scratch),
		                  fingerprints_of(matching->after, scratch) },
		.paired = paired,
		.fresh = fresh,
		.ready = ready,
		.paired_operands = hlo_arena_new(scratch, uint32_t, n_before),
		.paired_by_name = hlo_arena_new(scratch, bool, n_after),
		.anchored = { hlo_arena_new(scratch, uint64_t, n_before),
		              hlo_arena_new(scratch, uint64_t, n_after) },
	};
	match_computations(&matcher);
	match_moves(&matcher);
	matcher.paired = matcher.fresh = matcher.ready = NULL;
	matching->matcher = hlo_arena_copy(scratch, &matcher, sizeof matcher);
}

static Matching *
match_modules(HloModule *before, HloModule *after, bool ignores_names)
{
	Matching *matching = g_new0(Matching, 1);
	HloArena *arena = &matching->arena;
	matching->before = hlo_module_ref(before);
	matching->after = hlo_module_ref(after);
	matching->forward = hlo_arena_new(arena, HloInstr *, hlo_module_instr_ids(before));
	matching->backward = hlo_arena_new(arena, HloInstr *, hlo_module_instr_ids(after));
	matching->source = hlo_arena_new(arena, HloInstr *, hlo_module_instr_ids(after));
	matching->computation_forward =
	    hlo_arena_new(arena, HloComputation *, hlo_module_computation_ids(before));
	matching->computation_backward =
	    hlo_arena_new(arena, HloComputation *, hlo_module_computation_ids(after));
	matching->callers_before = computation_callers(before, arena);
	matching->callers_after = computation_callers(after, arena);
	find_pairs(matching, ignores_names);
	return matching;
}

Matching *
matching_new(HloModule *before, HloModule *after)
{
	return match_modules(before, after, false);
}

Matching *
matching_new_by_structure(HloModule *before, HloModule *after)
{
	return match_modules(before, after, true);
}

void
matching_free(Matching *matching)
{
	if (!matching)
		return;
	hlo_module_unref(matching->before);
	hlo_module_unref(matching->after);
	hlo_arena_clear(&matching->arena);
	g_free(matching);
}

#include "passes/analysis/effects.h"

#include "ir/graph/query.h"

struct Effects {
	bool (*has_effect)(const HloInstr *instr);
	GHashTable *sources; /* from a computation to its answer, which may be NULL */
};

Effects *
effects_new_of(bool (*has_effect)(const HloInstr *instr))
{
	Effects *effects = g_new(Effects, 1);
	*effects = (Effects){ has_effect, g_hash_table_new(NULL, NULL) };
	return effects;
}

Effects *
effects_new(void)
{
	return effects_new_of(hlo_instr_has_own_side_effect);
}

void
effects_free(Effects *effects)
{
	g_hash_table_unref(effects->sources);
	g_free(effects);
}

const HloInstr *
effects_of_instr(Effects *effects, const HloInstr *instr)
{
	if (effects->has_effect(instr))
		return instr;
	/* Either half of an asynchronous operation stands for the whole. */
	while (instr->op == HLO_ASYNC_DONE || instr->op == HLO_ASYNC_UPDATE)
		instr = instr->operands[0];
	const HloInstr *source = NULL;
	for (size_t i = 0; !source && i < instr->n_called; i++)
		source = effects_of_computation(effects, instr->called[i]);
	return source;
}

const HloInstr *
effects_of_computation(Effects *effects, const HloComputation *computation)
{
	void *source = NULL;
	if (g_hash_table_lookup_extended(effects->sources, computation, NULL, &source))
		return source;
	for (const HloInstr *instr = computation->first; instr && !source; instr = instr->next)
		source = (void *)effects_of_instr(effects, instr);
	g_hash_table_insert(effects->sources, (void *)computation, source);
	return source;
}

#include "passes/analysis/effects.h"

#include "ir/graph/flaw.h"
#include "ir/graph/query.h"

typedef struct {
	bool known;
	const HloInstr *source;
} Finding;

struct Effects {
	bool (*has_effect)(const HloInstr *instr);
	GArray *findings; /* by computation id */
};

Effects *
effects_new_of(bool (*has_effect)(const HloInstr *instr))
{
	Effects *effects = g_new(Effects, 1);
	*effects = (Effects){ has_effect, g_array_new(FALSE, TRUE, sizeof(Finding)) };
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
	if (!effects)
		return;
	g_array_unref(effects->findings);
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
	if (computation->id >= effects->findings->len)
		g_array_set_size(effects->findings, hlo_module_computation_ids(computation->module));
	Finding finding = g_array_index(effects->findings, Finding, computation->id);
	if (finding.known)
		return finding.source;
	for (const HloInstr *instr = computation->first; instr && !finding.source; instr = instr->next)
		finding.source = effects_of_instr(effects, instr);
	finding.known = true;
	g_array_index(effects->findings, Finding, computation->id) = finding;
	return finding.source;
}

char *
effects_describe(const HloInstr *instr, const HloInstr *source)
{
	const char *effect = hlo_instr_flaw(source) ? "has a fault that :verify warns of"
	                     : hlo_instr_is_opaque(source)
	                         ? "has an opcode or attribute that hlosh does not know"
	                         : "has a side effect";
	if (source == instr)
		return g_strdup_printf("it %s", effect);
	return g_strdup_printf("it runs %%%s, which %s", source->name, effect);
}

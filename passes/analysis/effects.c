#include "passes/analysis/effects.h"

#include "ir/graph/query.h"

typedef struct {
	const HloInstr *source;
	bool is_known;
} Answer;

struct Effects {
	bool (*has_effect)(const HloInstr *instr);
	GArray *answers; /* by computation id */
};

Effects *
effects_new_of(bool (*has_effect)(const HloInstr *instr))
{
	Effects *effects = g_new(Effects, 1);
	*effects = (Effects){ has_effect, g_array_new(FALSE, TRUE, sizeof(Answer)) };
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
	g_array_unref(effects->answers);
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
	GArray *answers = effects->answers;
	if (computation->id >= answers->len)
		g_array_set_size(answers, hlo_module_computation_ids(computation->module));
	Answer answer = g_array_index(answers, Answer, computation->id);
	for (const HloInstr *instr = computation->first; instr && !answer.is_known && !answer.source;
	     instr = instr->next)
		answer.source = effects_of_instr(effects, instr);
	g_array_index(answers, Answer, computation->id) = (Answer){ answer.source, true };
	return answer.source;
}

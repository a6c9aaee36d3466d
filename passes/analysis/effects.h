/* Side effects, those of called computations included. Each computation is looked at once, when first asked
 * about: an answer stays safe while a pass removes effects, but not if it adds one to that computation. */
#ifndef HLOSH_PASSES_ANALYSIS_EFFECTS_H
#define HLOSH_PASSES_ANALYSIS_EFFECTS_H

#include "ir/graph/module.h"

typedef struct Effects Effects;

Effects *effects_new(void);
/* The same search for another property of instructions, such as being a collective. */
Effects *effects_new_of(bool (*has_effect)(const HloInstr *instr));
void effects_free(Effects *effects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Effects, effects_free)

/* The first instruction that has an effect of its own: `instr`, or one that it calls. NULL if none has. */
const HloInstr *effects_of_instr(Effects *effects, const HloInstr *instr);
const HloInstr *effects_of_computation(Effects *effects, const HloComputation *computation);

#endif

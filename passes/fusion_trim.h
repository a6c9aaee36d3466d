/* The part of dce that narrows a fusion: outputs that nothing reads, and operands that its body does not.
 * The fusion must be the only caller of its body. */
#ifndef HLOSH_PASSES_FUSION_TRIM_H
#define HLOSH_PASSES_FUSION_TRIM_H

#include "passes/rewrite.h"

/* Each makes at most one step, and says whether it did. */
bool fusion_trim_outputs(Rewrite *rw, HloInstr *fusion);
bool fusion_trim_operands(Rewrite *rw, HloInstr *fusion);

#endif

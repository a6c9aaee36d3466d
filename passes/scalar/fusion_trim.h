/* Narrowing a fusion, for dce and cse. Each rule makes at most one step, and says whether it did. */
#ifndef HLOSH_PASSES_SCALAR_FUSION_TRIM_H
#define HLOSH_PASSES_SCALAR_FUSION_TRIM_H

#include "passes/core/replace.h"

/* The rules need a fusion that is the only caller of its body, and is not alone in a called computation: that
 * could be an asynchronous operation, whose signature is fixed. */
bool is_narrowable_fusion(const HloInstr *instr);

/* Drops outputs that nothing reads, operands that its body does not read, or operands that repeat. */
bool fusion_trim_outputs(Rewrite *rw, HloInstr *fusion);
bool fusion_trim_operands(Rewrite *rw, HloInstr *fusion);
bool fusion_share_operands(Rewrite *rw, HloInstr *fusion);

#endif

/* Why two instructions are in different kernels. A dump records what was fused and never why not, so each
 * answer says what it rests on. */
#ifndef HLOSH_REPL_MODEL_DEVICE_NOT_FUSED_H
#define HLOSH_REPL_MODEL_DEVICE_NOT_FUSED_H

#include "passes/core/explanation.h"
#include "repl/model/view.h"

/* Of Explanation: one for the pair, or if `other` is NULL for the first `most` users of `instr`. */
GPtrArray *why_not_fused(RevisionView *view, const HloInstr *instr, const HloInstr *other, size_t most,
                         size_t *n_left, GError **error);

#endif

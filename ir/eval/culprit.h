/* Where two modules that give different results first part ways. */
#ifndef HLOSH_IR_EVAL_CULPRIT_H
#define HLOSH_IR_EVAL_CULPRIT_H

#include "ir/eval/check.h"

/* Runs both again. Gives the first instruction of `after` that bears on the result and whose value is not its
 * counterpart's, with `how` as from hlo_values_differ; or NULL, also if the values are too large to keep. */
const HloInstr *hlo_find_culprit(const HloModule *before, const HloModule *after, HloEvalOptions options,
                                 HloCounterpart counterpart, void *data, double tolerance, char **how);

#endif

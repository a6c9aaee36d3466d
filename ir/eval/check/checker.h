/* A check on one number of devices. Private to ir/eval/check/. */
#ifndef HLOSH_IR_EVAL_CHECK_CHECKER_H
#define HLOSH_IR_EVAL_CHECK_CHECKER_H

#include "ir/eval/check/check.h"

/* As hlo_check_modules, for modules with the same parameters and `options` that settle the device counts. */
HloCheck check_by_trials(const HloModule *before, const HloModule *after, const HloEvalOptions *options,
                         HloCounterpartOf match, void *data, GError **error);

#endif

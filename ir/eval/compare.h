/* Whether two values are the same, within what rounding explains. */
#ifndef HLOSH_IR_EVAL_COMPARE_H
#define HLOSH_IR_EVAL_COMPARE_H

#include "ir/eval/value.h"
#include "ir/module.h"

/* The relative error allowed in a type: 0 for integers. */
double hlo_type_tolerance(HloType type);

/* What a module's coarsest floats allow in any result: their rounding is in all that is computed from them.
 */
double hlo_module_tolerance(const HloModule *module);

/* NULL if they agree, within their types' tolerance or, for floats, `least` if that is more. Otherwise
 * what goes after the value's name, as in "#0[1,0] is 3, where it was 2". The caller frees it. */
char *hlo_values_differ(const HloValue *before, const HloValue *after, double least);

#endif

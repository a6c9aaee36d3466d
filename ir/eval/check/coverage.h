/* What the trials so far have exercised. The rest has not been checked. */
#ifndef HLOSH_IR_EVAL_CHECK_COVERAGE_H
#define HLOSH_IR_EVAL_CHECK_COVERAGE_H

#include "ir/eval/check/compare.h"
#include "ir/eval/check/recording.h"

typedef struct Coverage Coverage;

Coverage *coverage_new(const HloModule *before, const HloModule *after);
void coverage_free(Coverage *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Coverage, coverage_free)

/* Adds a trial in which they agreed. `pairs` has one entry for each output. */
void coverage_add(Coverage *coverage, const Recording *before, const Recording *after,
                  const ArrayPair *pairs);

/* Describes a part that some arguments could exercise and none has, and gives its instruction; or NULL. */
const HloInstr *coverage_find_gap(const Coverage *coverage, GString *description);

#endif

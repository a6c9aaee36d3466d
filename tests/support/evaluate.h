/* Running modules in tests. */
#ifndef HLOSH_TESTS_SUPPORT_EVALUATE_H
#define HLOSH_TESTS_SUPPORT_EVALUATE_H

#include "ir/eval/machine/eval.h"

/* Runs a module that must verify. Gives each device's result as in `constant(...)`, with " | " between them,
 * or else the error's message. `options` may be NULL. The caller frees it. */
char *test_evaluated(const char *text, const HloEvalOptions *options);

#endif

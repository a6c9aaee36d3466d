/* What the tests of passes share. */
#ifndef HLOSH_TESTS_SUPPORT_PASS_TEST_H
#define HLOSH_TESTS_SUPPORT_PASS_TEST_H

#include "passes/core/pass.h"
#include "tests/support/test.h"

/* Runs a pass that must succeed. Checks that the text after each step reads back, and that taking all
 * steps back gives the input. */
Trace *test_run_pass(const char *pass, const char *text);
Trace *test_run_pass_with(const char *pass, const char *text, json_t *inputs);

/* `expected` is the computation's instructions in order, as in "x y sum(x,y)". */
void assert_outline(const Trace *trace, const char *computation, const char *expected);

/* The pass left the named instruction alone, for a reason that holds `words`. */
void assert_declined(const Trace *trace, const char *instr, const char *words);

#endif

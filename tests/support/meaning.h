/* Holds a pass to the evaluator. */
#ifndef HLOSH_TESTS_SUPPORT_MEANING_H
#define HLOSH_TESTS_SUPPORT_MEANING_H

#include "passes/core/trace.h"

/* After each step that edits, the saved text verifies and computes what the input did. */
void assert_steps_keep_meaning(Trace *trace);

#endif

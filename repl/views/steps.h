/* Steps of a trace, as the shell shows them. */
#ifndef HLOSH_REPL_VIEWS_STEPS_H
#define HLOSH_REPL_VIEWS_STEPS_H

#include "passes/core/trace.h"
#include "repl/views/output.h"

/* Shows the steps after `from` up to `to`, each with its rule, reason and changed lines. Text gives the last
 * few and counts the rest; JSON adds them all to the array `steps`. Leaves the cursor where it was. */
void step_print_range(Output *out, json_t *steps, Trace *trace, StepNumber from, StepNumber to);

/* "RULE  %SUBJECT: REASON" and a line end, for a step or a near miss. */
void step_print_reason(Output *out, const Trace *trace, const TraceStep *step);

/* { rule, computation, instruction, reason } */
json_t *json_of_step(const Trace *trace, const TraceStep *step);

/* "900 unused, 90 uncalled": how often each rule occurs. The caller frees it. */
char *step_rule_counts(const TraceStep *steps, size_t count);

#endif

/* The answers about passes and the verifier, as text and as JSON. */
#ifndef HLOSH_REPL_VIEWS_ANSWERS_PASSES_H
#define HLOSH_REPL_VIEWS_ANSWERS_PASSES_H

#include "repl/model/questions/passes.h"
#include "repl/model/questions/verify.h"
#include "repl/views/output.h"

/* The steps after `from` up to `to`, each with its rule, reason and changed lines. Text gives the last few
 * and counts the rest; JSON adds them all to the list `steps`. Leaves the cursor where it was. */
void out_steps(Output *out, Trace *trace, StepNumber from, StepNumber to);

/* "RULE  %SUBJECT: REASON" and a line end, for a step or a near miss. */
void out_step_reason(Output *out, const Trace *trace, const TraceStep *step);

/* Adds the run to the list `runs`, and gives its object there. */
json_t *out_pass_run(Output *out, const PassRunAnswer *run);

void out_why_not(Output *out, const WhyNotAnswer *answer);

void out_verify(Output *out, const VerifyAnswer *answer);

#endif

/* Values, the trail of a NaN and the verdicts of checks, as text and as JSON. */
#ifndef HLOSH_REPL_VIEWS_ANSWERS_RUNNING_H
#define HLOSH_REPL_VIEWS_ANSWERS_RUNNING_H

#include "ir/eval/machine/first_nan.h"
#include "repl/model/questions/running.h"
#include "repl/views/output.h"

void out_evaluation(Output *out, const ValueAnswer *answer);
void out_nan_trail(Output *out, RevisionView *view, const HloNanTrail *trail, const HloDevices *devices);

/* Notes what a run will pass over. `untyped` is as in HloArguments. */
void out_run_notes(Output *out, const HloModule *module, const HloInstr *untyped);

/* These add to `fields`, and print all but the message of a failure. `given` says that the user gave
 * arguments. */
void out_check(Output *out, RevisionView *view, json_t *fields, const HloCheck *check, const ModulePair *pair,
               bool given);
void out_claims_check(Output *out, RevisionView *view, json_t *fields, const HloCheck *check,
                      size_t n_devices, size_t n_compared);

/* For the `subnormal` of an evaluation; nothing for NULL. */
void note_subnormal(Output *out, const HloInstr *instr);

/* Each leaf under `name`: its shape, an excerpt and its figures. Of a wide tuple, the first few. */
void out_value(Output *out, const char *lead, const char *name, HloValue *value);

/* Adds `literal` and the figures to an object, and gives it. */
json_t *json_with_value(json_t *object, const HloValue *value);

#endif

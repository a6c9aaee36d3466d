/* A rewrite is the smallest step a user can take, see or undo. A pass names a rule and its subject, edits
 * through ir/graph/edit.h, and closes the step with a reason. Each step leaves a valid module. */
#ifndef HLOSH_PASSES_CORE_REWRITE_H
#define HLOSH_PASSES_CORE_REWRITE_H

#include "ir/graph/edit.h"
#include "ir/graph/query.h"
#include "passes/analysis/effects.h"
#include "passes/core/trace.h"

typedef struct Rewrite Rewrite;

HloModule *rewrite_module(const Rewrite *rw);
Trace *rewrite_trace(const Rewrite *rw);

/* The running pass's cache of side effects. An effect that the pass removes shows until it is forgotten. */
Effects *rewrite_effects(const Rewrite *rw);
void rewrite_forget_effects(Rewrite *rw);

/* An option or setting; NULL if it was not given. A flag that was given is "true". */
const char *rewrite_input(const Rewrite *rw, const char *name);
/* Leaves `*value` alone if it was not given; fails if it is no integer from `least` to `most`. */
bool rewrite_input_int(const Rewrite *rw, const char *name, int64_t least, int64_t most, int64_t *value,
                       GError **error);

/* Name the rule, a string that lasts, and what the next steps are about. */
void rewrite_begin(Rewrite *rw, const char *rule, HloInstr *subject);
void rewrite_begin_computation(Rewrite *rw, const char *rule, HloComputation *subject);

/* Makes an earlier step the cause of the next. */
void rewrite_because(Rewrite *rw, StepNumber cause);

/* Closes a step, with the edits since the last if any, and the reason the user will read. Returns true. */
bool rewrite_done(Rewrite *rw, const char *why, ...) G_GNUC_PRINTF(2, 3);

/* Records why a near match was left alone, and takes back the edits since the last step. Returns false. */
bool rewrite_decline(Rewrite *rw, const char *why, ...) G_GNUC_PRINTF(2, 3);

/* Closes a step that Pass.describe words when it is read: for passes that take very many. */
StepNumber rewrite_event(Rewrite *rw, const char *rule, HloInstr *subject, StepNumber cause, uint64_t detail);

/* Points every user of `old`, and the root if `old` is the root, at `with`. `old` is removed, but stays
 * readable. It must not be a parameter or an operand of `with`. */
void rewrite_replace(Rewrite *rw, HloInstr *old, HloInstr *with);

/* Runs another pass as part of this one; its steps join this trace. */
bool rewrite_run_pass(Rewrite *rw, const Pass *pass, GError **error);

/* Adds to the pass's one-line account of its result. */
void rewrite_summary(Rewrite *rw, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif

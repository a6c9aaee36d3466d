/* A list of passes with their options, and which of them comes next. */
#ifndef HLOSH_REPL_MODEL_PIPELINE_H
#define HLOSH_REPL_MODEL_PIPELINE_H

#include "passes/core/pass.h"

typedef struct {
	GPtrArray *passes;
	json_t *options;
	guint n_started; /* in this round */

	/* For `--fix`. */
	GArray *fingerprints; /* of the module before each round; NULL if there is only one */
	bool changed;         /* by a pass of this round */
} Pipeline;

/* From "A,B", and without options. With `repeat_on`, the module that it starts from, it runs in rounds. */
Pipeline *pipeline_new(const char *names, const HloModule *repeat_on, GError **error);
void pipeline_free(Pipeline *pipeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pipeline, pipeline_free)

/* The pass that waits, or NULL. */
const Pass *pipeline_next(const Pipeline *pipeline);

/* Call once that pass has run. */
void pipeline_started(Pipeline *pipeline, const Trace *trace);

/* Call after a round that changed something, with its result. Fails if the rounds will not end. */
bool pipeline_next_round(Pipeline *pipeline, const HloModule *module, GError **error);

#endif

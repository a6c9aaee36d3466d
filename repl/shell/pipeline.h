/* A list of passes with their options, and which of them comes next. */
#ifndef HLOSH_REPL_SHELL_PIPELINE_H
#define HLOSH_REPL_SHELL_PIPELINE_H

#include "repl/shell/command.h"

struct Pipeline {
	GPtrArray *passes;
	json_t *options;
	guint n_started; /* in this round */

	/* For `--fix`. */
	GArray *fingerprints; /* of the module before each round; NULL if there is only one */
	bool changed;         /* by a pass of this round */
};

/* From "A,B" and the call's options. */
Pipeline *pipeline_new(const char *names, const Call *call, GError **error);
void pipeline_free(Pipeline *pipeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pipeline, pipeline_free)

/* The pass that waits, or NULL. */
const Pass *pipeline_next(const Pipeline *pipeline);

/* Call around starting that pass, with the module before it and its trace. */
void pipeline_will_start(Pipeline *pipeline, const HloModule *module);
void pipeline_started(Pipeline *pipeline, const Trace *trace);

/* Call when a pass has been played to its end. After the last, `--fix` begins another round or says that none
 * is needed. Fails if the rounds will not end. */
bool pipeline_finished(Pipeline *pipeline, const HloModule *module, Output *out, GError **error);

#endif

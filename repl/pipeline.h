/* A list of passes with their options, and which of them comes next. */
#ifndef HLOSH_REPL_PIPELINE_H
#define HLOSH_REPL_PIPELINE_H

#include "repl/command.h"

typedef struct {
	GPtrArray *passes;
	json_t *options;
	guint n_started;
} Pipeline;

/* From "A,B" and the call's options. */
Pipeline *pipeline_new(const char *names, const Call *call, GError **error);
void pipeline_free(Pipeline *pipeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pipeline, pipeline_free)

/* The pass that waits, or NULL. */
const Pass *pipeline_next(const Pipeline *pipeline);

#endif

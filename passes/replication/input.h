/* The analysis as passes see it: under the settings, and never under an assumption. */
#ifndef HLOSH_PASSES_REPLICATION_INPUT_H
#define HLOSH_PASSES_REPLICATION_INPUT_H

#include "passes/core/pass.h"
#include "passes/replication/replication.h"

/* For Pass.settings. */
extern const char *const replication_settings[];

Replication *replication_for_pass(Rewrite *rw, GError **error);

#endif

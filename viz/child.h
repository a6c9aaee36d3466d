/* Graphviz cannot be cancelled, and may exit or crash. So it runs in a child process. */
#ifndef HLOSH_VIZ_CHILD_H
#define HLOSH_VIZ_CHILD_H

#include <stdio.h>

#include "ir/error.h"

/* Writes its result to `out`, and any complaint to standard error. What it allocates ends with the child. */
typedef bool (*ChildJob)(const void *data, FILE *out);

/* What the job wrote. Fails, saying why, if it does, crashes, outlasts the deadline or is interrupted. */
GBytes *child_run(ChildJob job, const void *data, int64_t deadline_ms, GError **error);

#endif

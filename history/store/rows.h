/* The rows of `steps`, `changes` and `lineage`: what a pass did. */
#ifndef HLOSH_HISTORY_STORE_ROWS_H
#define HLOSH_HISTORY_STORE_ROWS_H

#include "history/store/history.h"
#include "passes/core/trace.h"

/* Call it within a transaction, with the trace's cursor at the end. */
void history_add_trace(History *history, const Revision *revision, const Trace *trace);

#endif

/* XLA's buffer assignment, as a dump's side file lists it. */
#ifndef HLOSH_HISTORY_DUMP_ALLOCATIONS_H
#define HLOSH_HISTORY_DUMP_ALLOCATIONS_H

#include "history/store/history.h"

/* Attaches its totals to the revision, if one of the files has them. */
void attach_allocations(History *history, const Revision *revision, const GPtrArray *paths);

#endif

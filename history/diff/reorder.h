/* How the schedules of two modules differ. */
#ifndef HLOSH_HISTORY_DIFF_REORDER_H
#define HLOSH_HISTORY_DIFF_REORDER_H

#include "history/match/match.h"

/* The fewest instructions of `after` that must move for the rest to be in the order of their counterparts;
 * in list order. Empty unless both modules are scheduled. The caller frees it. */
GPtrArray *matching_rescheduled(const Matching *matching);

#endif

/* XLA's buffer assignment, as a dump's side file lists it. */
#ifndef HLOSH_HISTORY_DUMP_ALLOCATIONS_H
#define HLOSH_HISTORY_DUMP_ALLOCATIONS_H

#include "history/dump/dump.h"
#include "history/store/history.h"
#include "ir/proto/proto.h"

/* Attaches its totals to the revision, if one of the files has them. */
void attach_allocations(History *history, const Revision *revision, const DumpModule *dump);

/* The same from a list of HloAllocation, which may be empty. */
void attach_allocation_list(History *history, const Revision *revision, const GArray *allocations);

#endif

/* How often loops go round and computations run, where that is a constant. */
#ifndef HLOSH_IR_GRAPH_TRIP_COUNT_H
#define HLOSH_IR_GRAPH_TRIP_COUNT_H

#include "ir/module.h"

enum { TRIPS_UNKNOWN = -1 };

/* How often the body of a while runs, proved from the instructions: a condition that is constant, or a flag
 * or an integer counter of the loop's state that starts at a constant and is set to, or stepped by, a
 * constant. Takes constant time, and the module need not verify. */
int64_t loop_proved_trip_count(const HloInstr *loop);

/* That, or else the `known_trip_count` that XLA noted in the loop's backend config. */
int64_t loop_trip_count(const HloInstr *loop);

/* For one run of the entry. A reducer or the like counts once for each run of its caller. */
typedef struct {
	int64_t count;   /* saturates; 0 if the entry does not reach it */
	bool in_unknown; /* inside a loop of unknown trip count, which is counted as one trip */
	bool in_branch;  /* inside a branch of a conditional, which is counted as taken */
} RunCount;

/* By computation id. The caller frees it. */
RunCount *run_counts_new(const HloModule *module);

int64_t saturating_product(int64_t a, int64_t b);
int64_t saturating_sum(int64_t a, int64_t b);

#endif

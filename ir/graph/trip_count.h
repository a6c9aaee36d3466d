/* How often loops iterate and computations run, where that is a constant. */
#ifndef HLOSH_IR_GRAPH_TRIP_COUNT_H
#define HLOSH_IR_GRAPH_TRIP_COUNT_H

#include "ir/graph/bounds.h"
#include "ir/graph/module.h"

enum { TRIPS_UNKNOWN = -1 };

/* How often the body of a while runs, proved from the instructions: a condition that is constant, or a flag
 * or an integer counter of the loop's state that starts at a constant and is set to, or stepped by, a
 * constant. Takes constant time, and the module need not verify. */
int64_t loop_proved_trip_count(const HloInstr *loop);

/* That, or else the `known_trip_count` that XLA noted in the loop's backend config. */
int64_t loop_trip_count(const HloInstr *loop);

/* The branch that a conditional takes in every run, or -1. */
int64_t conditional_certain_branch(const HloInstr *conditional);

typedef struct {
	int64_t count; /* saturates; a branch, a reducer and a loop of unknown trip count each count once */
	Bounds bounds;
} RunCount;

/* How often one run of `caller` runs its callee of that position. */
RunCount callee_run_count(const HloInstr *caller, size_t position);

/* For one run of the entry, by computation id. The caller frees it. */
RunCount *run_counts_new(const HloModule *module);

#endif

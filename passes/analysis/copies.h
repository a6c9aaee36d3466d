/* A module's copies, ranked by the bytes that they move in one run of the entry. */
#ifndef HLOSH_PASSES_ANALYSIS_COPIES_H
#define HLOSH_PASSES_ANALYSIS_COPIES_H

#include "ir/graph/trip_count.h"

typedef struct {
	const HloInstr *copy;
	int64_t bytes; /* each time; a copy of a tuple moves none */
	RunCount runs;
	int64_t total;
	Bounds bounds; /* of the total */
} CopyCost;

/* In one run, as laid out where they arrive. */
int64_t copied_bytes(const HloInstr *copy);

/* Of CopyCost, for every copy, copy-start and transpose that copies, the costliest first and otherwise in
 * list order. */
GArray *copies_ranked(const HloModule *module);

typedef struct {
	int64_t count;
	int64_t bytes; /* of a conditional, only those of the branch that moves most */
	Bounds bounds; /* of the bytes */
} CopyTotals;

CopyTotals copies_totals(const HloModule *module);

#endif

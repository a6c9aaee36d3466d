/* A module's copies, ranked by the bytes that they move in one run of the entry. */
#ifndef HLOSH_PASSES_ANALYSIS_COPIES_H
#define HLOSH_PASSES_ANALYSIS_COPIES_H

#include "ir/graph/trip_count.h"

typedef struct {
	const HloInstr *copy;
	int64_t bytes; /* each time; a copy of a tuple moves none */
	RunCount runs;
	int64_t total;
} CopyCost;

/* Of CopyCost, for every copy and copy-start, the dearest first and otherwise in list order. */
GArray *copies_ranked(const HloModule *module);

typedef struct {
	int64_t count, bytes;
} CopyTotals;

CopyTotals copies_totals(const HloModule *module);

#endif

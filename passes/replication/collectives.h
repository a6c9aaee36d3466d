/* A module's collectives: who takes part, how much data, how often, and whether it is needed and safe. */
#ifndef HLOSH_PASSES_REPLICATION_COLLECTIVES_H
#define HLOSH_PASSES_REPLICATION_COLLECTIVES_H

#include "ir/graph/trip_count.h"
#include "passes/replication/replication.h"

typedef struct {
	const HloInstr *instr;
	HloGroupMode mode;
	const char *groups;      /* compact, and short enough for a line; interned */
	const char *group_shape; /* "2 groups of 4", "7 pairs"; interned */
	int64_t bytes; /* on one device, in one run: its operands, or its results if they are larger */
	Bounds bytes_bounds;
	RunCount runs;                   /* in one run of the module */
	const Agreement *before, *after; /* along the axis, for all operands and all results */

	size_t n_redundant; /* operands that need no communication; collective_is_redundant says which */
	bool rests_on_assumption;  /* a state or a flag would be another without them */
	const HloInstr *divergent; /* a while or conditional that may part the devices of a group, or NULL */
} CollectiveRow;

/* An array of CollectiveRow: those that the analysis covers, in the order in which they first run. */
GArray *collectives_list(Replication *analysis, HloAxis axis);

/* Its groups or pairs, as in a CollectiveRow. */
const char *collective_groups_text(Replication *analysis, const HloInstr *collective);

/* Its communicating sets; for an unknown count of devices, those among two. */
const HloDeviceSets *collective_sets(Replication *analysis, const HloInstr *collective);

/* The size of its sets does not depend on an unknown count. */
bool collective_has_known_size(const Replication *analysis, const HloInstr *collective);

/* Why the states cannot show it to be redundant, as in "it talks to another module"; or NULL. */
const char *collective_why_unjudged(Replication *analysis, const HloInstr *collective);

/* Each device already holds all that it would receive of this operand. */
bool collective_is_redundant(Replication *analysis, const HloInstr *collective, size_t operand);

#endif

/* Tracing a difference between two devices back through the falls. A cause is always an earlier fall, so
 * every trace ends, also in a loop. */
#ifndef HLOSH_PASSES_REPLICATION_SPLITS_H
#define HLOSH_PASSES_REPLICATION_SPLITS_H

#include "passes/replication/analysis.h"

/* Two devices, and the fall that parted them. */
typedef struct {
	FallId fall;
	uint32_t devices[2];
} Split;

/* The fall changes the state along this axis. */
bool fall_shows(Replication *analysis, HloAxis axis, FallId fall);

/* Devices that it parted; along the axis, if it shows there. */
Split split_of_fall(Replication *analysis, HloAxis axis, FallId id);

/* The first fall of a node that parted two devices, or 0. */
FallId fall_that_splits(const Solution *solution, NodeId node, const uint32_t devices[2]);

typedef struct {
	Split effect;
	Split cause;             /* of a value; its fall is 0 if the effect is a source */
	FlowRule rule;           /* the effect's, or RULE_APPLIED if that made its context unique */
	const HloInstr *control; /* the while or conditional, if the cause is its condition */
	Difference difference;   /* RULE_EXCHANGE */
} Link;

Link link_of(Replication *analysis, HloAxis axis, Split effect);

static inline NodeId
split_node(const Replication *analysis, Split split)
{
	return solution_fall(&analysis->solution, split.fall)->node;
}

static inline const HloInstr *
split_instr(const Replication *analysis, Split split)
{
	return analysis->flow.nodes[split_node(analysis, split)].instr;
}

#endif

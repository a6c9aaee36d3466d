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

/* The first fall of a node that parted two devices, or 0. */
FallId fall_that_splits(const Solution *solution, NodeId node, const uint32_t devices[2]);

typedef struct {
	Split effect;
	Split cause;             /* of a value; its fall is 0 if the effect is a source */
	FlowRule rule;           /* the effect's, or RULE_APPLIED if that made its context unique */
	const HloInstr *control; /* the while or conditional, if the cause is its condition */
	Difference difference;   /* RULE_EXCHANGE */
	int64_t iteration; /* from 1, of the loop that it leaves or re-enters; only chain_from sets it */
} Link;

Link link_of(Replication *analysis, HloAxis axis, Split effect);

/* For two devices that the fall parted; along the axis, if it shows there. */
Link link_of_fall(Replication *analysis, HloAxis axis, FallId fall);

/* Of Link, from that one back to a source. */
GArray *chain_from(Replication *analysis, HloAxis axis, FallId fall);

static inline const Agreement *
state_after(Replication *analysis, HloAxis axis, FallId fall)
{
	return grid_project(&analysis->grid, axis, solution_fall(&analysis->solution, fall)->state);
}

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

/* reasons.c: causes in words. A reason goes after the value's name, and the caller frees it. */

/* "%x{1}" */
char *leaf_name(const Flow *flow, NodeId node);

/* The while whose state a link hands to its body or condition for another iteration, or NULL. */
const HloInstr *link_comes_round(const Replication *analysis, const Link *link);

/* A word for the kind of link. */
const char *link_rule(const Replication *analysis, HloAxis axis, const Link *link);

char *link_reason(const Replication *analysis, HloAxis axis, const Link *link);

/* For a node that agrees more than its inputs do, or has none. */
const char *support_rule(const Replication *analysis, HloAxis axis, NodeId id);
char *support_reason(Replication *analysis, HloAxis axis, NodeId id);

#endif

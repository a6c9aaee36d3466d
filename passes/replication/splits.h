/* Why two devices may differ. The state change that first put them in different groups was caused by a
 * change of an input, and so on back to a source. A cause is always an earlier change, so the chain ends
 * even in a loop. */
#ifndef HLOSH_PASSES_REPLICATION_SPLITS_H
#define HLOSH_PASSES_REPLICATION_SPLITS_H

#include "passes/replication/analysis.h"

/* Two devices, and the change that put them in different groups. */
typedef struct {
	ChangeId change;
	uint32_t devices[2];
} DevicePair;

/* It makes a difference to the state along this axis. */
bool change_shows(Replication *analysis, HloAxis axis, ChangeId change);

/* The first change of a node after which two devices are in different groups, or 0. */
ChangeId change_that_splits(const Solution *solution, NodeId node, const uint32_t devices[2]);

typedef struct {
	DevicePair effect;
	DevicePair cause;        /* of a value; its change is 0 if the effect is a source */
	FlowRule rule;           /* the effect's, or FLOW_APPLIED if that made its context unique */
	const HloInstr *control; /* the while or conditional, if the cause is its condition */
	Difference difference;   /* FLOW_EXCHANGE */
	int64_t iteration; /* from 1, of the loop that it leaves or re-enters; only chain_from sets it */
} CauseLink;

CauseLink link_of(Replication *analysis, HloAxis axis, DevicePair effect);

/* The link for two devices that the change separated; along the axis, if it shows there. */
CauseLink link_of_change(Replication *analysis, HloAxis axis, ChangeId id);

/* Of CauseLink, from that one back to a source. */
GArray *chain_from(Replication *analysis, HloAxis axis, ChangeId change);

static inline const Agreement *
state_after(Replication *analysis, HloAxis axis, ChangeId change)
{
	return grid_project(&analysis->grid, axis, analysis->solution.changes[change].state);
}

static inline NodeId
split_node(const Replication *analysis, DevicePair split)
{
	return analysis->solution.changes[split.change].node;
}

static inline const HloInstr *
split_instr(const Replication *analysis, DevicePair split)
{
	return analysis->flow.nodes[split_node(analysis, split)].instr;
}

/* reasons.c: causes in words. A reason goes after the value's name, and the caller frees it. */

/* "%x{1}" */
char *leaf_name(const Flow *flow, NodeId node);

/* The while whose state a link hands to its body or condition for another iteration, or NULL. */
const HloInstr *link_comes_round(const Replication *analysis, const CauseLink *link);

/* A word for the kind of link. */
const char *link_rule(const Replication *analysis, HloAxis axis, const CauseLink *link);

char *link_reason(const Replication *analysis, HloAxis axis, const CauseLink *link);

/* For a node that agrees more than its inputs do, or has none. */
const char *support_rule(const Replication *analysis, HloAxis axis, NodeId id);
char *support_reason(Replication *analysis, HloAxis axis, NodeId id);

#endif

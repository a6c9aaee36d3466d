/* Causes in words. A reason goes after the value's name, and the caller frees it. */
#ifndef HLOSH_PASSES_REPLICATION_REASONS_H
#define HLOSH_PASSES_REPLICATION_REASONS_H

#include "passes/replication/splits.h"

/* "%x{1}" */
char *leaf_name(const Flow *flow, NodeId node);

/* The while whose state a link hands to its body or condition for another iteration, or NULL. */
const HloInstr *link_comes_round(const Replication *analysis, const Link *link);

/* A word for the kind of link. */
const char *link_rule(const Replication *analysis, HloAxis axis, const Link *link);

/* `iteration`, counted from 1, is that of the loop which the link leaves or re-enters. */
char *link_reason(const Replication *analysis, HloAxis axis, const Link *link, int64_t iteration);

/* For a node that agrees more than its inputs do, or has none. */
const char *support_rule(const Replication *analysis, HloAxis axis, NodeId id);
char *support_reason(Replication *analysis, HloAxis axis, NodeId id);

#endif

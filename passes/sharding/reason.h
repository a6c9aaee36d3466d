/* Why the partitioner made a collective. All that it builds for one instruction, the owner, takes that
 * instruction's metadata. docs/internals/sharding.md has the rules. */
#ifndef HLOSH_PASSES_SHARDING_REASON_H
#define HLOSH_PASSES_SHARDING_REASON_H

#include "passes/sharding/propagated.h"

typedef enum {
	CAUSE_UNKNOWN,
	CAUSE_WRITTEN,
	CAUSE_REDUCTION,
	CAUSE_HALO,
	CAUSE_CONSTRAINT,
	CAUSE_OUTPUT,
	CAUSE_OPERAND
} CollectiveCause;

const char *collective_cause_name(CollectiveCause cause);

typedef struct {
	CollectiveCause cause;
	HloAxes axes;
	const HloInstr *made; /* the collective as the partitioner left it, or NULL */
	bool is_involuntary;

	/* Of the propagated module; all zero without it. */
	HloLeaf owner;
	HloLeaf moved;          /* the operand whose data it moves */
	const HloInstr *blamed; /* whose line is the cause */
	const HloInstr *rival;  /* another operand, whose sharding conflicts; or NULL */
	int64_t dim;            /* of `moved`, that the axes split; or NO_DIM */
	HloSpec from, to;       /* of `moved` */
	HloAxes changed;        /* those of `from` that the change is about */
	bool needs_whole;       /* the owner cannot work on that split */
	bool moves_result; /* with that: it carries what the owner computed from `moved`, and not that itself
	                    */
} CollectiveReason;

/* The two sides of the partitioner. It borrows all. */
typedef struct Partitioner Partitioner;

Partitioner *partitioner_new(Propagated *propagated, const HloModule *before, const HloModule *after,
                             const HloMesh *mesh);
void partitioner_free(Partitioner *partitioner);

/* Of CollectiveReason, one for each operand of a collective of any later module. Without a partitioner, or
 * where the collective cannot be traced to it, the cause is a guess from its kind and its name. `wrapper` is
 * the async-start or fusion around it, or NULL. */
GArray *find_collective_reasons(Partitioner *partitioner, const HloMesh *mesh, const HloInstr *collective,
                                const HloInstr *wrapper);

#endif

/* The snapshots on the two sides of the partitioner, for a view of any revision. */
#ifndef HLOSH_REPL_MODEL_SHARDING_SIDES_H
#define HLOSH_REPL_MODEL_SHARDING_SIDES_H

#include "passes/sharding/reason.h"
#include "repl/model/view.h"

struct PartitionerSides {
	RevisionView *whole;      /* with whole shapes, and if possible propagated shardings; may be the view
	                             itself, or NULL */
	Propagated *propagated;   /* of that */
	bool is_propagated;       /* otherwise only what the user annotated has a sharding */
	Partitioner *partitioner; /* NULL unless the history has both sides */
	RevisionView *held[2];    /* private */
};

/* Belongs to the view. Fails on Ctrl-C, or if a snapshot cannot be read. */
const PartitionerSides *view_sides(RevisionView *view, GError **error);
void partitioner_sides_free(PartitionerSides *sides);

/* Of CollectiveReason. */
GArray *view_collective_reasons(RevisionView *view, const HloInstr *collective, GError **error);

/* What a dump needs so that more can be told. */
#define SPMD_DUMP_ADVICE "XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=spmd'"

#endif

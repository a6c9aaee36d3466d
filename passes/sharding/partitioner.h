/* What the parts of find_collective_reasons share. Private to passes/sharding/. */
#ifndef HLOSH_PASSES_SHARDING_PARTITIONER_H
#define HLOSH_PASSES_SHARDING_PARTITIONER_H

#include "passes/sharding/reason.h"

/* Supposes that `owner` is that of `reason->made`, and fills the reason in. Gives how well that fits. */
int explain_by_owner(Propagated *propagated, const HloMesh *mesh, HloLeaf leaf, CollectiveReason *reason);

/* For a cause that is still open: looks further on for the constraint or output that wants the owner's
 * sharding. */
void follow_owner(Propagated *propagated, CollectiveReason *reason);

#endif

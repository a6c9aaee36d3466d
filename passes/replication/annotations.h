/* What shardings and `parameter_replication` promise about the values that enter a module. */
#ifndef HLOSH_PASSES_REPLICATION_ANNOTATIONS_H
#define HLOSH_PASSES_REPLICATION_ANNOTATIONS_H

#include "passes/replication/grid.h"

typedef enum { DECLARED_NOTHING, DECLARED_FALSE, DECLARED_TRUE } Declared;

/* What `parameter_replication` says of a leaf. */
Declared declared_replication(const HloInstr *instr, size_t leaf);

/* Of an entry parameter or an infeed. `memo` remembers shardings, in the grid's arena. */
const Agreement *annotated_state(Grid *grid, HloTable *memo, const HloInstr *instr, size_t leaf);

/* See replication_unpartitioned. */
const HloInstr *find_unpartitioned(const HloModule *module);

#endif

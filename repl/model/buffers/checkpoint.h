/* Whether a jax.checkpoint fails to save what it was written for. All is inferred from metadata. */
#ifndef HLOSH_REPL_MODEL_BUFFERS_CHECKPOINT_H
#define HLOSH_REPL_MODEL_BUFFERS_CHECKPOINT_H

#include "repl/model/buffers/held.h"

/* The program recomputes this value of the forward pass, but XLA has merged the two. It takes revision 1 to
 * tell. */
bool recomputation_was_merged(RevisionView *view, const MemoryBuffer *range, const Holding *holding);

/* A checkpoint recomputes from it, so that another would not let it go. */
bool is_checkpoint_input(RevisionView *view, const MemoryBuffer *range, const Holding *holding);

/* For a recomputed value, how many layers hold theirs at the peak; 0 unless several do. */
int64_t layers_recomputed_at_once(RevisionView *view, const Memory *memory, const MemoryBuffer *range,
                                  const Holding *holding);

#endif

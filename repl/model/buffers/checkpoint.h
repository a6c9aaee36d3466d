/* Whether a jax.checkpoint fails to save what it was written for. All is inferred from metadata. */
#ifndef HLOSH_REPL_MODEL_BUFFERS_CHECKPOINT_H
#define HLOSH_REPL_MODEL_BUFFERS_CHECKPOINT_H

#include "repl/model/buffers/held.h"

/* Why the value is alive at the peak in spite of one. Interned; NULL if no checkpoint fails there. */
const char *words_idle_checkpoint(RevisionView *view, const Memory *memory, const MemoryBuffer *range,
                                  const Holding *holding);

/* A checkpoint recomputes from it, so that another would not let it go. */
bool is_checkpoint_input(RevisionView *view, const MemoryBuffer *range, const Holding *holding);

#endif

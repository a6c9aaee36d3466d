/* Who makes what a buffer holds, and what it is held for. */
#ifndef HLOSH_REPL_MODEL_BUFFERS_HELD_H
#define HLOSH_REPL_MODEL_BUFFERS_HELD_H

#include "repl/model/view.h"

typedef struct {
	const HloInstr *maker; /* that computes it; for a scan's stack, the instruction in the body */
	HloProvenance made;
	const HloInstr *reader; /* the last to read the buffer, or NULL */
	const HloInstr *loop;   /* the outermost that changes it, or NULL */
	bool is_stacked;        /* that loop only fills it in, a part in each trip */
	bool is_for_backward;   /* the forward pass makes it, and the backward pass reads it */
} Holding;

Holding holding_of(RevisionView *view, const MemoryBuffer *range);

/* A band of the picture of memory: one scope, line or argument over the whole run. */
typedef struct {
	const char *label;   /* interned */
	const char *largest; /* its largest buffer at the peak, in words; or NULL */
	int64_t *curve;
} MemoryBand;

/* Those that hold most at the peak, the lowest in the picture first, and last one for the rest. */
GArray *memory_bands(RevisionView *view, const Memory *memory);

#endif

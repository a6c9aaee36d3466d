/* The inputs of a layout pass beside its module. Each is a string, which the revision stores. */
#ifndef HLOSH_PASSES_LAYOUT_INPUTS_H
#define HLOSH_PASSES_LAYOUT_INPUTS_H

/* A JSON list of { computation, instruction, leaf, layout, typed }. `instruction` is null for the entry's
 * result, `layout` null sets the leaf free, and `typed` is how messages quote the pin. */
#define LAYOUT_PINS "pins"

/* A JSON list of { channel, transfer, shape, origin }: what other modules have decided. */
#define LAYOUT_CHANNELS "channels"

/* The text of the module after XLA's own pass. */
#define LAYOUT_GUIDE "guide-text"

/* Options of the GPU's pass. */
#define LAYOUT_CAPABILITY "compute-capability"
#define LAYOUT_CONVOLUTIONS "convolutions"

#endif

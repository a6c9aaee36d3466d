/* The steps of layout assignment in words. */
#ifndef HLOSH_PASSES_LAYOUT_DESCRIBE_H
#define HLOSH_PASSES_LAYOUT_DESCRIBE_H

#include "passes/layout/record.h"

/* Pass.describe. */
void layout_describe(const Trace *trace, const TraceStep *step, GString *out);

/* A decision as a link of a chain: "%x is {0,1}: an infeed delivers the layout written on it". */
void layout_append_link(const Trace *trace, StepNumber step, GString *out);

/* "%x", or "%x{1,0}" for a leaf of a tuple. */
void layout_append_leaf_name(GString *out, const HloInstr *instr, size_t leaf);

/* The decision at which the causes of a step end. */
StepNumber layout_source(const Trace *trace, StepNumber step);

#endif

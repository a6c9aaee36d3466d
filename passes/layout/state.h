/* What layout assignment has decided at a trace's cursor. */
#ifndef HLOSH_PASSES_LAYOUT_STATE_H
#define HLOSH_PASSES_LAYOUT_STATE_H

#include "passes/layout/record.h"

typedef struct {
	const HloLayout *layout; /* NULL while it is undecided */
	StepNumber step;         /* that decided it; 0 if there was nothing to decide */
	bool mandatory;
} LeafState;

/* The run solves this instruction: it is neither in a fusion nor one that the run added. */
bool layout_solves(const Trace *trace, const HloInstr *instr);

/* For an instruction that the run solves. When round 1 begins, its computation is undecided again. */
LeafState layout_state(const Trace *trace, const HloInstr *instr, size_t leaf);

/* Pass.mark. */
bool layout_mark(const Trace *trace, const HloInstr *instr, GString *group, GString *text);

#endif

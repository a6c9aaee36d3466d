/* Why a value has its layout, and why a copy is there: chains of decisions, read from a run's trace. */
#ifndef HLOSH_PASSES_LAYOUT_EXPLAIN_H
#define HLOSH_PASSES_LAYOUT_EXPLAIN_H

#include "passes/core/explanation.h"
#include "passes/layout/record.h"

/* The step behind one leaf of any instruction of the run's module, at the cursor. 0 if it is undecided, has
 * only one order, or lies in a fusion. */
StepNumber layout_decision(const Trace *trace, const HloInstr *instr, size_t leaf);

/* Of Fact, from a decision back to its source. */
GArray *layout_chain(const Trace *trace, StepNumber step);

/* It ends at a rule, not at the guide. */
bool layout_is_derived(const Trace *trace, StepNumber step);

bool conversion_is_derived(const Trace *trace, const Conversion *conversion);

/* A few words for grouping copies: "all-gather (cpu-collective) meets dot (cpu-library)". The caller frees
 * it. */
char *conversion_cause(const Trace *trace, const Conversion *conversion);

/* Then the two put the array in the same order in memory. */
bool layouts_differ_only_in_unit_dims(const HloShape *array, const HloLayout *a, const HloLayout *b);

/* Something that might remove a copy, or might only move it. */
typedef struct {
	char *advice;
	char *target;       /* as :pin takes it; NULL if only the program can change */
	const char *layout; /* likewise; NULL takes the target's pin back */
} LayoutProposal;

/* Of LayoutProposal. The array owns them. */
GPtrArray *conversion_proposals(const Trace *trace, const Conversion *conversion);

#endif

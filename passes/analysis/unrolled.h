/* What makes a program large before XLA has touched it: a Python loop that tracing unrolled, and arrays that
 * were captured as constants. */
#ifndef HLOSH_PASSES_ANALYSIS_UNROLLED_H
#define HLOSH_PASSES_ANALYSIS_UNROLLED_H

#include "ir/source/provenance.h"

typedef struct {
	const HloInstr *instr; /* one of the repeats of its busiest line */
	const HloFrame
	    *around; /* the innermost of the user's frames that all of its lines are called from, or NULL */
	int64_t repeats;
	int64_t n_instrs, n_lines; /* that are repeated as often */
} UnrolledLoop;

/* Of UnrolledLoop, the one with the most instructions first. */
GArray *find_unrolled_loops(const HloModule *module, const HloProvenances *all);

/* Of HloInstr, the largest first. */
GPtrArray *find_large_constants(const HloModule *module);

#endif

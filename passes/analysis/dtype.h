/* Where a value's element type entered the program. */
#ifndef HLOSH_PASSES_ANALYSIS_DTYPE_H
#define HLOSH_PASSES_ANALYSIS_DTYPE_H

#include "ir/source/provenance.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/value_graph.h"

typedef enum {
	DTYPE_SCALAR,   /* a constant scalar that an array was promoted to match */
	DTYPE_CONSTANT, /* an array that is made from nothing */
	DTYPE_ARGUMENT,
	DTYPE_CAST,
	DTYPE_OPERATION, /* it gives this type from operands of others, as a dot may */
	DTYPE_COMPILER,  /* a convert that the program did not have */
} DtypeCause;

typedef struct {
	DtypeCause cause;
	const HloInstr *instr;
	HloLeaf value; /* of that instruction */
	const HloInstr
	    *promoter; /* the nearest operation for which another type was promoted to match, or NULL */
	const HloInstr *promoted; /* the convert that did so */
	HloProvenance source;     /* the line to change */
	HloProvenance promoter_source;
	bool certain; /* otherwise a cast on the same line would look the same */

	/* What has the type because of it, itself included. */
	int64_t n_values;
	double bytes, flops;
} DtypeEntry;

/* Of DtypeEntry, one for each line or argument, and the one that most follows from first. The subject is an
 * array. */
GArray *dtype_entries(const ValueGraph *graph, const HloProvenances *all, const Costs *costs);

#endif

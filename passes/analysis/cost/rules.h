/* The formulas for single instructions. Their conventions are those of XLA's cost analysis. */
#ifndef HLOSH_PASSES_ANALYSIS_COST_RULES_H
#define HLOSH_PASSES_ANALYSIS_COST_RULES_H

#include "passes/analysis/cost.h"

typedef struct {
	double flops, transcendentals;
	double applications[2]; /* of its first two callees, where they work on single elements */
	const char *gap;        /* why it cannot be counted, or NULL */
	double declared_bytes;
	bool is_declared; /* a kernel says so of itself */
} Arithmetic;

/* For any instruction but control flow and fusions. */
Arithmetic arithmetic_of(const HloInstr *instr);

/* Read and written, by any instruction but control flow. */
double bytes_accessed(const HloInstr *instr);

/* The bytes that a fusion accesses. Unless `by_id` is NULL, each is also added there for the instruction of
 * the body that first reads it, or that computes it. */
double fusion_bytes(const HloComputation *body, double *by_id);

/* From one device to others. Sets `*gap` if that cannot be known. */
double bytes_sent(const HloInstr *instr, const HloDevices *devices, HloSetsCache *sets, const char **gap);

#endif

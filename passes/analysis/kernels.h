/* What a device launches to run a module. Takes modules that do not verify. */
#ifndef HLOSH_PASSES_ANALYSIS_KERNELS_H
#define HLOSH_PASSES_ANALYSIS_KERNELS_H

#include "ir/graph/module.h"

typedef enum {
	LAUNCH_NOTHING,
	LAUNCH_KERNEL,
	LAUNCH_TRANSFER, /* between memory spaces, in the background */
} Launch;

/* For an instruction that is not inside a fusion or a reducer. */
Launch launch_of(const HloInstr *instr);

/* The kernels and transfers, each once, in the order in which they first run. */
GPtrArray *launches_in_order(const HloModule *module);

/* "a matrix product, by Triton". Interned. */
const char *kernel_kind(const HloInstr *kernel);

/* The operations fused inside it, the weightiest first: "reduce, 2 multiply". Interned; NULL if it is no
 * fusion. */
const char *kernel_contents(const HloInstr *kernel);

/* Adds the instructions that do its work to `parts`: itself, or what it wraps at any depth. */
void kernel_add_parts(const HloInstr *kernel, GPtrArray *parts);

/* What the TPU's compiler expects one run to take, or -1. */
double kernel_estimated_cycles(const HloInstr *kernel);

/* What finishes an asynchronous operation; NULL if that is in another computation. */
const HloInstr *async_done_of(const HloInstr *start);

/* What may run while an asynchronous operation is under way. */
typedef struct {
	const HloInstr *done; /* NULL if it ends in another computation */
	bool blocks;          /* nothing else runs meanwhile */
	GPtrArray *work;      /* the kernels, loops and calls before the done, other than collectives */
} Overlap;

/* The instruction may also be a plain collective, which blocks. The caller frees `work`. */
Overlap overlap_of(const HloInstr *start);

#endif

/* An estimate of the memory that a module needs on one device, from live ranges over the list order, which is
 * the schedule if it has one. Takes modules that do not verify. docs/internals/cost.md has the rules. */
#ifndef HLOSH_PASSES_ANALYSIS_MEMORY_H
#define HLOSH_PASSES_ANALYSIS_MEMORY_H

#include "ir/graph/bounds.h"
#include "ir/graph/module.h"

typedef enum {
	BUFFER_PARAMETER,
	BUFFER_CONSTANT,
	BUFFER_TEMPORARY,
	BUFFER_OUTPUT,
	N_BUFFER_KINDS
} BufferKind;

typedef struct {
	const HloInstr *instr; /* that makes it */
	size_t leaf;
	int64_t bytes; /* with padding */
	BufferKind kind;
	const HloInstr *last_user; /* NULL if it outlasts its computation */
} MemoryBuffer;

typedef struct {
	int64_t peak;
	Bounds bounds;   /* of the peak. Room is set aside for every branch, whichever runs. */
	GArray *buffers; /* of MemoryBuffer: those alive at the peak, largest first; they add up to it */
	GPtrArray
	    *path; /* of HloInstr: the loops and calls around the peak, outermost first, then where it is */

	/* Bytes alive at each instruction, with one run of each callee laid out before its caller. */
	int64_t *curve;
	const HloInstr **instrs;
	size_t n_positions, peak_position;
	size_t position; /* of `buffers` and `path`: the peak's, unless another was asked for */

	size_t n_unbounded; /* buffers without a bound on their size, which count as nothing */
	size_t n_on_host;   /* buffers in host memory, which are left out */
} Memory;

/* Fails on Ctrl-C, or if the sizes are past the limits. */
Memory *memory_estimate(const HloModule *module, GError **error);
/* With the buffers and path of a position on the curve, which must be one that it has. */
Memory *memory_estimate_at(const HloModule *module, size_t position, GError **error);
void memory_free(Memory *memory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memory, memory_free)

/* "parameter", "constant", "temporary" or "output". */
const char *buffer_kind_name(BufferKind kind);

#endif

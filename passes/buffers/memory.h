/* The memory that a module needs on one device: its buffers over the order of its text, which is its schedule
 * if it has one. docs/internals/buffers.md has the rules. */
#ifndef HLOSH_PASSES_BUFFERS_MEMORY_H
#define HLOSH_PASSES_BUFFERS_MEMORY_H

#include "ir/graph/bounds.h"
#include "passes/buffers/aliases.h"

enum { HOST_MEMORY_SPACE = 5 };

typedef enum {
	BUFFER_PARAMETER,
	BUFFER_CONSTANT,
	BUFFER_TEMPORARY,
	BUFFER_OUTPUT,
	N_BUFFER_KINDS
} BufferKind;

/* "parameter", "constant", "temporary" or "output". */
const char *buffer_kind_name(BufferKind kind);

/* A buffer while it holds one value. */
typedef struct {
	BufferValue *value;
	int64_t bytes; /* with padding */
	BufferKind kind;
	uint32_t first, last;      /* positions on the curve, both included */
	const HloInstr *last_user; /* NULL if it outlasts its computation */
} MemoryBuffer;

typedef struct {
	int64_t space, peak;
} MemorySpace;

typedef struct {
	const AliasAnalysis *analysis; /* borrowed */

	/* Of the default memory space. */
	int64_t peak;
	Bounds bounds;  /* of the peak. Room is set aside for every branch, whichever runs. */
	GArray *ranges; /* of MemoryBuffer */
	int64_t *curve; /* the bytes alive at each point of the analysis */
	size_t n_positions, peak_position;
	GArray *at_peak; /* of MemoryBuffer, as memory_alive_at gives them */

	/* As XLA's memory_analysis() parts them. Temporaries are counted where they are most. */
	int64_t totals[N_BUFFER_KINDS], donated_bytes;

	GArray *other_spaces; /* of MemorySpace */
	size_t n_unbounded;   /* buffers without a bound on their size, which count as nothing */
	size_t n_on_host;
	bool is_unpartitioned; /* so sizes are those that the shardings give, where there are any */
} Memory;

/* Fails on Ctrl-C, or if the sizes are past the limit. */
Memory *memory_new(AliasAnalysis *analysis, GError **error);
void memory_free(Memory *memory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memory, memory_free)

/* Of MemoryBuffer, the largest first. They add up to the curve there. */
GArray *memory_alive_at(const Memory *memory, size_t position);

/* The curve of some of its ranges alone. The caller frees it. */
int64_t *memory_curve_of(const Memory *memory, const GArray *ranges);

/* How far the peak would fall if these ranges were smaller by that share. */
int64_t memory_saved_without(const Memory *memory, const GArray *ranges, double share);

/* Of HloInstr: the loops and calls around a position, outermost first, and then the instruction there. */
GPtrArray *memory_path_at(const Memory *memory, size_t position);

#endif

/* A buffer is a leaf of the instruction that creates it. Tuples and the like only hand buffers on. */
#ifndef HLOSH_PASSES_LAYOUT_BUFFERS_H
#define HLOSH_PASSES_LAYOUT_BUFFERS_H

#include "passes/core/trace.h"

typedef struct {
	const HloLayout *layout; /* NULL while there is none */
	StepNumber step;         /* that first gave it this order */
	int8_t priority;
	bool hard : 1, lazy : 1;
	bool locked : 1; /* by a pin or a channel: nothing replaces it */
	unsigned n_replaced : 2;
} Constraint;

typedef struct {
	HloInstr *creator;
	const HloShape *shape;
	HloInstr *first_holder; /* the array-shaped instructions that resolve to it, in list order */
	Constraint constraint;
	uint32_t leaf;
	StepNumber latest; /* that recorded or replaced its constraint, in any round */
} Buffer;

typedef struct {
	GArray *buffers;        /* of Buffer */
	GArray *slots;          /* of uint32_t: the buffer behind each leaf */
	uint32_t *first_slot;   /* by instruction id; 0 for one that was not added */
	HloInstr **next_holder; /* by instruction id */
	uint32_t n_ids;
} Buffers;

void buffers_init(Buffers *buffers, const HloModule *module);
void buffers_clear(Buffers *buffers);

/* Fails past a limit on the number of leaves. */
bool buffers_add_computation(Buffers *buffers, const HloComputation *computation, GError **error);

static inline bool
buffers_cover(const Buffers *buffers, const HloInstr *instr)
{
	return instr->id < buffers->n_ids && buffers->first_slot[instr->id];
}

static inline Buffer *
buffer_behind(const Buffers *buffers, const HloInstr *instr, size_t leaf)
{
	uint32_t number = g_array_index(buffers->slots, uint32_t, buffers->first_slot[instr->id] + leaf);
	return &g_array_index(buffers->buffers, Buffer, number);
}

/* The user's result shares the buffer of this operand, which is an array. */
bool buffers_forwards(const Buffers *buffers, const HloInstr *user, size_t position);

/* An array with more than one possible order. */
static inline bool
is_ordered(const HloShape *leaf)
{
	return leaf->rank > 1;
}

bool has_ordered_leaf(const HloShape *shape);

#endif

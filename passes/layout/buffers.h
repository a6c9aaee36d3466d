/* A logical buffer is a leaf of the instruction that creates it. Tuples and the like only alias buffers. */
#ifndef HLOSH_PASSES_LAYOUT_BUFFERS_H
#define HLOSH_PASSES_LAYOUT_BUFFERS_H

#include "passes/core/trace.h"

/* The layout of one leaf: of a buffer, an operand or a signature. */
typedef struct {
	const HloLayout *layout; /* NULL while there is none */
	StepNumber step;         /* that first gave it this order */
	int8_t priority;
	bool mandatory, lazy;
	bool locked; /* by a pin or a channel: nothing replaces it */
} Constraint;

typedef struct {
	HloInstr *creator;
	const HloShape *shape;
	HloInstr *first_holder; /* starts the list of array-shaped instructions that hold it */
	Constraint constraint;
	uint32_t leaf;
	uint32_t n_replaced; /* how often its constraint was, in this round */
	StepNumber latest;   /* that recorded or replaced its constraint, in any round */
} LogicalBuffer;

typedef struct {
	LogicalBuffer **leaves; /* NULL if the instruction was not added */
	HloInstr *next_holder;  /* of the same buffer */
	bool aliases;           /* some leaf is an operand's buffer */
} InstrBuffers;

typedef struct {
	InstrBuffers *instrs; /* by id */
	uint32_t n_ids;
	size_t n_leaves;
} Buffers;

/* Fails past a limit on the number of leaves. */
bool buffers_add_computation(Buffers *buffers, const HloComputation *computation, HloArena *arena,
                             GError **error);

static inline bool
buffers_cover(const Buffers *buffers, const HloInstr *instr)
{
	return instr->id < buffers->n_ids && buffers->instrs[instr->id].leaves;
}

static inline LogicalBuffer *
buffer_behind(const Buffers *buffers, const HloInstr *instr, size_t leaf)
{
	return buffers->instrs[instr->id].leaves[leaf];
}

/* The user's result aliases this operand, which is an array. */
bool buffers_user_aliases(const Buffers *buffers, const HloInstr *user, size_t position);

/* An array with more than one possible order. */
static inline bool
is_ordered(const HloShape *leaf)
{
	return leaf->rank > 1;
}

bool has_ordered_leaf(const HloShape *shape);

#endif

/* The ways in which a module can be made smaller. None keeps its meaning, and any may break it. */
#ifndef HLOSH_PASSES_REDUCE_MOVES_H
#define HLOSH_PASSES_REDUCE_MOVES_H

#include "ir/cut/rebuild.h"

typedef struct {
	HloInstr *instr;
	size_t index; /* of an operand or a tuple element, for the moves that need one */
} MoveSite;

typedef struct {
	/* Appends the MoveSites at one instruction. */
	void (*find)(HloInstr *instr, GArray *sites);
	/* Changes the plan, the module, or both. Several sites are applied from the last to the first. */
	void (*apply)(MoveSite site, HloCutPlan *plan);
	bool one_at_a_time;
} Move;

/* In the order in which to try them; ends at a NULL `find`. */
extern const Move reduce_moves[];

#endif

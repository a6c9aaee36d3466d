/* A while loop's tuple state: reading it, and changing its elements in the loop, its body and its condition
 * at once. */
#ifndef HLOSH_PASSES_LOOPS_STATE_H
#define HLOSH_PASSES_LOOPS_STATE_H

#include "passes/core/replace.h"

/* The module's while instructions in list order, so inner loops come first. One whose state changes shape
 * has no elements to speak of: it is declined and left out. */
GPtrArray *find_loops(Rewrite *rw);

/* The instructions that have the state's shape. Get-tuple-elements read the first three, its holders; the
 * other two make it. */
typedef enum {
	STATE_IN_BODY,
	STATE_IN_CONDITION,
	STATE_AFTER_LOOP,
	FIRST_STATE,
	NEXT_STATE,
	N_STATE_PLACES
} StatePlace;
enum { N_STATE_HOLDERS = FIRST_STATE };

HloInstr *state_at(HloInstr *loop, StatePlace place);

static inline size_t
state_size(const HloInstr *loop)
{
	return loop->shape->n_elements;
}

static inline size_t
element_index(const HloInstr *access)
{
	return (size_t)hlo_instr_int(access, HLO_ATTR_INDEX, 0);
}

/* It is a get-tuple-element of the parameter of its computation. */
bool reads_state(const HloInstr *instr);

/* An element's first value, and the one that the body gives it; NULL if no tuple instruction shows it. */
HloInstr *state_initial(const HloInstr *loop, size_t element);
HloInstr *state_next(const HloInstr *loop, size_t element);

/* The body hands the element on as it came. */
bool state_is_unchanging(const HloInstr *loop, size_t element);

/* Why the functions below may not be used on this loop, whose state is a tuple; or NULL. */
const char *why_state_is_fixed(HloInstr *loop);

/* Makes the loop the only caller of its body and condition, by cloning them if need be. Says if it cloned. */
bool state_own_computations(HloInstr *loop);

/* Prepares the loop for the functions below. It then owns its computations, only get-tuple-elements read
 * the holders, and its operand and the body's root are tuple instructions with no other user. */
void state_unpack(HloInstr *loop);

/* Adds unchanging elements, with these first values, at the end. False, with nothing done, if the state would
 * pass a tuple's limits. If state_is_sharded, each value needs a sharding. */
bool state_append(HloInstr *loop, HloInstr *const *initials, size_t count);
bool state_is_sharded(HloInstr *loop);

/* Keeps these elements, in this order. What reads the others is removed, so it must be dead; so is what only
 * served them. */
void state_keep(Rewrite *rw, HloInstr *loop, const size_t *elements, size_t count);

/* A new get-tuple-element, before `before` or at the end, with its part of the tuple's sharding. */
HloInstr *add_element_access(HloInstr *tuple, size_t element, HloInstr *before);

/* The operand of a tuple instruction, or else such a get-tuple-element. */
HloInstr *tuple_part(HloInstr *tuple, size_t part, HloInstr *before);

/* A new tuple instruction of these elements, with the shape and sharding of `model`. */
HloInstr *add_tuple_like(const HloInstr *model, HloInstr *const *elements, HloInstr *before);

#endif

/* Which instruction of one module is which of another, whatever their names and order. */
#ifndef HLOSH_HISTORY_MATCH_MATCH_H
#define HLOSH_HISTORY_MATCH_MATCH_H

#include "ir/graph/module.h"

/* One to one. The arrays go by id, and hold NULL where there is no counterpart. */
typedef struct {
	HloModule *before, *after;
	HloInstr **forward;  /* from an instruction of `before` */
	HloInstr **backward; /* from an instruction of `after` */
	HloInstr **source;   /* the same, and for a clone that has no counterpart, what it is a clone of */
	HloComputation **computation_forward, **computation_backward;
	const HloInstr **callers_before, **callers_after; /* as computation_callers gives them */
	HloArena arena;

	/* Private, for matching_is_certain. */
	struct Matcher *matcher;
	bool *certain; /* by an instruction of `after`; NULL until it is asked for */
} Matching;

/* By computation id: an instruction that calls it, or NULL. */
const HloInstr **computation_callers(const HloModule *module, HloArena *arena);

/* The modules must be two objects, and stay unedited while it lives. It holds a reference to each. */
Matching *matching_new(HloModule *before, HloModule *after);

/* The same without trust in names, which another compilation numbers anew. */
Matching *matching_new_by_structure(HloModule *before, HloModule *after);
void matching_free(Matching *matching);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matching, matching_free)

/* The counterpart of an instruction of either module, or NULL. */
static inline HloInstr *
matching_other(const Matching *matching, const HloInstr *instr)
{
	bool is_before = instr->computation->module == matching->before;
	return (is_before ? matching->forward : matching->backward)[instr->id];
}

/* The same for a computation. */
static inline HloComputation *
matching_other_computation(const Matching *matching, const HloComputation *computation)
{
	bool is_before = computation->module == matching->before;
	return (is_before ? matching->computation_forward : matching->computation_backward)[computation->id];
}

/* What the counterpart of a use's user reads in the same position, or NULL. `counterparts` is one of a
 * matching's arrays. */
static inline const HloInstr *
counterpart_reads(HloInstr *const *counterparts, HloUse use)
{
	const HloInstr *user = counterparts[use.user->id];
	return user && use.index < user->n_operands ? user->operands[use.index] : NULL;
}

/* An instruction that calls a computation of either module, or NULL. */
static inline const HloInstr *
matching_caller(const Matching *matching, const HloComputation *computation)
{
	bool is_before = computation->module == matching->before;
	return (is_before ? matching->callers_before : matching->callers_after)[computation->id];
}

static inline bool
matching_is_called_by(const Matching *matching, const HloComputation *computation, HloOpcode op)
{
	return matching_caller(matching, computation) && matching_caller(matching, computation)->op == op;
}

/* For an instruction of `after`: it stands for its `source`, which has the same dimensions and type. That is
 * known where the two have one name and one place among their neighbours, where they compute the same from
 * operands that are certain, or where each is all that differs in a user that is certain. Other pairs only
 * look alike. */
bool matching_is_certain(const Matching *matching, const HloInstr *after);

/* A fusion or call: it only stands for the instructions of its computation. */
static inline bool
instr_wraps_computation(const HloInstr *instr)
{
	return instr->op == HLO_FUSION || instr->op == HLO_CALL;
}

#endif

/* Which instructions of a loop's body can be done once, on a joined array, and not piece by piece. */
#ifndef HLOSH_PASSES_LOOPS_CONCAT_GROUPS_H
#define HLOSH_PASSES_LOOPS_CONCAT_GROUPS_H

#include "passes/loops/state.h"

/* Where pieces are joined: along a dimension that they have, or stacked along a new one. */
typedef struct {
	int64_t dim;
	bool inserted;
} JoinAxis;

typedef enum {
	GROUP_STATE,
	GROUP_SLICES,
	GROUP_ELEMENTWISE,
	GROUP_BROADCAST,
	GROUP_REDUCE,
	GROUP_RESHAPE
} GroupKind;

/* One instruction for each operand of the join. */
typedef struct {
	HloInstr **members;
	size_t count;
	const char *names; /* "%a, %b and 3 more" */
	JoinAxis axis, operand_axis;
	GroupKind kind;
	bool spreads_one_value;   /* broadcasts that need no joined operand */
	StepNumber step, dropped; /* in which it formed, and was given up; or 0 */
	HloInstr *joined;         /* set by the rewrite */
} ConcatGroup;

typedef struct {
	HloInstr *loop;
	GPtrArray *groups; /* of ConcatGroup */
	GPtrArray *joins;  /* the concatenates that leave */
	GHashTable *group_of;
} ConcatPlan;

void concat_plan_free(ConcatPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ConcatPlan, concat_plan_free)

/* For a loop whose body's root is a tuple, and whose state is read once an element at most. With `told`, each
 * candidate, group and failure becomes a step. The groups last as long as the trace. */
ConcatPlan *concat_plan(Rewrite *rw, HloInstr *loop, size_t min_operands, bool told);

/* The shape of `pieces`, joined. NULL if that is past the limits. */
const HloShape *concat_joined_shape(HloInstr *const *pieces, size_t count, JoinAxis axis);

/* Operand `index` of each member; or for the state, what the body's root gives back for each. The caller
 * frees it. */
HloInstr **concat_group_inputs(const ConcatGroup *group, size_t index);

/* A scalar operand of an array operation, such as a clamp's bound. */
bool concat_stays_scalar(const HloInstr *member, size_t index);

/* concat_rewrite.c: carries out a plan, in steps that each keep the loop's meaning. The loop must have its
 * body and condition to itself. The pieces' old state elements are left unchanging and unread, for
 * simplify-while-loops to drop. */
void concat_rewrite(Rewrite *rw, ConcatPlan *plan);

/* concat_marks.c remembers the groups in the trace, so that pictures can show them at any step. */
void concat_mark_formed(Trace *trace, const ConcatGroup *group);

/* For Pass.mark. */
bool concat_mark(const Trace *trace, const HloInstr *instr, GString *group, GString *text);

#endif

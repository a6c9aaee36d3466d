/* The state of the search for groups, and its judgements. Each gives false with `failure` set if it fails. */
#ifndef HLOSH_PASSES_LOOPS_CONCAT_SEARCH_H
#define HLOSH_PASSES_LOOPS_CONCAT_SEARCH_H

#include "passes/analysis/equivalence.h"
#include "passes/loops/concat_groups.h"

typedef struct {
	Rewrite *rw;
	bool told;
	ConcatPlan *plan;
	Equivalence *equivalence;
	bool *condition_reads; /* by state element */
	GHashTable *banned;    /* shared operands and sliced arrays, which no group may hold */

	/* For the current candidate. */
	GPtrArray *new_bans;
	StepNumber step; /* of the group whose operands are looked at */
	const char *failure;
} ConcatSearch;

bool search_refuse(ConcatSearch *search, const char *why, ...) G_GNUC_PRINTF(2, 3);

/* "%a, %b and 3 more". It lasts as long as the trace. */
const char *search_names(const ConcatSearch *search, HloInstr *const *pieces, size_t count);

/* One instruction, or equal constants. */
bool concat_all_one_value(HloInstr *const *pieces, size_t count);

/* Keeps `value` out of every group. `role` says why, for the failure. */
bool search_ban(ConcatSearch *search, HloInstr *value, const char *role);

/* They may differ only along a join dimension that exists. */
bool search_require_joinable(ConcatSearch *search, HloInstr *const *pieces, size_t count, JoinAxis axis);

bool search_require_one_operand(ConcatSearch *search, const ConcatGroup *group, size_t index,
                                const char *role);

/* Finds the group's kind, and the axis along which its operands are joined. */
bool search_classify(ConcatSearch *search, ConcatGroup *group);

#endif

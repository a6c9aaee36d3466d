/* What a module, a computation or an instruction costs, and which parts cost most. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_COST_H
#define HLOSH_REPL_MODEL_QUESTIONS_COST_H

#include "repl/model/source/groups.h"

/* All zero asks about the module. */
typedef struct {
	const HloInstr *instr;
	const HloComputation *computation;
	Groups groups;
	bool ranking_given;
	CostMeasure ranking; /* otherwise the first measure that is not zero */
} CostQuestion;

typedef struct {
	const char *name;
	Cost total;
	Groups groups;      /* whose rows are those below */
	Table *rows;        /* NULL for an instruction */
	int64_t n_declared; /* kernels whose cost is only their own word */
	Table *gaps;        /* the instructions whose cost is not wholly known */

	/* For an instruction. */
	const HloInstr *instr;
	int64_t trips; /* of a loop; negative if there are none or they are unknown */
	double runs;   /* in one run of the module */
	bool runs_known;
} CostAnswer;

enum { GAP_REASON };

/* By CostMeasure. */
extern const Column cost_columns[N_COST_MEASURES];

static inline Cell
cost_cell(Cost cost, CostMeasure measure)
{
	return cell_within(cost.of[measure], cost.bounds[measure]);
}

/* Clear the answer in any case. */
bool ask_cost(RevisionView *view, CostQuestion question, CostAnswer *answer, GError **error);
void cost_answer_clear(CostAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CostAnswer, cost_answer_clear)

#endif

/* What a run will execute, when each value dies, and what that costs. Private to ir/eval/. */
#ifndef HLOSH_IR_EVAL_MACHINE_PLAN_H
#define HLOSH_IR_EVAL_MACHINE_PLAN_H

#include "ir/eval/machine/eval.h"

typedef struct Plan Plan;

/* Doubles, since a hostile shape overflows any integer. */
typedef struct {
	double work, bytes;
} PlanCost;

typedef struct {
	const HloInstr *instr;
	const uint32_t *operands; /* positions among the steps */
	uint32_t last_use;        /* likewise; its own if nothing reads it, and past the end for the root */
	double work;              /* without what it runs by control flow */
	HloValue *constant;       /* kept once it is made */
} PlanStep;

typedef struct {
	PlanStep *steps;
	uint32_t n_steps, root;
	PlanCost cost; /* for one device, with a loop's body once if its trip count is unknown */
	bool matters;  /* it has a side effect or holds the target, so it runs though nothing reads its result
	                */
} ComputationPlan;

Plan *plan_new(const HloEvalOptions *options);
void plan_free(Plan *plan);

/* Made when first asked for. */
const ComputationPlan *plan_computation(Plan *plan, const HloComputation *computation);

/* Of one instruction and all that it calls, with its operands and result. */
PlanCost plan_instr_cost(Plan *plan, const HloInstr *instr);

/* Its callees run on whole values, in a frame of their own. */
bool instr_enters_callee(const HloInstr *instr);

#endif

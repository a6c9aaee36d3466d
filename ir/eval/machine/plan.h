/* What a run will execute, when each value dies, and what that costs. Private to ir/eval/. */
#ifndef HLOSH_IR_EVAL_MACHINE_PLAN_H
#define HLOSH_IR_EVAL_MACHINE_PLAN_H

#include "ir/eval/machine/eval.h"

typedef struct {
	const HloEvalOptions *options;
	HloTable computations;
	HloArena arena;
} EvalPlan;

/* Doubles, since a hostile shape overflows any integer. */
typedef struct {
	double work, bytes;
} EvalCost;

typedef struct {
	const HloInstr *instr;
	const uint32_t *operands; /* positions among the steps */
	uint32_t last_use;        /* likewise; its own if nothing reads it, and past the end for the root */
	double work;              /* without what it runs by control flow */
	HloValue *constant;       /* once the machine has made it */
} EvalStep;

typedef struct {
	EvalStep *steps;
	uint32_t n_steps, root;
	EvalCost cost; /* for one device, with a loop's body once if its trip count is unknown */
	bool matters;  /* it has a side effect or holds the target, so it runs though nothing reads its result
	                */
} ComputationPlan;

void plan_clear(EvalPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EvalPlan, plan_clear)

/* Made when first asked for. */
const ComputationPlan *plan_computation(EvalPlan *plan, const HloComputation *computation);

/* Of one instruction and all that it calls, with its operands and result. */
EvalCost plan_instr_cost(EvalPlan *plan, const HloInstr *instr);

/* Its callees run on whole values, in a frame of their own. */
bool instr_enters_callee(const HloInstr *instr);

#endif

/* The rows of `:cost`: instructions or groups of them, ranked. */
#ifndef HLOSH_REPL_COMMANDS_COST_ROWS_H
#define HLOSH_REPL_COMMANDS_COST_ROWS_H

#include "passes/analysis/cost.h"

/* In the order of the words of `--by`, after the first. */
typedef enum { BY_INSTRUCTION, BY_OPCODE, BY_COMPUTATION, BY_SOURCE, BY_OP_NAME } CostGrouping;

typedef struct {
	const HloInstr *instr; /* the first of a group */
	const char *key; /* interned; NULL for an instruction, or for those whose metadata does not say */
	double runs;     /* of an instruction */
	bool runs_known;
	int64_t n_instrs;
	Cost cost;
} CostRow;

/* Of CostRow, from an array of CostShare: the largest of `measure` first. */
GArray *cost_rows(const GArray *shares, CostGrouping grouping, CostMeasure measure);

#endif

/* Which inner values of two modules ought to be equal, and where the second module was edited. */
#ifndef HLOSH_IR_EVAL_CHECK_COUNTERPARTS_H
#define HLOSH_IR_EVAL_CHECK_COUNTERPARTS_H

#include "ir/eval/check/check.h"

typedef struct {
	const HloInstr *was; /* NULL without a certain match */
	bool same_operands;  /* each is the match of the operand that stood there */
	bool edited;         /* it is new, or has another operation, other operands or another reducer */
	bool unchanged;      /* neither it nor anything that it calls is edited */
	bool in_step;        /* its nth run stands for the nth run of `was` */
} Counterpart;

/* By the id of an instruction of `after`. The caller frees it. */
Counterpart *counterparts_new(const HloModule *after, HloCounterpartOf match, void *data);

#endif

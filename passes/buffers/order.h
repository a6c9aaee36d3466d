/* Which of two points comes first. Private to passes/buffers/. */
#ifndef HLOSH_PASSES_BUFFERS_ORDER_H
#define HLOSH_PASSES_BUFFERS_ORDER_H

#include "passes/buffers/aliases.h"

BufferOrder *order_new(const HloModule *module);
void order_free(BufferOrder *order);

/* Its control edges order nothing any more, nor does the second half of a copy-start read. */
void order_drop_copy(BufferOrder *order, const HloInstr *copy);
bool order_has_dropped(const BufferOrder *order, const HloInstr *instr);

typedef struct {
	bool by_schedule; /* otherwise only operands and control edges order instructions */

	/* Whether the control edges of a copy count. NULL means that all do. */
	bool (*trusts_copy)(const HloInstr *copy, const void *data);
	const void *data;
} OrderRules;

bool order_before(BufferOrder *order, OrderRules rules, RunPoint first, RunPoint second);

/* They are in different branches of one conditional. */
bool points_exclude(RunPoint a, RunPoint b);

static inline bool
points_coincide(RunPoint a, RunPoint b)
{
	return a.frame == b.frame && a.kind == b.kind && (a.instr == b.instr || a.kind == AT_START);
}

#endif

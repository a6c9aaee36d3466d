/* How instructions tie their operands' layouts to their result's: what layout assignment and its checker
 * share. The instructions must verify. */
#ifndef HLOSH_IR_GRAPH_LAYOUT_RULES_H
#define HLOSH_IR_GRAPH_LAYOUT_RULES_H

#include "ir/graph/module.h"

/* Its result and its operands of the same rank must have one order. */
bool hlo_instr_keeps_layout(const HloInstr *instr);

/* The result's layout without the added dimensions; extras are kept. */
const HloLayout *hlo_layout_before_broadcast(const HloInstr *broadcast, const HloLayout *result);

/* The bare order on the other side under which the transpose moves no data. */
const HloLayout *hlo_layout_before_transpose(const HloInstr *transpose, const HloLayout *result);
const HloLayout *hlo_layout_after_transpose(const HloInstr *transpose, const HloLayout *operand);

/* The bare order of `to` under which a reshape from `from`, laid out as `layout`, moves no data; or NULL. */
const HloLayout *hlo_layout_aligned(const HloShape *from, const HloLayout *layout, const HloShape *to);

/* An all-reduce (or its start) with a channel id, or a send or recv between devices that has one. */
bool hlo_instr_is_channel_end(const HloInstr *instr);

static inline bool
hlo_instr_is_transfer(const HloInstr *instr)
{
	return instr->op == HLO_SEND || instr->op == HLO_RECV;
}

/* What passes through the channel: the first leaves of the instruction's shape. */
const HloShape *hlo_channel_payload(const HloInstr *end);

#endif

/* The opcode table. */
#ifndef HLOSH_IR_GRAPH_OPCODE_H
#define HLOSH_IR_GRAPH_OPCODE_H

#include "ir/types/attr.h"

typedef enum {
#define OP(id, ...) HLO_##id,
#include "ir/base/one_of.h"
#include "ir/graph/opcodes.def"
#undef OP
	HLO_OPCODE_COUNT
} HloOpcode;

typedef enum {
	HLO_OP_ELEMENTWISE = 1 << 0, /* but see hlo_instr_is_elementwise */
	HLO_OP_COMMUTATIVE = 1 << 1,
	HLO_OP_TRANSCENDENTAL = 1 << 2,
	HLO_OP_NEEDS_SHAPE = 1 << 3, /* text may not leave the result shape out */
	HLO_OP_SIDE_EFFECT = 1 << 4, /* always; see hlo_instr_has_own_side_effect */
	HLO_OP_COLLECTIVE = 1 << 5,  /* the instruction that names the groups, so not a -done */
	HLO_OP_STARTS = 1 << 6,      /* the first half of an asynchronous pair */
	HLO_OP_FINISHES = 1 << 7,
	HLO_OP_CONTROL_FLOW = 1 << 8,
	HLO_OP_KEEPS_LAYOUT = 1 << 9, /* though not elementwise; see hlo_instr_keeps_layout */
	HLO_OP_KEEPS_TYPE = 1 << 10,  /* it hands buffers on, so mixed precision is not allowed */
	HLO_OP_REARRANGES = 1 << 11,  /* each element of the result is one of an operand's */
	HLO_OP_SUMS = 1 << 12,        /* it adds up many terms, in any order */
	HLO_OP_REDUCES = 1 << 13,     /* it combines elements with its last callee */
} HloOpTrait;

typedef struct {
	HloAttrKey key;
	bool required;
} HloOpAttr;

enum { HLO_MOST_OWN_ATTRS = 15 };

typedef struct {
	const char *name;
	uint32_t min_operands, max_operands;
	HloTypeSet operand_types;
	unsigned traits;
	HloOpAttr attrs[HLO_MOST_OWN_ATTRS + 1]; /* ends at HLO_ATTR_NONE */
} HloOpInfo;

extern const HloOpInfo hlo_ops[HLO_OPCODE_COUNT];

/* HLO_UNKNOWN if there is none. */
HloOpcode hlo_opcode_from_name(HloText name);

static inline bool
hlo_op_is(HloOpcode op, HloOpTrait trait)
{
	return (hlo_ops[op].traits & trait) != 0;
}

#endif

#include "ir/graph/opcode.h"

#include "ir/base/intern.h"

/* The short words of ir/graph/opcodes.def. */
enum {
	ELEMENTWISE = HLO_OP_ELEMENTWISE,
	COMMUTATIVE = HLO_OP_COMMUTATIVE,
	TRANSCENDENTAL = HLO_OP_TRANSCENDENTAL,
	NEEDS_SHAPE = HLO_OP_NEEDS_SHAPE,
	SIDE_EFFECT = HLO_OP_SIDE_EFFECT,
	COLLECTIVE = HLO_OP_COLLECTIVE,
	STARTS = HLO_OP_STARTS,
	FINISHES = HLO_OP_FINISHES,
	KEEPS_LAYOUT = HLO_OP_KEEPS_LAYOUT,
	KEEPS_TYPE = HLO_OP_KEEPS_TYPE,
	CONTROL_FLOW = HLO_OP_CONTROL_FLOW,
	REARRANGES = HLO_OP_REARRANGES,
	SUMS = HLO_OP_SUMS,
	REDUCES = HLO_OP_REDUCES,
};
/* clang-format off */
#define ANY UINT32_MAX
#define R(key) { HLO_ATTR_##key, true }
#define O(key) { HLO_ATTR_##key, false }
#define NONE O(NONE)
/* clang-format on */

const HloOpInfo hlo_ops[HLO_OPCODE_COUNT] = {
#define OP(id, name, least, most, types, traits, ...)                                                        \
	{ name, least, most, TYPES_##types, traits, { __VA_ARGS__ } },
#include "ir/graph/opcodes.def"
#undef OP
};

HloOpcode
hlo_opcode_from_name(HloText name)
{
	static HloTable by_name;
	if (!by_name.slots)
		for (HloOpcode op = 0; op < HLO_OPCODE_COUNT; op++)
			hlo_table_claim(&by_name, hlo_interned_arena(), hlo_text(hlo_ops[op].name))->value =
			    (void *)&hlo_ops[op];
	const HloOpInfo *info = hlo_table_find(&by_name, name);
	return info ? (HloOpcode)(info - hlo_ops) : HLO_UNKNOWN;
}

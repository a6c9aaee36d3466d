#include "passes/replication/integers.h"

#include "ir/graph/query.h"

int64_t
integer_wrap(HloType type, int64_t value)
{
	if (type == HLO_PRED_TYPE)
		return value != 0;
	int unused_bits = 64 - hlo_types[type].bits;
	uint64_t shifted = (uint64_t)value << unused_bits;
	return hlo_types[type].kind == HLO_CLASS_SIGNED ? (int64_t)shifted >> unused_bits
	                                                : (int64_t)(shifted >> unused_bits);
}

static bool
is_less(HloType type, int64_t a, int64_t b)
{
	return type == HLO_U64_TYPE ? (uint64_t)a < (uint64_t)b : a < b;
}

static bool
compare(const HloInstr *instr, int64_t a, int64_t b)
{
	HloType type = instr->operands[0]->shape->type;
	switch ((HloDirection)hlo_instr_int(instr, HLO_ATTR_DIRECTION, HLO_EQ)) {
	case HLO_EQ: return a == b;
	case HLO_NE: return a != b;
	case HLO_LT: return is_less(type, a, b);
	case HLO_LE: return !is_less(type, b, a);
	case HLO_GT: return is_less(type, b, a);
	default: return !is_less(type, a, b);
	}
}

/* The operations that mean the same for pred. */
static bool
apply_logic(const HloInstr *instr, int64_t a, int64_t b, int64_t c, int64_t *result)
{
	HloType type = instr->shape->type;
	switch (instr->op) {
	case HLO_CONVERT: *result = a; return true;
	case HLO_COMPARE: *result = compare(instr, a, b); return true;
	case HLO_SELECT: *result = a ? b : c; return true;
	case HLO_AND: *result = a & b; return true;
	case HLO_OR: *result = a | b; return true;
	case HLO_XOR: *result = a ^ b; return true;
	case HLO_NOT: *result = type == HLO_PRED_TYPE ? !a : ~a; return true;
	case HLO_MINIMUM: *result = is_less(type, a, b) ? a : b; return true;
	case HLO_MAXIMUM: *result = is_less(type, a, b) ? b : a; return true;
	case HLO_CLAMP:
		*result = is_less(type, b, a) ? a : b;
		*result = is_less(type, c, *result) ? c : *result;
		return !is_less(type, c, a);
	default: return false;
	}
}

static bool
divide(const HloInstr *instr, int64_t a, int64_t b, int64_t *result)
{
	if (b <= 0 || (a < 0 && instr->shape->type == HLO_U64_TYPE))
		return false;
	*result = instr->op == HLO_DIVIDE ? a / b : a % b;
	return true;
}

static bool
shift(const HloInstr *instr, int64_t a, int64_t b, int64_t *result)
{
	int bits = hlo_types[instr->shape->type].bits;
	if (b < 0 || b >= bits)
		return false;
	uint64_t at_top = (uint64_t)a << (64 - bits);
	if (instr->op == HLO_SHIFT_LEFT)
		*result = (int64_t)((uint64_t)a << b);
	else if (instr->op == HLO_SHIFT_RIGHT_LOGICAL)
		*result = (int64_t)(at_top >> (64 - bits + b));
	else
		*result = (int64_t)at_top >> (64 - bits + b);
	return true;
}

static bool
apply_arithmetic(const HloInstr *instr, int64_t a, int64_t b, int64_t *result)
{
	HloType type = instr->shape->type;
	switch (instr->op) {
	case HLO_ADD: *result = (int64_t)((uint64_t)a + (uint64_t)b); return true;
	case HLO_SUBTRACT: *result = (int64_t)((uint64_t)a - (uint64_t)b); return true;
	case HLO_MULTIPLY: *result = (int64_t)((uint64_t)a * (uint64_t)b); return true;
	case HLO_NEGATE: *result = (int64_t) - (uint64_t)a; return true;
	case HLO_ABS: *result = is_less(type, a, 0) ? (int64_t) - (uint64_t)a : a; return true;
	case HLO_SIGN: *result = is_less(type, 0, a) - is_less(type, a, 0); return true;
	case HLO_BITCAST_CONVERT: *result = a; return true;
	case HLO_DIVIDE:
	case HLO_REMAINDER: return divide(instr, a, b, result);
	case HLO_SHIFT_LEFT:
	case HLO_SHIFT_RIGHT_LOGICAL:
	case HLO_SHIFT_RIGHT_ARITHMETIC: return shift(instr, a, b, result);
	default: return false;
	}
}

bool
integer_apply(const HloInstr *instr, const int64_t arguments[3], int64_t *result)
{
	HloType type = instr->shape->type;
	bool applied = apply_logic(instr, arguments[0], arguments[1], arguments[2], result) ||
	               (type != HLO_PRED_TYPE && apply_arithmetic(instr, arguments[0], arguments[1], result));
	if (applied)
		*result = integer_wrap(type, *result);
	return applied;
}

/* Elementwise instructions on runs of lanes. */
#include <math.h>

#include "ir/eval/kernels/arithmetic.h"
#include "ir/eval/values/lane.h"
#include "ir/graph/query.h"

static void
apply_unary(const LaneOp *op, Lane *out, const Lane *const *operands, int64_t count)
{
	UnaryArithmetic function = unary_arithmetic[op->instr->op];
	const HloTypeInfo *type = &hlo_types[op->operand_type];
	const Lane *a = operands[0];
	if (type->kind == HLO_CLASS_FLOAT)
		for (int64_t i = 0; i < count; i++)
			out[i].real = function.real(a[i].real);
	else if (type->kind == HLO_CLASS_COMPLEX)
		for (int64_t i = 0; i < count; i++)
			out[i].pair = function.pair(a[i].pair);
	else
		for (int64_t i = 0; i < count; i++)
			out[i].integer = function.integer(a[i].integer, type);
}

static void
combine(HloOpcode opcode, const HloTypeInfo *type, Lane *out, const Lane *a, const Lane *b, int64_t count)
{
	BinaryArithmetic function = binary_arithmetic[opcode];
	if (type->kind == HLO_CLASS_FLOAT)
		for (int64_t i = 0; i < count; i++)
			out[i].real = function.real(a[i].real, b[i].real);
	else if (type->kind == HLO_CLASS_COMPLEX)
		for (int64_t i = 0; i < count; i++)
			out[i].pair = function.pair(a[i].pair, b[i].pair);
	else
		for (int64_t i = 0; i < count; i++)
			out[i].integer = function.integer(a[i].integer, b[i].integer, type);
}

static void
apply_binary(const LaneOp *op, Lane *out, const Lane *const *operands, int64_t count)
{
	combine(op->instr->op, &hlo_types[op->operand_type], out, operands[0], operands[1], count);
}

static void
apply_clamp(const LaneOp *op, Lane *out, const Lane *const *operands, int64_t count)
{
	combine(HLO_MAXIMUM, &hlo_types[op->operand_type], out, operands[0], operands[1], count);
	combine(HLO_MINIMUM, &hlo_types[op->operand_type], out, out, operands[2], count);
}

static void
apply_select(G_GNUC_UNUSED const LaneOp *op, Lane *out, const Lane *const *operands, int64_t count)
{
	for (int64_t i = 0; i < count; i++)
		out[i] = operands[operands[0][i].integer ? 1 : 2][i];
}

int64_t
lane_total_order(double real)
{
	int64_t bits = (Lane){ .real = real }.integer;
	return bits < 0 ? bits ^ INT64_MAX : bits;
}

typedef enum { BELOW = 1, EQUAL = 2, ABOVE = 4, UNORDERED = 8 } Relation;

static Relation
relate_integers(int64_t a, int64_t b)
{
	return a == b ? EQUAL : a < b ? BELOW : ABOVE;
}

static Relation
relate(const Lane *a, const Lane *b, HloTypeClass kind, bool total)
{
	switch (kind) {
	case HLO_CLASS_COMPLEX: return a->pair == b->pair ? EQUAL : UNORDERED;
	case HLO_CLASS_SIGNED: return relate_integers(a->integer, b->integer);
	case HLO_CLASS_FLOAT:
		if (total)
			return relate_integers(lane_total_order(a->real), lane_total_order(b->real));
		if (isunordered(a->real, b->real))
			return UNORDERED;
		return a->real == b->real ? EQUAL : a->real < b->real ? BELOW : ABOVE;
	default: return relate_integers(a->integer ^ INT64_MIN, b->integer ^ INT64_MIN);
	}
}

static void
apply_compare(const LaneOp *op, Lane *out, const Lane *const *operands, int64_t count)
{
	static const unsigned accepted[] = {
		[HLO_EQ] = EQUAL, [HLO_NE] = BELOW | ABOVE | UNORDERED,
		[HLO_LT] = BELOW, [HLO_LE] = BELOW | EQUAL,
		[HLO_GT] = ABOVE, [HLO_GE] = ABOVE | EQUAL,
	};
	unsigned wanted = accepted[hlo_instr_int(op->instr, HLO_ATTR_DIRECTION, HLO_EQ)];
	bool total =
	    hlo_instr_int(op->instr, HLO_ATTR_COMPARISON_TYPE, HLO_COMPARE_FLOAT) == HLO_COMPARE_TOTALORDER;
	HloTypeClass kind = hlo_types[op->operand_type].kind;
	for (int64_t i = 0; i < count; i++)
		out[i].integer = (relate(&operands[0][i], &operands[1][i], kind, total) & wanted) != 0;
}

static void
apply_is_finite(G_GNUC_UNUSED const LaneOp *op, Lane *out, const Lane *const *operands, int64_t count)
{
	for (int64_t i = 0; i < count; i++)
		out[i].integer = isfinite(operands[0][i].real) != 0;
}

static void
apply_complex(G_GNUC_UNUSED const LaneOp *op, Lane *out, const Lane *const *operands, int64_t count)
{
	for (int64_t i = 0; i < count; i++)
		out[i].pair = CMPLX(operands[0][i].real, operands[1][i].real);
}

static void
apply_convert(const LaneOp *op, Lane *out, const Lane *const *operands, int64_t count)
{
	memcpy(out, operands[0], (size_t)count * sizeof *out);
	lanes_convert(out, count, op->operand_type, op->result_type);
}

static void
apply_bitcast_convert(const LaneOp *op, Lane *out, const Lane *const *operands, int64_t count)
{
	for (int64_t i = 0; i < count; i++)
		out[i] = lane_reinterpreted(operands[0][i], op->operand_type, op->result_type);
}

/* Rounds away from zero if the random bits, as a fraction, are below the number's own. */
static void
apply_stochastic_convert(const LaneOp *op, Lane *out, const Lane *const *operands, int64_t count)
{
	int random_bits = hlo_types[op->instr->operands[1]->shape->type].bits;
	for (int64_t i = 0; i < count; i++) {
		double whole, real = operands[0][i].real;
		double threshold = floor(ldexp(modf(fabs(real), &whole), random_bits));
		out[i].real = copysign(whole + ((double)(uint64_t)operands[1][i].integer < threshold), real);
	}
	lanes_convert(out, count, op->operand_type, op->result_type);
}

static void
apply_reduce_precision(const LaneOp *op, Lane *out, const Lane *const *operands, int64_t count)
{
	const HloTypeInfo *type = &hlo_types[op->operand_type];
	int mantissa_bits = (int)MIN(hlo_instr_int(op->instr, HLO_ATTR_MANTISSA_BITS, 0), 52);
	int exponent_bits = (int)MIN(hlo_instr_int(op->instr, HLO_ATTR_EXPONENT_BITS, 1), 11);
	int bias = (1 << (exponent_bits - 1)) - 1;
	int least_exponent = 2 - (1 << (type->exponent_bits - 1));
	for (int64_t i = 0; i < count; i++) {
		double real = operands[0][i].real;
		if (isfinite(real) && real != 0) {
			int unit = MAX(ilogb(real), least_exponent) - mantissa_bits;
			double units = ldexp(real, -unit);
			/* Without a mantissa, a tie goes to the even stored exponent, which is an odd true
			 * one. */
			bool ties_down = mantissa_bits == 0 && fabs(units) == 1.5 && unit % 2 != 0;
			real = ldexp(ties_down ? trunc(units) : nearbyint(units), unit);
			/* A narrower exponent has no subnormal numbers. */
			if (exponent_bits < type->exponent_bits && ilogb(real) > bias)
				real = copysign(INFINITY, real);
			else if (exponent_bits < type->exponent_bits && ilogb(real) <= -bias)
				real = copysign(0, real);
		}
		out[i].real = real;
	}
}

static bool
is_defined(HloOpcode op, HloType type)
{
	if (hlo_type_is_float(type))
		return unary_arithmetic[op].real || binary_arithmetic[op].real;
	if (hlo_type_is_complex(type))
		return unary_arithmetic[op].pair || binary_arithmetic[op].pair;
	return unary_arithmetic[op].integer || binary_arithmetic[op].integer;
}

bool
lane_op_prepare(const HloInstr *instr, LaneOp *op)
{
	if (!hlo_instr_is_elementwise(instr) || instr->n_operands == 0 || !hlo_shape_is_array(instr->shape))
		return false;
	*op = (LaneOp){ NULL, instr, instr->operands[0]->shape->type, instr->shape->type };
	switch (instr->op) {
	case HLO_SELECT: op->apply = apply_select; return true;
	case HLO_COMPARE: op->apply = apply_compare; return true;
	case HLO_IS_FINITE: op->apply = apply_is_finite; return true;
	case HLO_COMPLEX: op->apply = apply_complex; return true;
	case HLO_COPY:
	case HLO_CONVERT: op->apply = apply_convert; return true;
	case HLO_BITCAST_CONVERT: op->apply = apply_bitcast_convert; return true;
	case HLO_STOCHASTIC_CONVERT:
		op->apply = apply_stochastic_convert;
		return hlo_type_is_integer(op->result_type);
	case HLO_REDUCE_PRECISION:
		op->apply = apply_reduce_precision;
		return hlo_type_is_float(op->operand_type);
	case HLO_CLAMP: op->apply = apply_clamp; return is_defined(HLO_MAXIMUM, op->operand_type);
	default:
		op->apply = instr->n_operands == 1 ? apply_unary : apply_binary;
		return is_defined(instr->op, op->operand_type);
	}
}

/* Elementwise instructions on runs of lanes. */
#include <math.h>

#include "ir/eval/values/lane.h"
#include "ir/graph/query.h"

/* False if the opcode is not defined on that type. */
static bool
combine(HloOpcode opcode, HloType type, Lane *out, const Lane *a, const Lane *b, int64_t count)
{
	bool defined = true;
	if (hlo_type_is_float(type))
		for (int64_t i = 0; i < count; i++)
			out[i].real = arithmetic_real(opcode, a[i].real, b[i].real, &defined);
	else if (hlo_type_is_complex(type))
		for (int64_t i = 0; i < count; i++)
			out[i].pair = arithmetic_complex(opcode, a[i].pair, b[i].pair, &defined);
	else
		for (int64_t i = 0; i < count; i++)
			out[i].integer =
			    (int64_t)arithmetic_integer(opcode, (uint64_t)a[i].integer,
			                                (uint64_t)b[i].integer, &hlo_types[type], &defined);
	return defined;
}

int64_t
lane_total_order(double real)
{
	int64_t bits = (Lane){ .real = real }.integer;
	return bits < 0 ? bits ^ INT64_MAX : bits;
}

static bool
compare(const LaneOp *op, const Lane *a, const Lane *b)
{
	HloDirection direction = op->direction;
	switch (hlo_types[op->operand_type].kind) {
	case HLO_CLASS_COMPLEX: return HLO_COMPARES(direction, a->pair == b->pair ? 0.0 : NAN, 0.0);
	case HLO_CLASS_SIGNED: return HLO_COMPARES(direction, a->integer, b->integer);
	case HLO_CLASS_FLOAT:
		return op->total_order
		           ? HLO_COMPARES(direction, lane_total_order(a->real), lane_total_order(b->real))
		           : HLO_COMPARES(direction, a->real, b->real);
	default: return HLO_COMPARES(direction, (uint64_t)a->integer, (uint64_t)b->integer);
	}
}

/* Rounds away from zero if the random bits, as a fraction, are below the number's own. */
static double
rounded_stochastically(const LaneOp *op, double real, uint64_t random)
{
	int random_bits = hlo_types[op->instr->operands[1]->shape->type].bits;
	double whole, threshold = floor(ldexp(modf(fabs(real), &whole), random_bits));
	return copysign(whole + ((double)random < threshold), real);
}

static double
with_reduced_precision(const LaneOp *op, double real)
{
	if (!isfinite(real) || real == 0)
		return real;
	int own_exponent_bits = hlo_types[op->operand_type].exponent_bits;
	int mantissa_bits = (int)MIN(hlo_instr_int(op->instr, HLO_ATTR_MANTISSA_BITS, 0), 52);
	int exponent_bits = (int)MIN(hlo_instr_int(op->instr, HLO_ATTR_EXPONENT_BITS, 1), 11);
	int bias = (1 << (exponent_bits - 1)) - 1, least_exponent = 2 - (1 << (own_exponent_bits - 1));
	int unit = MAX(ilogb(real), least_exponent) - mantissa_bits;
	double units = ldexp(real, -unit);
	/* Without a mantissa, a tie goes to the even stored exponent, which is an odd true one. */
	bool ties_down = mantissa_bits == 0 && fabs(units) == 1.5 && unit % 2 != 0;
	real = ldexp(ties_down ? trunc(units) : nearbyint(units), unit);
	/* A narrower exponent has no subnormal numbers. */
	if (exponent_bits < own_exponent_bits && (ilogb(real) > bias || ilogb(real) <= -bias))
		return copysign(ilogb(real) > bias ? INFINITY : 0, real);
	return real;
}

void
lane_op_apply(const LaneOp *op, Lane *out, const Lane *const *operands, int64_t count)
{
	HloOpcode opcode = op->instr->op;
	const Lane *a = operands[0], *b = operands[op->instr->n_operands > 1];
	for (int64_t i = 0; i < count; i++) {
		switch (opcode) {
		case HLO_COPY:
		case HLO_CONVERT: out[i] = a[i]; break;
		case HLO_SELECT: out[i] = a[i].integer ? b[i] : operands[2][i]; break;
		case HLO_COMPARE: out[i].integer = compare(op, &a[i], &b[i]); break;
		case HLO_IS_FINITE: out[i].integer = isfinite(a[i].real) != 0; break;
		case HLO_COMPLEX: out[i].pair = CMPLX(a[i].real, b[i].real); break;
		case HLO_BITCAST_CONVERT:
			out[i] = lane_reinterpreted(a[i], op->operand_type, op->result_type);
			break;
		case HLO_REDUCE_PRECISION: out[i].real = with_reduced_precision(op, a[i].real); break;
		case HLO_STOCHASTIC_CONVERT:
			out[i].real = rounded_stochastically(op, a[i].real, (uint64_t)b[i].integer);
			break;
		/* The rest take the whole run at once. */
		case HLO_CLAMP:
			combine(HLO_MAXIMUM, op->operand_type, out, a, b, count);
			combine(HLO_MINIMUM, op->operand_type, out, out, operands[2], count);
			return;
		default: combine(opcode, op->operand_type, out, a, b, count); return;
		}
	}
	if (opcode == HLO_CONVERT || opcode == HLO_STOCHASTIC_CONVERT)
		lanes_convert(out, count, op->operand_type, op->result_type);
}

bool
lane_op_prepare(const HloInstr *instr, LaneOp *op)
{
	if (!hlo_instr_is_elementwise(instr) || instr->n_operands == 0 || !hlo_shape_is_array(instr->shape))
		return false;
	*op = (LaneOp){ instr, instr->operands[0]->shape->type, instr->shape->type,
		        (HloDirection)hlo_instr_int(instr, HLO_ATTR_DIRECTION, HLO_EQ),
		        hlo_instr_int(instr, HLO_ATTR_COMPARISON_TYPE, HLO_COMPARE_FLOAT) ==
		            HLO_COMPARE_TOTALORDER };
	Lane zero = { .pair = 0 };
	switch (instr->op) {
	case HLO_SELECT:
	case HLO_COMPARE:
	case HLO_IS_FINITE:
	case HLO_COMPLEX:
	case HLO_COPY:
	case HLO_CONVERT:
	case HLO_BITCAST_CONVERT: return true;
	case HLO_STOCHASTIC_CONVERT: return hlo_type_is_integer(op->result_type);
	case HLO_REDUCE_PRECISION: return hlo_type_is_float(op->operand_type);
	default:
		return combine(instr->op == HLO_CLAMP ? HLO_MAXIMUM : instr->op, op->operand_type, &zero,
		               &zero, &zero, 1);
	}
}

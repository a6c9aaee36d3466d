/* Measures what rounding can do to a value. A run with jitter moves every rounded number by a few units in
 * its last place. How far each later element then strays is its tolerance, which so follows the types, the
 * sums and the cancellations that this very element went through. */
#include "ir/eval/machine/machine.h"

#include <math.h>

#include "ir/eval/values/random.h"
#include "ir/eval/values/summary.h"
#include "ir/library/calls.h"

/* In units in the last place, and powers of two. The wide types leave room for long sums and approximated
 * functions. */
enum { NARROW_JITTER = 1, WIDE_JITTER = 4 };

static bool rounds(const HloInstr *instr);

/* It divides inside, so it rounds even whole numbers. */
static bool
factors(const HloInstr *instr)
{
	const HloLibraryCall *call = hlo_library_call(instr);
	return IS_ONE_OF(instr->op, HLO_CHOLESKY, HLO_TRIANGULAR_SOLVE) ||
	       (call && g_str_has_prefix(call->target, "lapack_"));
}

static bool
sums(const HloInstr *instr)
{
	const HloLibraryCall *call = hlo_library_call(instr);
	if (call)
		return factors(instr) || IS_ONE_OF(call->kind, HLO_CALL_MATMUL, HLO_CALL_CONVOLUTION);
	if (instr->op == HLO_MULTIPLY || instr->op == HLO_DIVIDE)
		return hlo_type_is_complex(instr->shape->type);
	if (hlo_op_is(instr->op, HLO_OP_REDUCES) && instr->n_called)
		HLO_EACH_INSTR (inner, instr->called[instr->n_called - 1])
			if (!inner->n_called && rounds(inner))
				return true;
	return instr->op == HLO_ADD || instr->op == HLO_SUBTRACT || hlo_op_is(instr->op, HLO_OP_SUMS);
}

static int
mantissa_bits(HloType type)
{
	return is_inexact(type) ? hlo_types[type].mantissa_bits : INT_MAX;
}

static bool
rounds(const HloInstr *instr)
{
	HloType type = instr->shape->type;
	switch (instr->op) {
	case HLO_MULTIPLY:
	case HLO_DIVIDE: return true;
	case HLO_ABS: return hlo_type_is_complex(instr->operands[0]->shape->type);
	case HLO_SIGN: return hlo_type_is_complex(type);
	/* XLA may keep more precision than a 16-bit type has, but quantizing to fewer bits is meant. */
	case HLO_CONVERT:
		return hlo_types[type].bits >= 16 &&
		       mantissa_bits(type) < mantissa_bits(instr->operands[0]->shape->type);
	default: return hlo_op_is(instr->op, HLO_OP_TRANSCENDENTAL) || sums(instr);
	}
}

/* Counting in floats is exact, and an index or a loop bound may depend on that. */
static bool
is_whole(const HloValue *array)
{
	HloType type = hlo_component_type(array->shape->type);
	double limit = ldexp(1, hlo_types[type].mantissa_bits);
	for (size_t i = 0; is_inexact(array->shape->type) && i < hlo_value_n_numbers(array); i++) {
		double number = hlo_element_double(type, array->data, i);
		if (number != trunc(number) || fabs(number) > limit)
			return false;
	}
	return true;
}

/* Takes over `array`. Like true rounding, it treats a value that is computed twice alike both times. */
static HloValue *
jittered(HloValue *array, uint64_t seed)
{
	if (!is_inexact(array->shape->type) || mantissa_bits(array->shape->type) == 0)
		return array;
	HloValue *result = hlo_value_clone(array);
	HloType type = hlo_component_type(array->shape->type);
	uint64_t reach = hlo_types[type].bits > 16 ? WIDE_JITTER : NARROW_JITTER;
	uint64_t unsigned_part = UINT64_MAX >> (65 - hlo_types[type].bits);
	uint64_t not_finite =
	    hlo_float_has_nan_payloads(type) ? hlo_float_to_bits(type, INFINITY) : unsigned_part;
	for (size_t i = 0, count = hlo_value_n_numbers(array); i < count; i++) {
		/* Neighbouring floats have neighbouring bits. Zero, infinity and NaN stay what they are. */
		uint64_t bits = hlo_element_bits(type, array->data, i), size = bits & unsigned_part;
		uint64_t dice = hlo_random_branch(hlo_hash_mix(seed, bits), i),
		         units = 1 + (dice >> 1 & (reach - 1));
		if (size > units && size + units < not_finite)
			hlo_element_set_bits(type, result->data, i, bits + 2 * units * (dice & 1) - units);
	}
	hlo_value_unref(array);
	return result;
}

bool
jitter_operands(const HloInstr *instr, HloValue **operands, uint64_t seed)
{
	bool whole = rounds(instr) && !factors(instr);
	for (size_t i = 0; whole && i < instr->n_operands; i++)
		whole = is_whole(operands[i]);
	HloType wide = instr->shape->type;
	for (size_t i = 0; !whole && i < instr->n_operands && sums(instr); i++) {
		/* A sum that is kept in a wider type rounds in that type. */
		if (hlo_type_is_float(wide) &&
		    mantissa_bits(operands[i]->shape->type) < mantissa_bits(wide)) {
			g_autoptr(HloValue) narrow = operands[i];
			operands[i] = value_converted(narrow, wide);
		}
		operands[i] = jittered(operands[i], hlo_random_branch(seed, i));
	}
	return whole;
}

HloValue *
jitter_result(const HloInstr *instr, HloValue *value, bool from_whole, uint64_t seed)
{
	/* A library's kernel has just made its tuple, so nothing else holds it. */
	for (size_t i = 0; value->elements && hlo_library_call(instr) && i < value->shape->n_elements; i++)
		value->elements[i] = jitter_result(instr, value->elements[i], from_whole, seed);
	if (!hlo_shape_is_array(value->shape) || !rounds(instr) || (from_whole && is_whole(value)))
		return value;
	return jittered(value, hlo_random_branch(seed, instr->n_operands));
}

uint64_t
machine_jitter(const EvalMachine *machine)
{
	return machine->options->jitter;
}

/* Operations that make an array of a written shape. */
#include "ir/verify/infer/rules.h"

const HloShape *
infer_iota(const HloInstr *instr, GError **error)
{
	size_t dimension;
	bool valid = expect_array_result(instr, TYPES_NUMERIC, error) &&
	             expect_dimension(instr, HLO_ATTR_IOTA_DIMENSION, instr->shape->rank, &dimension, error);
	return valid ? instr->shape : NULL;
}

const HloShape *
infer_rng(const HloInstr *instr, GError **error)
{
	bool normal = hlo_instr_int(instr, HLO_ATTR_DISTRIBUTION, HLO_RNG_UNIFORM) == HLO_RNG_NORMAL;
	if (!expect_operand_count(instr, 2, error) ||
	    !expect_array_result(instr, normal ? TYPES_FLOAT : TYPES_ANY, error))
		return NULL;
	HloType type = instr->shape->type;
	if (hlo_type_is_complex(type))
		return reject_result(instr, error, "an array that is not complex");
	bool valid = expect_scalar(instr, 0, type, error) &&
	             expect_operand(instr, 1, operand_shape(instr, 0), HLO_MATCH_EXACT_TYPES, error);
	return valid ? instr->shape : NULL;
}

/* The result is the next state and the bits, or the bits alone. */
const HloShape *
infer_rng_bit_generator(const HloInstr *instr, GError **error)
{
	if (!hlo_shape_is_tuple(instr->shape))
		return instr->shape;
	if (instr->shape->n_elements != 2)
		return reject_result(instr, error, "a pair of the next state and the random bits");
	return RESULT_TUPLE(error, operand_shape(instr, 0), instr->shape->elements[1]);
}

/* Operations on one element at a time. An inferred result takes the layout of an operand. */
#include "ir/verify/infer/rules.h"

const HloShape *
infer_unary(const HloInstr *instr, GError **error)
{
	if (!expect_array(instr, 0, hlo_ops[instr->op].operand_types, error))
		return NULL;
	const HloShape *input = operand_shape(instr, 0);
	if (instr->op == HLO_IS_FINITE)
		return hlo_shape_with_type(input, HLO_PRED_TYPE);
	bool takes_a_part = instr->op == HLO_ABS || instr->op == HLO_REAL || instr->op == HLO_IMAG;
	if (takes_a_part && hlo_type_is_complex(input->type))
		return hlo_shape_with_type(input, hlo_component_type(input->type));
	return input;
}

/* `array` with the dynamic dimensions of `other` too, which has the same sizes. */
static const HloShape *
as_dynamic_as(const HloShape *array, const HloShape *other)
{
	if ((other->dynamic & ~array->dynamic) == 0)
		return array;
	return hlo_shape_array_full(array->type, hlo_shape_dims(array), array->dynamic | other->dynamic,
	                            array->layout);
}

/* XLA's parser lets scalars and dimensions of size 1 stretch, though its verifier does not. */
static const HloShape *
stretched(const HloShape *a, const HloShape *b)
{
	if (a->rank == 0 || b->rank == 0)
		return (a->rank ? a : b)->plain;
	if (a->rank != b->rank)
		return NULL;
	InferredDims sizes = { 0 };
	for (size_t d = 0; d < a->rank; d++) {
		if (a->dims[d] != 1 && b->dims[d] != 1 && !hlo_sizes_match(a->dims[d], b->dims[d]))
			return NULL;
		sizes_copy(&sizes, a->dims[d] == 1 ? b : a, d);
	}
	return result_array(a->type, &sizes, NULL);
}

/* The shape in which both operands are computed. */
static const HloShape *
common_shape(const HloInstr *instr, GError **error)
{
	const HloShape *lhs = operand_shape(instr, 0), *rhs = operand_shape(instr, 1);
	if (!expect_array(instr, 0, hlo_ops[instr->op].operand_types, error))
		return NULL;
	if (hlo_shape_compatible(lhs, rhs))
		return lhs;
	if (!expect_elements(instr, 1, lhs->type, error))
		return NULL;
	HloType type = result_wider_type(lhs->type, rhs->type);
	if (!instr->shape && !hlo_shapes_match(lhs, rhs, HLO_MATCH_ANY_TYPES)) {
		const HloShape *both = stretched(lhs, rhs);
		if (both)
			return hlo_shape_with_type(both, type);
	}
	if (!expect_operand(instr, 1, lhs, HLO_MATCH_ANY_TYPES, error))
		return NULL;
	return hlo_shape_with_type(as_dynamic_as(lhs, rhs), type);
}

const HloShape *
infer_binary(const HloInstr *instr, GError **error)
{
	const HloShape *common = common_shape(instr, error);
	if (common && instr->op == HLO_COMPARE)
		return hlo_shape_with_type(common, HLO_PRED_TYPE);
	if (!common || instr->op != HLO_COMPLEX)
		return common;
	if (common->type != HLO_F32_TYPE && common->type != HLO_F64_TYPE)
		return reject_operand(instr, 0, error, "an array of f32 or f64");
	return hlo_shape_with_type(common, result_complex_type(common->type));
}

static bool
expect_scalar_or_sizes_of(const HloInstr *instr, size_t operand, const HloShape *array, GError **error)
{
	return hlo_shape_is_scalar(operand_shape(instr, operand)) ||
	       expect_operand(instr, operand, array, HLO_MATCH_ANY_TYPES, error);
}

const HloShape *
infer_select(const HloInstr *instr, GError **error)
{
	const HloShape *predicate = operand_shape(instr, 0);
	const HloShape *on_true = operand_shape(instr, 1), *on_false = operand_shape(instr, 2);
	if (!expect_array(instr, 0, TYPES_PRED, error) || !expect_array(instr, 1, TYPES_ANY, error) ||
	    !expect_operand(instr, 2, on_true, HLO_MATCH_MIXED_PRECISION, error) ||
	    !expect_scalar_or_sizes_of(instr, 0, on_true, error))
		return NULL;
	const HloShape *sizes = predicate->rank ? predicate : on_true;
	sizes = as_dynamic_as(as_dynamic_as(sizes, on_true), on_false);
	/* The order is the predicate's, but packed elements stay packed. */
	HloLayoutExtras extras = sizes->layout->extras;
	extras.element_bits = on_true->layout->extras.element_bits;
	if (extras.element_bits != sizes->layout->extras.element_bits)
		sizes = hlo_shape_with_layout(sizes, hlo_layout(hlo_layout_order(sizes->layout), &extras));
	return hlo_shape_with_type(sizes, result_wider_type(on_true->type, on_false->type));
}

const HloShape *
infer_clamp(const HloInstr *instr, GError **error)
{
	const HloShape *input = operand_shape(instr, 1);
	if (!expect_arrays(instr, TYPES_ANY, error))
		return NULL;
	for (size_t bound = 0; bound <= 2; bound += 2)
		if (!expect_elements(instr, bound, input->type, error) ||
		    !expect_scalar_or_sizes_of(instr, bound, input, error))
			return NULL;
	return input;
}

const HloShape *
infer_convert(const HloInstr *instr, GError **error)
{
	if (!expect_array(instr, 0, TYPES_ANY, error) || !expect_array_result(instr, TYPES_ANY, error))
		return NULL;
	return hlo_shape_with_type(operand_shape(instr, 0), instr->shape->type);
}

/* A narrower type adds a last dimension that holds the pieces of each element; a wider one takes it away. */
const HloShape *
infer_bitcast_convert(const HloInstr *instr, GError **error)
{
	const HloShape *input = operand_shape(instr, 0), *same_sizes = infer_convert(instr, error);
	if (!same_sizes)
		return NULL;
	HloType type = same_sizes->type;
	int from = hlo_types[input->type].bits, to = hlo_types[type].bits;
	if (from == to)
		return same_sizes;
	if (MAX(from, to) % MIN(from, to) != 0)
		return reject_result(instr, error,
		                     "a type whose width divides %d bits or is a multiple of it", from);
	InferredDims sizes = { 0 };
	if (from > to) {
		sizes_copy_except(&sizes, input, 0);
		sizes_add(&sizes, from / to);
	} else if (input->rank > 0 && input->dims[input->rank - 1] == to / from) {
		sizes_copy_except(&sizes, input, dim_bit((int64_t)input->rank - 1));
	} else {
		return reject_operand(instr, 0, error, "a last dimension of %d to make each %s from",
		                      to / from, hlo_types[type].name);
	}
	return result_array(type, &sizes, error);
}

const HloShape *
infer_stochastic_convert(const HloInstr *instr, GError **error)
{
	const HloShape *input = operand_shape(instr, 0);
	if (!expect_array(instr, 0, TYPES_FLOAT, error) || !expect_array(instr, 1, TYPES_UNSIGNED, error) ||
	    !expect_operand(instr, 1, input, HLO_MATCH_ANY_TYPES, error))
		return NULL;
	int bits = hlo_types[input->type].bits;
	if (hlo_types[operand_shape(instr, 1)->type].bits != bits)
		return reject_operand(instr, 1, error, "%d random bits for each element", bits);
	return infer_convert(instr, error);
}

const HloShape *
infer_reduce_precision(const HloInstr *instr, GError **error)
{
	bool valid = expect_array(instr, 0, TYPES_FLOAT, error) &&
	             expect_at_least(instr, HLO_ATTR_EXPONENT_BITS, 1, error) &&
	             expect_at_least(instr, HLO_ATTR_MANTISSA_BITS, 0, error);
	return valid ? operand_shape(instr, 0) : NULL;
}

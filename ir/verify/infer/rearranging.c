/* Operations that move whole arrays into another shape. */
#include "ir/graph/layout_rules.h"
#include "ir/verify/infer/rules.h"

const HloShape *
infer_reshape(const HloInstr *instr, GError **error)
{
	if (!expect_array(instr, 0, TYPES_ANY, error) || !expect_array_result(instr, TYPES_ANY, error))
		return NULL;
	const HloShape *input = operand_shape(instr, 0);
	if (!hlo_sizes_match(input->count, instr->shape->count))
		return hlo_fail_null(
		    error, "result: expected the %" PRId64 " elements of %s, found %" PRId64 " in %s",
		    input->count, hlo_shape_brief(input), instr->shape->count, hlo_shape_brief(instr->shape));
	return hlo_shape_with_type(instr->shape, input->type);
}

const HloShape *
infer_dynamic_reshape(const HloInstr *instr, GError **error)
{
	const HloShape *result = infer_reshape(instr, error);
	if (!result || !expect_operand_count(instr, 1 + result->rank, error))
		return NULL;
	for (size_t i = 1; i < instr->n_operands; i++)
		if (!expect_scalar(instr, i, HLO_S32_TYPE, error))
			return NULL;
	return result;
}

const HloShape *
infer_broadcast(const HloInstr *instr, GError **error)
{
	const HloShape *input = operand_shape(instr, 0), *result = instr->shape;
	DimSet kept = 0;
	if (!expect_array(instr, 0, TYPES_ANY, error) || !expect_array_result(instr, TYPES_ANY, error) ||
	    !expect_length(instr, HLO_ATTR_DIMENSIONS, input->rank, error) ||
	    !expect_dimensions(instr, HLO_ATTR_DIMENSIONS, result->rank, &kept, error))
		return NULL;
	HloInts places = hlo_instr_ints(instr, HLO_ATTR_DIMENSIONS);
	for (size_t d = 0; d < input->rank; d++) {
		if (!hlo_sizes_match(input->dims[d], result->dims[places.at[d]]))
			return reject_result(instr, error,
			                     "size %" PRId64 " in dimension %" PRId64
			                     ", which is dimension %zu of %s",
			                     input->dims[d], places.at[d], d, hlo_shape_brief(input));
	}
	return hlo_shape_with_type(result, input->type);
}

const HloShape *
infer_transpose(const HloInstr *instr, GError **error)
{
	const HloShape *input = operand_shape(instr, 0);
	DimSet moved = 0;
	if (!expect_array(instr, 0, TYPES_ANY, error) ||
	    !expect_length(instr, HLO_ATTR_DIMENSIONS, input->rank, error) ||
	    !expect_dimensions(instr, HLO_ATTR_DIMENSIONS, input->rank, &moved, error))
		return NULL;
	HloInts permutation = hlo_instr_ints(instr, HLO_ATTR_DIMENSIONS);
	InferredDims sizes = { 0 };
	for (size_t d = 0; d < permutation.n; d++)
		sizes_copy(&sizes, input, (size_t)permutation.at[d]);
	const HloShape *result = result_array(input->type, &sizes, error);
	if (instr->shape)
		return result;
	/* The layout in which the transposed array has the same bytes as its operand. */
	HloInts order = hlo_layout_order(hlo_layout_after_transpose(instr, input->layout));
	return hlo_shape_with_layout(result, hlo_layout(order, &input->layout->extras));
}

const HloShape *
infer_reverse(const HloInstr *instr, GError **error)
{
	const HloShape *input = operand_shape(instr, 0);
	DimSet reversed = 0;
	bool valid = expect_array(instr, 0, TYPES_ANY, error) &&
	             expect_dimensions(instr, HLO_ATTR_DIMENSIONS, input->rank, &reversed, error);
	return valid ? input : NULL;
}

static bool
expect_piece(const HloInstr *instr, size_t operand, size_t joined, GError **error)
{
	const HloShape *first = operand_shape(instr, 0), *piece = operand_shape(instr, operand);
	if (!expect_rank(instr, operand, first->rank, error) ||
	    !expect_elements(instr, operand, first->type, error))
		return false;
	for (size_t d = 0; d < first->rank; d++)
		if (d != joined && !hlo_sizes_match(first->dims[d], piece->dims[d]))
			return reject_operand(instr, operand, error, "the sizes of %s outside dimension %zu",
			                      hlo_shape_brief(first), joined);
	return true;
}

const HloShape *
infer_concatenate(const HloInstr *instr, GError **error)
{
	size_t joined;
	if (!expect_some_operand(instr, error) || !expect_array(instr, 0, TYPES_ANY, error) ||
	    !expect_dimension(instr, HLO_ATTR_DIMENSIONS, operand_shape(instr, 0)->rank, &joined, error))
		return NULL;
	const HloShape *first = operand_shape(instr, 0), *least_known = first;
	HloType type = first->type;
	WideSize total = 0;
	DimSet dynamic = 0;
	for (size_t i = 0; i < instr->n_operands; i++) {
		const HloShape *piece = operand_shape(instr, i);
		if (!expect_piece(instr, i, joined, error))
			return NULL;
		if (piece->dims[joined] == HLO_UNBOUNDED)
			least_known = piece;
		type = result_wider_type(type, piece->type);
		total += piece->dims[joined];
		dynamic |= piece->dynamic;
	}
	InferredDims sizes = { .dynamic = dynamic };
	for (size_t d = 0; d < first->rank; d++)
		sizes_derive(&sizes, d == joined ? total : least_known->dims[d], least_known, d);
	return result_array(type, &sizes, error);
}

const HloShape *
infer_pad(const HloInstr *instr, GError **error)
{
	const HloShape *input = operand_shape(instr, 0);
	if (!expect_array(instr, 0, TYPES_ANY, error) || !expect_scalar(instr, 1, input->type, error) ||
	    !expect_triples(instr, HLO_ATTR_PADDING, input, error))
		return NULL;
	InferredDims sizes = { 0 };
	for (size_t d = 0; d < input->rank; d++) {
		const int64_t *padding = hlo_instr_ints(instr, HLO_ATTR_PADDING).at + 3 * d;
		WideSize size = input->dims[d], low = padding[0], high = padding[1], interior = padding[2];
		if (interior < 0)
			return reject_attr(instr, HLO_ATTR_PADDING, error, "no negative interior padding");
		WideSize padded = low + size + MAX(size - 1, 0) * interior + high;
		if (padded < 0 && size != HLO_UNBOUNDED)
			return reject_attr(instr, HLO_ATTR_PADDING, error,
			                   "no more cut from dimension %zu than %s has", d,
			                   hlo_shape_brief(input));
		sizes_derive(&sizes, padded, input, d);
	}
	HloType type = result_wider_type(input->type, operand_shape(instr, 1)->type);
	return result_array(type, &sizes, error);
}

const HloShape *
infer_dimension_size(const HloInstr *instr, GError **error)
{
	const HloShape *input = operand_shape(instr, 0);
	bool sets = instr->op == HLO_SET_DIMENSION_SIZE;
	size_t dimension;
	if (!expect_array(instr, 0, TYPES_ANY, error) ||
	    (sets && !expect_scalar(instr, 1, HLO_S32_TYPE, error)) ||
	    !expect_dimension(instr, HLO_ATTR_DIMENSIONS, input->rank, &dimension, error))
		return NULL;
	DimSet dynamic = input->dynamic | dim_bit((int64_t)dimension);
	return sets ? hlo_shape_array_full(input->type, hlo_shape_dims(input), dynamic, input->layout)
	            : hlo_shape_scalar(HLO_S32_TYPE);
}

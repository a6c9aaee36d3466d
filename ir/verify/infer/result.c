#include "ir/verify/infer/result.h"

void
sizes_add(InferredDims *sizes, WideSize size)
{
	if (sizes->rank == HLO_MAX_RANK || size > HLO_MAX_ELEMENTS)
		sizes->too_large = true;
	else
		sizes->at[sizes->rank++] = (int64_t)size;
}

void
sizes_derive(InferredDims *sizes, WideSize size, const HloShape *array, size_t dimension)
{
	if (dim_set_has(array->dynamic, dimension) && sizes->rank < HLO_MAX_RANK)
		sizes->dynamic |= dim_bit((int64_t)sizes->rank);
	sizes_add(sizes, array->dims[dimension] == HLO_UNBOUNDED ? HLO_UNBOUNDED : size);
}

void
sizes_copy(InferredDims *sizes, const HloShape *array, size_t dimension)
{
	sizes_derive(sizes, array->dims[dimension], array, dimension);
}

void
sizes_copy_except(InferredDims *sizes, const HloShape *array, DimSet left_out)
{
	for (size_t d = 0; d < array->rank; d++)
		if (!dim_set_has(left_out, d))
			sizes_copy(sizes, array, d);
}

const HloShape *
result_array(HloType type, const InferredDims *sizes, GError **error)
{
	HloInts dims = { sizes->at, sizes->rank };
	const HloShape *array =
	    sizes->too_large ? NULL : hlo_shape_array_full(type, dims, sizes->dynamic, NULL);
	if (!array)
		hlo_set_error(error, "result: expected at most %d dimensions and 2^58 elements, found more",
		              HLO_MAX_RANK);
	return array;
}

const HloShape *
result_resized(const HloShape *array, size_t dimension, WideSize size, GError **error)
{
	InferredDims sizes = { 0 };
	for (size_t d = 0; d < array->rank; d++)
		sizes_derive(&sizes, d == dimension ? size : array->dims[d], array, d);
	return result_array(array->type, &sizes, error);
}

const HloShape *
result_tuple(const HloShape *const *elements, size_t count, GError **error)
{
	for (size_t i = 0; i < count; i++)
		if (!elements[i])
			return NULL;
	const HloShape *tuple = hlo_shape_tuple(elements, count);
	if (!tuple)
		hlo_set_error(error,
		              "result: expected a tuple at most %d deep with at most %d parts, found more",
		              HLO_MAX_NESTING, HLO_MAX_LEAVES);
	return tuple;
}

const HloShape *
result_operand_tuple(const HloInstr *instr, size_t count, GError **error)
{
	g_autofree const HloShape **elements = g_new(const HloShape *, count + 1);
	for (size_t i = 0; i < count; i++)
		elements[i] = operand_shape(instr, i);
	return result_tuple(elements, count, error);
}

const HloShape *
result_operands(const HloInstr *instr, size_t count, GError **error)
{
	return count == 1 ? operand_shape(instr, 0) : result_operand_tuple(instr, count, error);
}

const HloShape *
result_in_flight(const HloInstr *instr, const HloShape *operands, const HloShape *result, GError **error)
{
	size_t count = instr->shape->n_elements;
	g_autofree const HloShape **elements = g_memdup2(instr->shape->elements, count * sizeof(HloShape *));
	elements[0] = operands;
	elements[1] = result;
	return result_tuple(elements, count, error);
}

HloType
result_wider_type(HloType a, HloType b)
{
	const HloTypeInfo *x = &hlo_types[a], *y = &hlo_types[b];
	if (hlo_type_is_complex(a) != hlo_type_is_complex(b))
		return hlo_type_is_complex(a) ? a : b;
	if (x->exponent_bits != y->exponent_bits)
		return x->exponent_bits > y->exponent_bits ? a : b;
	if (x->mantissa_bits != y->mantissa_bits)
		return x->mantissa_bits > y->mantissa_bits ? a : b;
	if (x->bits != y->bits)
		return x->bits > y->bits ? a : b;
	return y->kind == HLO_CLASS_SIGNED ? b : a;
}

HloType
result_product_type(const HloInstr *instr)
{
	if (instr->shape && hlo_shape_is_array(instr->shape))
		return instr->shape->type;
	return result_wider_type(operand_shape(instr, 0)->type, operand_shape(instr, 1)->type);
}

/* Operations that apply a computation to the elements of arrays. */
#include "ir/verify/infer/rules.h"

static bool
expect_element_parameter(const HloComputation *callee, size_t number, const HloShape *array, GError **error)
{
	return expect_parameter(callee, number, hlo_shape_scalar(array->type), HLO_MATCH_MIXED_PRECISION,
	                        error);
}

/* The callee compares two elements of each of the first `count` operands. */
static bool
expect_comparator(const HloInstr *instr, const HloComputation *callee, size_t count, GError **error)
{
	if (!expect_parameter_count(callee, 2 * count, error))
		return false;
	for (size_t i = 0; i < 2 * count; i++)
		if (!expect_element_parameter(callee, i, operand_shape(instr, i / 2), error))
			return false;
	return expect_root(callee, hlo_shape_scalar(HLO_PRED_TYPE), error);
}

/* Results come one by one, or as a tuple. */
static size_t
count_results(const HloShape *results)
{
	return hlo_shape_is_tuple(results) ? results->n_elements : 1;
}

static const HloShape *
nth_result(const HloShape *results, size_t n)
{
	return hlo_shape_is_tuple(results) ? results->elements[n] : results;
}

static bool
expect_nth_result(const HloComputation *callee, size_t n, const HloShape *expected, GError **error)
{
	const HloShape *found = nth_result(callee->root->shape, n);
	return hlo_shapes_match(expected, found, HLO_MATCH_MIXED_PRECISION) ||
	       hlo_fail(error, "result %zu of %%%s: expected %s, found %s", n, callee->name,
	                hlo_shape_brief(expected), hlo_shape_brief(found));
}

bool
expect_reducer(const HloInstr *instr, const HloComputation *reducer, size_t first_input, size_t first_start,
               size_t count, GError **error)
{
	if (!expect_parameter_count(reducer, 2 * count, error))
		return false;
	if (count_results(reducer->root->shape) != count)
		return hlo_fail(error, "root of %%%s: expected %zu %s, found %s", reducer->name, count,
		                count == 1 ? "value" : "values", hlo_shape_brief(reducer->root->shape));
	for (size_t i = 0; i < count; i++) {
		const HloShape *start = operand_shape(instr, first_start + i);
		if (!expect_elements(instr, first_input + i, start->type, error) ||
		    !expect_element_parameter(reducer, i, start, error) ||
		    !expect_element_parameter(reducer, count + i, start, error) ||
		    !expect_nth_result(reducer, i, hlo_shape_scalar(start->type), error))
			return false;
	}
	return true;
}

/* The operands are arrays of one size, then a scalar to start from for each. */
static bool
expect_reduction(const HloInstr *instr, GError **error)
{
	size_t count = instr->n_operands / 2;
	if (instr->n_operands % 2 != 0)
		return hlo_fail(error, "operands: expected arrays and an initial value for each, found %u",
		                instr->n_operands);
	if (!expect_same_sizes(instr, 0, count, error))
		return false;
	for (size_t i = 0; i < count; i++)
		if (!expect_scalar(instr, count + i, operand_shape(instr, i)->type, error))
			return false;
	return expect_reducer(instr, instr->called[0], 0, count, count, error);
}

static bool
add_window_places(InferredDims *sizes, const HloInstr *instr, GError **error)
{
	const HloShape *input = operand_shape(instr, 0);
	HloWindow window;
	if (!expect_window(instr, input->rank, &window, error))
		return false;
	for (size_t d = 0; d < input->rank; d++)
		sizes_add_window_places(sizes, &window.dims[d], input, d);
	return true;
}

/* With or without a window: an array for each scalar that the reducer gives. */
const HloShape *
infer_reduce(const HloInstr *instr, GError **error)
{
	const HloShape *input = operand_shape(instr, 0), *scalars = instr->called[0]->root->shape;
	bool slides = instr->op == HLO_REDUCE_WINDOW;
	InferredDims sizes = { 0 };
	DimSet reduced = 0;
	if (!expect_reduction(instr, error) || (slides && !add_window_places(&sizes, instr, error)) ||
	    !expect_dimensions(instr, HLO_ATTR_DIMENSIONS, input->rank, &reduced, error))
		return NULL;
	if (!slides)
		sizes_copy_except(&sizes, input, reduced);
	/* Unlike a reduce, a reduce-window takes its type from the initial value. */
	if (!hlo_shape_is_tuple(scalars))
		return result_array(slides ? operand_shape(instr, 1)->type : scalars->type, &sizes, error);
	g_autofree const HloShape **arrays = g_new(const HloShape *, scalars->n_elements);
	for (size_t i = 0; i < scalars->n_elements; i++)
		if (!(arrays[i] = result_array(scalars->elements[i]->type, &sizes, error)))
			return NULL;
	return result_tuple(arrays, scalars->n_elements, error);
}

const HloShape *
infer_select_and_scatter(const HloInstr *instr, GError **error)
{
	const HloShape *input = operand_shape(instr, 0);
	InferredDims sizes = { 0 };
	if (!expect_arrays(instr, TYPES_ANY, error) || !expect_scalar(instr, 2, input->type, error) ||
	    !expect_comparator(instr, instr->called[HLO_SELECT_FUNCTION], 1, error) ||
	    !expect_reducer(instr, instr->called[HLO_SCATTER_FUNCTION], 1, 2, 1, error) ||
	    !add_window_places(&sizes, instr, error))
		return NULL;
	const HloShape *source = result_array(input->type, &sizes, error);
	return source && expect_operand(instr, 1, source, HLO_MATCH_MIXED_PRECISION, error) ? input : NULL;
}

const HloShape *
infer_map(const HloInstr *instr, GError **error)
{
	const HloComputation *callee = instr->called[0];
	if (!expect_some_operand(instr, error) || !expect_same_sizes(instr, 0, instr->n_operands, error) ||
	    !expect_parameter_count(callee, instr->n_operands, error))
		return NULL;
	for (size_t i = 0; i < instr->n_operands; i++)
		if (!expect_element_parameter(callee, i, operand_shape(instr, i), error))
			return NULL;
	if (!hlo_shape_is_scalar(callee->root->shape))
		return hlo_fail_null(error, "root of %%%s: expected a scalar, found %s", callee->name,
		                     hlo_shape_brief(callee->root->shape));
	return hlo_shape_with_type(operand_shape(instr, 0)->plain, callee->root->shape->type);
}

const HloShape *
infer_sort(const HloInstr *instr, GError **error)
{
	size_t dimension;
	if (!expect_same_sizes(instr, 0, instr->n_operands, error) ||
	    !expect_dimension(instr, HLO_ATTR_DIMENSIONS, operand_shape(instr, 0)->rank, &dimension, error) ||
	    !expect_comparator(instr, instr->called[0], instr->n_operands, error))
		return NULL;
	return result_operands(instr, instr->n_operands, error);
}

const HloShape *
infer_topk(const HloInstr *instr, GError **error)
{
	const HloShape *input = operand_shape(instr, 0);
	if (input->rank == 0)
		return reject_operand(instr, 0, error, "an array of rank 1 or more");
	size_t last = input->rank - 1;
	int64_t k = hlo_instr_int(instr, HLO_ATTR_K, 0);
	if (k < 0 || !size_fits(k, input->dims[last]))
		return reject_attr(instr, HLO_ATTR_K, error, "from 0 to the last size of %s",
		                   hlo_shape_brief(input));
	const HloShape *values = result_resized(input, last, k, error);
	return RESULT_TUPLE(error, values, values ? hlo_shape_with_type(values, HLO_S32_TYPE) : NULL);
}

/* The callee takes one slice of each input, across the scanned dimension, and then the carries. */
static bool
expect_scan_parameters(const HloInstr *instr, size_t n_inputs, size_t *scanned, GError **error)
{
	const HloComputation *callee = instr->called[0];
	if (!expect_parameter_count(callee, instr->n_operands, error))
		return false;
	for (size_t i = 0; i < instr->n_operands; i++) {
		const HloShape *taken = operand_shape(instr, i);
		if (i < n_inputs) {
			if (!expect_array(instr, i, TYPES_ANY, error) ||
			    !expect_dimension(instr, HLO_ATTR_DIMENSIONS, taken->rank, scanned, error))
				return false;
			int64_t steps = operand_shape(instr, 0)->dims[*scanned];
			if (!hlo_sizes_match(taken->dims[*scanned], steps))
				return reject_operand(instr, i, error, "size %" PRId64 " in dimension %zu",
				                      steps, *scanned);
			InferredDims sizes = { 0 };
			sizes_copy_except(&sizes, taken, dim_bit((int64_t)*scanned));
			taken = result_array(taken->type, &sizes, error);
		}
		if (!expect_parameter(callee, i, taken, HLO_MATCH_MIXED_PRECISION, error))
			return false;
	}
	return true;
}

/* The slices that the callee gives as its nth result, stacked along the scanned dimension. */
static const HloShape *
stacked_output(const HloInstr *instr, size_t n, size_t scanned, GError **error)
{
	const HloComputation *callee = instr->called[0];
	const HloShape *slice = nth_result(callee->root->shape, n);
	if (!hlo_shape_is_array(slice) || slice->rank < scanned)
		return hlo_fail_null(error,
		                     "result %zu of %%%s: expected an array of rank %zu or more, found %s", n,
		                     callee->name, scanned, hlo_shape_brief(slice));
	InferredDims sizes = { 0 };
	for (size_t d = 0; d <= slice->rank; d++)
		sizes_copy(&sizes, d == scanned ? operand_shape(instr, 0) : slice, d > scanned ? d - 1 : d);
	return result_array(slice->type, &sizes, error);
}

const HloShape *
infer_scan(const HloInstr *instr, GError **error)
{
	const HloComputation *callee = instr->called[0];
	size_t n_carries = (size_t)hlo_instr_int(instr, HLO_ATTR_NUM_CARRIES, 0);
	size_t n_results = count_results(callee->root->shape), scanned = 0;
	if (n_carries >= instr->n_operands || n_carries > n_results)
		return reject_attr(instr, HLO_ATTR_NUM_CARRIES, error,
		                   "fewer than the %u operands, and at most the %zu results of %%%s",
		                   instr->n_operands, n_results, callee->name);
	size_t n_inputs = instr->n_operands - n_carries, n_outputs = n_results - n_carries;
	if (!expect_scan_parameters(instr, n_inputs, &scanned, error))
		return NULL;
	g_autofree const HloShape **results = g_new(const HloShape *, n_results + 1);
	for (size_t i = 0; i < n_outputs; i++)
		if (!(results[i] = stacked_output(instr, i, scanned, error)))
			return NULL;
	for (size_t i = 0; i < n_carries; i++) {
		results[n_outputs + i] = operand_shape(instr, n_inputs + i);
		if (!expect_nth_result(callee, n_outputs + i, results[n_outputs + i], error))
			return NULL;
	}
	bool written_as_tuple = instr->shape && hlo_shape_is_tuple(instr->shape);
	return written_as_tuple || n_results != 1 ? result_tuple(results, n_results, error) : results[0];
}

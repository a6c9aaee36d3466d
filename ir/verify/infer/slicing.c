/* Reading or writing one block of an array. */
#include "ir/verify/infer/rules.h"

const HloShape *
infer_slice(const HloInstr *instr, GError **error)
{
	const HloShape *input = operand_shape(instr, 0);
	if (!expect_array(instr, 0, TYPES_ANY, error) || !expect_triples(instr, HLO_ATTR_SLICE, input, error))
		return NULL;
	InferredDims sizes = { 0 };
	for (size_t d = 0; d < input->rank; d++) {
		const int64_t *range = hlo_instr_ints(instr, HLO_ATTR_SLICE).at + 3 * d;
		int64_t start = range[0], limit = range[1], stride = range[2];
		if (start < 0 || start > limit || !size_fits(limit, input->dims[d]))
			return reject_attr(instr, HLO_ATTR_SLICE, error,
			                   "0 <= start <= limit <= %" PRId64 " in dimension %zu",
			                   input->dims[d], d);
		if (stride < 1)
			return reject_attr(instr, HLO_ATTR_SLICE, error,
			                   "a stride of at least 1 in dimension %zu", d);
		sizes_add(&sizes, start == limit ? 0 : (limit - start - 1) / stride + 1);
	}
	return result_array(input->type, &sizes, error);
}

/* The operands from `first` on: a scalar for each dimension, all of one type, or in old modules one vector.
 */
static bool
expect_start_indices(const HloInstr *instr, size_t first, GError **error)
{
	size_t rank = operand_shape(instr, 0)->rank;
	if (instr->n_operands == first + 1 && operand_shape(instr, first)->rank == 1)
		return expect_array(instr, first, TYPES_INTEGER, error) &&
		       (operand_shape(instr, first)->dims[0] == (int64_t)rank ||
		        reject_operand(instr, first, error, "%zu start indices", rank));
	if (!expect_operand_count(instr, first + rank, error))
		return false;
	for (size_t i = first; i < instr->n_operands; i++)
		if (!expect_array(instr, i, TYPES_INTEGER, error) ||
		    !expect_scalar(instr, i, operand_shape(instr, first)->type, error))
			return false;
	return true;
}

const HloShape *
infer_dynamic_slice(const HloInstr *instr, GError **error)
{
	const HloShape *input = operand_shape(instr, 0);
	if (!expect_array(instr, 0, TYPES_ANY, error) || !expect_start_indices(instr, 1, error) ||
	    !expect_sizes_within(instr, HLO_ATTR_DYNAMIC_SLICE_SIZES, input, error))
		return NULL;
	HloInts block = hlo_instr_ints(instr, HLO_ATTR_DYNAMIC_SLICE_SIZES);
	InferredDims sizes = { 0 };
	for (size_t d = 0; d < block.n; d++)
		sizes_add(&sizes, block.at[d]);
	return result_array(input->type, &sizes, error);
}

const HloShape *
infer_dynamic_update_slice(const HloInstr *instr, GError **error)
{
	const HloShape *input = operand_shape(instr, 0), *update = operand_shape(instr, 1);
	if (!expect_array(instr, 0, TYPES_ANY, error) || !expect_rank(instr, 1, input->rank, error) ||
	    !expect_elements(instr, 1, input->type, error) || !expect_start_indices(instr, 2, error))
		return NULL;
	for (size_t d = 0; d < input->rank; d++) {
		if (!size_fits(update->dims[d], input->dims[d]))
			return reject_operand(instr, 1, error, "an update that fits in %s",
			                      hlo_shape_brief(input));
	}
	return input;
}

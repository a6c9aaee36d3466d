/* The shapes of collectives. How many devices take part is read off the written result here; the verifier
 * compares that with the groups. */
#include "ir/verify/infer/rules.h"

static bool
expect_data(const HloInstr *instr, GError **error)
{
	return expect_some_operand(instr, error) && expect_arrays(instr, TYPES_ANY, error);
}

/* An all-reduce or a broadcast. A dynamic root is one more operand, after the data. */
const HloShape *
infer_same_shapes(const HloInstr *instr, GError **error)
{
	bool dynamic_root = hlo_instr_flag(instr, HLO_ATTR_HAS_DYNAMIC_ROOT);
	return expect_data(instr, error) ? result_operands(instr, instr->n_operands - dynamic_root, error)
	                                 : NULL;
}

/* By how much the first written result is larger than the first operand, or for a reduce-scatter smaller. */
static bool
read_shard_count(const HloInstr *instr, size_t dimension, int64_t *count, GError **error)
{
	const HloShape *written =
	    instr->op == HLO_ALL_GATHER_START ? instr->shape->elements[1] : instr->shape;
	const HloShape *input = operand_shape(instr, 0);
	const HloShape *output =
	    instr->n_operands > 1 && written->n_elements ? written->elements[0] : written;
	if (!hlo_shape_is_array(output) || output->rank != input->rank)
		return reject_result(instr, error, "an array of rank %zu for each operand", input->rank);
	bool scatters = instr->op == HLO_REDUCE_SCATTER;
	int64_t whole = (scatters ? input : output)->dims[dimension];
	int64_t shard = (scatters ? output : input)->dims[dimension];
	*count = whole > 0 && shard > 0 ? whole / shard : 1;
	return (*count > 0 && (shard <= 0 || whole <= 0 || whole % shard == 0)) ||
	       reject_result(instr, error, "a %s of %" PRId64 " in dimension %zu",
	                     scatters ? "divisor" : "multiple", input->dims[dimension], dimension);
}

/* Every operand gathered, or scattered, in the same ratio as the first. */
const HloShape *
infer_reshard(const HloInstr *instr, GError **error)
{
	if (!expect_data(instr, error))
		return NULL;
	bool scatters = instr->op == HLO_REDUCE_SCATTER;
	int64_t count = 1;
	g_autofree const HloShape **results = g_new(const HloShape *, instr->n_operands);
	for (size_t i = 0; i < instr->n_operands; i++) {
		const HloShape *input = operand_shape(instr, i);
		size_t dimension;
		if (!expect_dimension(instr, HLO_ATTR_DIMENSIONS, input->rank, &dimension, error) ||
		    (i == 0 && !read_shard_count(instr, dimension, &count, error)))
			return NULL;
		WideSize size = input->dims[dimension];
		if (scatters && size > 0 && size % count != 0)
			return reject_operand(instr, i, error, "a multiple of %" PRId64 " in dimension %zu",
			                      count, dimension);
		results[i] = result_resized(input, dimension, scatters ? size / count : size * count, error);
		if (!results[i] || instr->n_operands == 1)
			return results[i];
	}
	return result_tuple(results, instr->n_operands, error);
}

/* It splits one array along a dimension, or without one takes an operand for each device. */
const HloShape *
infer_all_to_all(const HloInstr *instr, GError **error)
{
	if (!expect_data(instr, error))
		return NULL;
	const HloShape *first = operand_shape(instr, 0);
	if (hlo_instr_ints(instr, HLO_ATTR_DIMENSIONS).n > 0) {
		size_t dimension;
		bool valid = expect_operand_count(instr, 1, error) &&
		             expect_dimension(instr, HLO_ATTR_DIMENSIONS, first->rank, &dimension, error);
		return valid ? first : NULL;
	}
	for (size_t i = 1; i < instr->n_operands; i++)
		if (!expect_operand(instr, i, first, HLO_MATCH_MIXED_PRECISION, error))
			return NULL;
	return result_operand_tuple(instr, instr->n_operands, error);
}

/* The input, the array to write into, and four equally long lists of offsets and sizes. */
const HloShape *
infer_ragged_all_to_all(const HloInstr *instr, GError **error)
{
	enum { OUTPUT = 1, FIRST_LIST = 2, N_LISTS = 4 };
	bool valid = expect_operand_count(instr, FIRST_LIST + N_LISTS, error) && expect_data(instr, error) &&
	             expect_same_sizes(instr, FIRST_LIST, N_LISTS, error);
	size_t rank = valid ? operand_shape(instr, FIRST_LIST)->rank : 0;
	valid = valid && (rank == 1 || rank == 2 || reject_operand(instr, FIRST_LIST, error, "rank 1 or 2"));
	return valid ? operand_shape(instr, OUTPUT) : NULL;
}

static bool
permutes_in_place(const HloInstr *instr)
{
	return hlo_instr_attr(instr, HLO_ATTR_SLICE_SIZE_LISTS) != NULL;
}

/* A tuple of buffers needs a tuple of offsets for each. */
static bool
expect_offsets(const HloInstr *instr, size_t buffers, GError **error)
{
	const HloShape *data = operand_shape(instr, buffers), *offsets = operand_shape(instr, buffers + 2);
	if (!expect_tuple(instr, buffers + 2, 0, error))
		return false;
	return !hlo_shape_is_tuple(data) || data->n_elements == offsets->n_elements ||
	       reject_operand(instr, buffers + 2, error, "offsets for each of %zu buffers", data->n_elements);
}

/* In place, it takes inputs, outputs and the offsets in each. */
const HloShape *
infer_collective_permute(const HloInstr *instr, GError **error)
{
	if (!permutes_in_place(instr))
		return expect_some_operand(instr, error) ? result_operands(instr, instr->n_operands, error)
		                                         : NULL;
	bool valid = expect_operand_count(instr, 4, error) && expect_offsets(instr, 0, error) &&
	             expect_offsets(instr, 1, error);
	return valid ? operand_shape(instr, 1) : NULL;
}

/* Of an all-gather or a permute. */
const HloShape *
infer_collective_start(const HloInstr *instr, GError **error)
{
	InferRule *rule = instr->op == HLO_ALL_GATHER_START ? infer_reshard : infer_collective_permute;
	const HloShape *results = expect_tuple_result(instr, 2, error) ? rule(instr, error) : NULL;
	size_t n_inputs = permutes_in_place(instr) ? 1 : instr->n_operands;
	return results ? result_in_flight(instr, result_operands(instr, n_inputs, error), results, error)
	               : NULL;
}

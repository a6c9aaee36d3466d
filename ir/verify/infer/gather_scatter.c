/* Gather and scatter, which share their rules: see HloIndexingKeys. */
#include "ir/verify/infer/rules.h"

typedef struct {
	const HloShape *array, *indices;
	size_t vector_dim;
	DimSet dropped; /* of the array: collapsed or batching */

	/* Each dimension of the stack comes from one of the array if it is in `window`, else of the indices.
	 */
	size_t rank;
	DimSet window;
	size_t source[HLO_MAX_RANK];
} GatherScatterDims;

static bool
expect_rising(const HloInstr *instr, HloAttrKey key, GError **error)
{
	HloInts list = hlo_instr_ints(instr, key);
	for (size_t i = 1; i < list.n; i++)
		if (list.at[i - 1] > list.at[i])
			return reject_attr(instr, key, error, "rising order");
	return true;
}

/* Sizes that differ between batching dimensions, and indices into one, are only flaws. */
static bool
read_indices(GatherScatterDims *indexing, const HloInstr *instr, GError **error)
{
	const HloIndexingKeys *keys = hlo_indexing_keys(instr);
	const HloShape *array = indexing->array, *indices = indexing->indices;
	if (!expect_dimension(instr, HLO_ATTR_INDEX_VECTOR_DIM, indices->rank + 1, &indexing->vector_dim,
	                      error))
		return false;
	bool has_vector = indexing->vector_dim < indices->rank;
	int64_t length = has_vector ? indices->dims[indexing->vector_dim] : 1;
	DimSet used = has_vector ? dim_bit((int64_t)indexing->vector_dim) : 0, indexed = 0;
	return (length == HLO_UNBOUNDED || expect_length(instr, keys->index_map, (size_t)length, error)) &&
	       expect_dimensions(instr, keys->array_batching, array->rank, &indexing->dropped, error) &&
	       expect_dimensions(instr, keys->index_batching, indices->rank, &used, error) &&
	       expect_length(instr, keys->index_batching, hlo_instr_ints(instr, keys->array_batching).n,
	                     error) &&
	       expect_dimensions(instr, keys->index_map, array->rank, &indexed, error);
}

static bool
read_window(GatherScatterDims *indexing, const HloInstr *instr, GError **error)
{
	const HloIndexingKeys *keys = hlo_indexing_keys(instr);
	if (!expect_dimensions(instr, keys->collapsed, indexing->array->rank, &indexing->dropped, error) ||
	    !expect_rising(instr, keys->collapsed, error))
		return false;
	size_t window_rank = indexing->array->rank - (size_t)__builtin_popcountll(indexing->dropped);
	indexing->rank =
	    window_rank + indexing->indices->rank - (indexing->vector_dim < indexing->indices->rank);
	if (indexing->rank > HLO_MAX_RANK)
		return hlo_fail(error, "windows: expected at most %d dimensions, found %zu", HLO_MAX_RANK,
		                indexing->rank);
	return expect_length(instr, keys->window, window_rank, error) &&
	       expect_dimensions(instr, keys->window, indexing->rank, &indexing->window, error) &&
	       (instr->op == HLO_SCATTER || expect_rising(instr, keys->window, error));
}

static void
find_sources(GatherScatterDims *indexing, HloInts window)
{
	size_t in_array = 0, in_indices = 0, in_window = 0;
	for (size_t d = 0; d < indexing->rank; d++) {
		if (dim_set_has(indexing->window, d)) {
			while (dim_set_has(indexing->dropped, in_array))
				in_array++;
			indexing->source[window.at[in_window++]] = in_array++;
		} else {
			in_indices += in_indices == indexing->vector_dim;
			indexing->source[d] = in_indices++;
		}
	}
}

static bool
read_indexing(GatherScatterDims *indexing, const HloInstr *instr, GError **error)
{
	size_t indices = instr->n_operands / 2;
	*indexing =
	    (GatherScatterDims){ .array = operand_shape(instr, 0), .indices = operand_shape(instr, indices) };
	if (!expect_arrays(instr, TYPES_ANY, error) || !expect_array(instr, indices, TYPES_INTEGER, error) ||
	    !read_indices(indexing, instr, error) || !read_window(indexing, instr, error))
		return false;
	find_sources(indexing, hlo_instr_ints(instr, hlo_indexing_keys(instr)->window));
	return true;
}

const HloShape *
infer_gather(const HloInstr *instr, GError **error)
{
	GatherScatterDims indexing;
	if (!read_indexing(&indexing, instr, error) ||
	    !expect_sizes_within(instr, HLO_ATTR_SLICE_SIZES, indexing.array, error))
		return NULL;
	HloInts slice = hlo_instr_ints(instr, HLO_ATTR_SLICE_SIZES);
	for (size_t d = 0; d < slice.n; d++) {
		if (dim_set_has(indexing.dropped, d) && slice.at[d] > 1)
			return reject_attr(instr, HLO_ATTR_SLICE_SIZES, error,
			                   "at most 1 for dimension %zu, which is collapsed or batching", d);
	}
	InferredDims sizes = { 0 };
	for (size_t d = 0; d < indexing.rank; d++) {
		size_t source = indexing.source[d];
		if (!dim_set_has(indexing.window, d))
			sizes_copy(&sizes, indexing.indices, source);
		else if (slice.at[source] == indexing.array->dims[source])
			sizes_copy(&sizes, indexing.array, source);
		else
			sizes_add(&sizes, slice.at[source]);
	}
	return result_array(indexing.array->type, &sizes, error);
}

static bool
expect_updates(const HloInstr *instr, size_t operand, const GatherScatterDims *indexing, GError **error)
{
	const HloShape *updates = operand_shape(instr, operand);
	if (!expect_rank(instr, operand, indexing->rank, error))
		return false;
	for (size_t d = 0; d < updates->rank; d++) {
		bool in_window = dim_set_has(indexing->window, d);
		const HloShape *source = in_window ? indexing->array : indexing->indices;
		int64_t size = source->dims[indexing->source[d]];
		if (in_window ? !size_fits(updates->dims[d], size) : !hlo_sizes_match(updates->dims[d], size))
			return reject_operand(instr, operand, error,
			                      "size %s%" PRId64 " in dimension %zu, from dimension %zu of %s",
			                      in_window ? "at most " : "", size, d, indexing->source[d],
			                      hlo_shape_brief(source));
	}
	return true;
}

const HloShape *
infer_scatter(const HloInstr *instr, GError **error)
{
	size_t count = instr->n_operands / 2, updates = count + 1;
	if (instr->n_operands % 2 == 0)
		return hlo_fail_null(
		    error, "operands: expected arrays, their indices and an update for each, found %u",
		    instr->n_operands);
	GatherScatterDims indexing;
	if (!read_indexing(&indexing, instr, error) || !expect_updates(instr, updates, &indexing, error) ||
	    !expect_same_sizes(instr, 0, count, error) || !expect_same_sizes(instr, updates, count, error) ||
	    !expect_reducer(instr, instr->called[0], updates, 0, count, error))
		return NULL;
	return result_operands(instr, count, error);
}

/* Kernels that read or write at computed places. */
#include "ir/eval/kernels/kernel.h"

/* The start indices from operand `first` on, moved so that a box of `sizes` fits. */
static Dims
clamped_starts(const KernelCall *op, size_t first, const int64_t *sizes)
{
	const HloShape *shape = op->operands[0]->shape;
	Dims starts = { .n = shape->rank };
	for (size_t d = 0; d < shape->rank; d++) {
		bool in_one_vector = op->operands[first]->shape->rank == 1;
		int64_t start = in_one_vector ? value_index(op->operands[first], (int64_t)d)
		                              : value_index(op->operands[first + d], 0);
		starts.at[d] = CLAMP(start, 0, shape->dims[d] - sizes[d]);
	}
	return starts;
}

HloValue *
kernel_dynamic_slice(const KernelCall *op, G_GNUC_UNUSED GError **error)
{
	Dims starts = clamped_starts(op, 1, op->shape->dims);
	Strided from = strided_of(op->operands[0]);
	from.offset = strided_offset(&from, starts.at, starts.n);
	return strided_gather(&from, hlo_shape_dims(op->shape));
}

/* An operand's data to write on, in the result's type. */
static HloValue *
writable(const KernelCall *op, size_t i)
{
	HloValue *operand = op->operands[i];
	HloType type = shape_result(op->shape, i)->type;
	bool unshared = op->may_overwrite && operand->references == 1 && !operand->owner;
	return unshared || operand->shape->type != type ? value_converted(operand, type)
	                                                : hlo_value_clone(operand);
}

HloValue *
kernel_dynamic_update_slice(const KernelCall *op, G_GNUC_UNUSED GError **error)
{
	HloValue *result = writable(op, 0);
	value_place(result, op->operands[1], clamped_starts(op, 2, op->operands[1]->shape->dims).at);
	return result;
}

/* Gather and scatter pair each vector of indices with a window of the operand, and with one of another array:
 * the gathered result, or the updates. */
typedef struct {
	HloInts index_map;
	int64_t vector_stride;

	/* By dimension of the indices; that of the vectors has size 1. The views say where the vector at a
	 * position lies, and where its windows do before that vector is added. */
	Dims positions;
	int64_t position[HLO_MAX_RANK];
	Strided vectors, operand_batches, other_batches;

	/* By dimension of the operand. */
	Dims sizes;
	Strided in_operand, in_other;
} IndexedWindows;

static void
windows_start(IndexedWindows *w, const HloInstr *instr, const HloValue *operand, const HloValue *indices,
              const HloValue *other)
{
	const HloIndexingKeys *keys = hlo_indexing_keys(instr);
	*w = (IndexedWindows){
		.index_map = hlo_instr_ints(instr, keys->index_map),
		.positions = dims_of_shape(indices->shape),
		.vectors = strided_of(indices),
		.sizes.n = operand->shape->rank,
		.in_operand = strided_of(operand),
		.in_other.array = other,
	};
	HloInts window = hlo_instr_ints(instr, keys->window),
	        batching = hlo_instr_ints(instr, keys->array_batching);
	Strided plain = strided_of(other);
	Dims kept = dims_other(operand->shape->rank, hlo_instr_ints(instr, keys->collapsed), batching);
	for (size_t d = 0; d < w->sizes.n; d++)
		w->sizes.at[d] = 1;
	for (size_t k = 0; k < kept.n; k++) {
		w->sizes.at[kept.at[k]] = other->shape->dims[window.at[k]];
		w->in_other.strides[kept.at[k]] = plain.strides[window.at[k]];
	}

	for (size_t k = 0; k < batching.n; k++)
		w->operand_batches.strides[hlo_instr_ints(instr, keys->index_batching).at[k]] =
		    w->in_operand.strides[batching.at[k]];
	Dims batch = dims_other(other->shape->rank, window, (HloInts){ 0 });
	for (size_t d = 0, next = 0; d < w->positions.n; d++) {
		if ((int64_t)d == hlo_instr_int(instr, HLO_ATTR_INDEX_VECTOR_DIM, 0)) {
			w->positions.at[d] = 1;
			w->vector_stride = w->vectors.strides[d];
		} else {
			w->other_batches.strides[d] = plain.strides[batch.at[next++]];
		}
	}
}

/* Points both views at the present window. False if it had to be moved to fit the operand. */
static bool
windows_locate(IndexedWindows *w)
{
	int64_t vector = strided_offset(&w->vectors, w->position, w->positions.n);
	w->in_operand.offset = strided_offset(&w->operand_batches, w->position, w->positions.n);
	w->in_other.offset = strided_offset(&w->other_batches, w->position, w->positions.n);
	bool fits = true;
	for (size_t k = 0; k < w->index_map.n; k++) {
		int64_t d = w->index_map.at[k];
		int64_t start = value_index(w->vectors.array, vector + (int64_t)k * w->vector_stride);
		int64_t clamped = CLAMP(start, 0, w->in_operand.array->shape->dims[d] - w->sizes.at[d]);
		fits &= clamped == start;
		w->in_operand.offset += clamped * w->in_operand.strides[d];
	}
	return fits;
}

HloValue *
kernel_gather(const KernelCall *op, GError **error)
{
	const HloValue *operand = op->operands[0];
	if (operand->shape->count == 0)
		return kernel_decline(op->instr, error, "it gathers from an empty array");
	HloValue *result = hlo_value_new(hlo_shape_with_type(op->shape, operand->shape->type));
	IndexedWindows windows;
	windows_start(&windows, op->instr, operand, op->operands[1], result);
	do {
		windows_locate(&windows);
		strided_copy(&windows.in_other, &windows.in_operand, dims_ints(&windows.sizes));
	} while (index_next(windows.position, dims_ints(&windows.positions)));
	return result;
}

static bool
scatter_window(const IndexedWindows *w, ScalarFunction *combine, HloValue *const *results,
               HloValue *const *updates, GError **error)
{
	size_t count = combine->n_results;
	int64_t index[HLO_MAX_RANK];
	memset(index, 0, w->sizes.n * sizeof *index);
	do {
		int64_t to = strided_offset(&w->in_operand, index, w->sizes.n);
		lanes_load_each(combine->arguments, results, count, to);
		if (!scalar_function_fold(combine, updates, strided_offset(&w->in_other, index, w->sizes.n),
		                          error))
			return false;
		for (size_t i = 0; i < count; i++)
			lanes_store(&combine->results[i], results[i], to, 1);
	} while (index_next(index, dims_ints(&w->sizes)));
	return true;
}

HloValue *
kernel_scatter(const KernelCall *op, GError **error)
{
	size_t count = op->instr->n_operands / 2;
	HloValue *const *updates = op->operands + count + 1;
	g_autoptr(GPtrArray) list = hlo_value_list_new();
	for (size_t i = 0; i < count; i++)
		g_ptr_array_add(list, writable(op, i));
	HloValue **results = (HloValue **)list->pdata;
	if (updates[0]->shape->count == 0 || results[0]->shape->count == 0)
		return value_packed(op->shape, results);

	g_autoptr(ScalarFunction) combine = scalar_function_new(op->machine, op->instr->called[0]);
	IndexedWindows windows;
	windows_start(&windows, op->instr, results[0], op->operands[count], updates[0]);
	do {
		/* Unlike a gather, it skips a window that does not fit. */
		if (windows_locate(&windows) && !scatter_window(&windows, combine, results, updates, error))
			return NULL;
	} while (index_next(windows.position, dims_ints(&windows.positions)));
	return value_packed(op->shape, results);
}

/* Sort and top-k. Both are stable. */
#include "ir/eval/kernels/kernel.h"

/* Sorting one line of all operands together. */
typedef struct {
	const KernelCall *op;
	int64_t length, stride;
	ScalarFunction *comparator; /* NULL for top-k */
	bool largest;               /* top-k */
	uint64_t shuffle;           /* unless 0, a seed for the order of ties */
	Lane *lanes;                /* for each position, an element of each operand */
	GError *error;
} SortLine;

/* GLib's merge sort keeps the left one unless this is positive, and survives a comparator that is no order.
 */
static int
compare_by_comparator(const void *left, const void *right, void *data)
{
	SortLine *line = data;
	ScalarFunction *comes_before = line->comparator;
	for (int64_t i = 0, count = line->op->instr->n_operands; i < count; i++) {
		comes_before->arguments[2 * i] = line->lanes[*(const int64_t *)right * count + i];
		comes_before->arguments[2 * i + 1] = line->lanes[*(const int64_t *)left * count + i];
	}
	bool called = !line->error && scalar_function_call(comes_before, &line->error);
	return called && comes_before->results[0].integer ? 1 : -1;
}

static int64_t
rank_of(Lane lane, HloType type)
{
	if (hlo_type_is_float(type))
		return lane_total_order(lane.real);
	return type == HLO_U64_TYPE ? lane.integer ^ INT64_MIN : lane.integer;
}

static int
compare_by_value(const void *left, const void *right, void *data)
{
	const SortLine *line = data;
	HloType type = line->op->operands[0]->shape->type;
	int64_t a = rank_of(line->lanes[*(const int64_t *)left], type);
	int64_t b = rank_of(line->lanes[*(const int64_t *)right], type);
	return line->largest ? (a < b) - (a > b) : (a > b) - (a < b);
}

/* The positions in the line that starts at element `first`, in sorted order. The caller frees them. */
static int64_t *
sorted_positions(SortLine line, int64_t first, GError **error)
{
	size_t count = line.op->instr->n_operands;
	g_autofree Lane *lanes = g_new(Lane, count * (size_t)line.length);
	line.lanes = lanes;
	GArray *positions = g_array_sized_new(false, false, sizeof(int64_t), (guint)line.length);
	for (int64_t i = 0; i < line.length; i++) {
		g_array_append_val(positions, i);
		int64_t *all = (int64_t *)(void *)positions->data,
		        other = line.shuffle
		                    ? (int64_t)(hlo_hash_mix(hlo_hash_mix(line.shuffle, 1), (uint64_t)i) %
		                                (uint64_t)(i + 1))
		                    : i;
		all[i] = all[other];
		all[other] = i;
		lanes_load_each(lanes + (size_t)i * count, line.op->operands, count, first + i * line.stride);
	}
	if (!hlo_interrupted(&line.error))
		g_array_sort_with_data(positions, line.comparator ? compare_by_comparator : compare_by_value,
		                       &line);
	if (line.error)
		g_propagate_error(error, line.error);
	return (int64_t *)g_array_free(positions, line.error != NULL);
}

HloValue *
kernel_sort(const KernelCall *op, GError **error)
{
	const HloValue *keys = op->operands[0];
	size_t dimension = instr_dimension(op->instr);
	int64_t length = keys->shape->dims[dimension], stride = strided_of(keys).strides[dimension];
	g_autoptr(ScalarFunction) comparator = scalar_function_new(op->machine, op->instr->called[0]);
	SortLine line = { .op = op, .length = length, .stride = stride, .comparator = comparator };
	/* XLA may leave ties in any order, so a run that measures what may differ takes another. */
	line.shuffle = hlo_instr_flag(op->instr, HLO_ATTR_IS_STABLE) ? 0 : machine_jitter(op->machine);
	g_autoptr(GPtrArray) sorted = hlo_value_list_new();
	for (size_t k = 0; k < op->instr->n_operands; k++)
		g_ptr_array_add(sorted, hlo_value_new(op->operands[k]->shape));
	for (int64_t number = 0; number * length < keys->shape->count; number++) {
		int64_t first = line_start(number, length, stride);
		g_autofree int64_t *positions = sorted_positions(line, first, error);
		if (!positions)
			return NULL;
		for (guint k = 0; k < sorted->len; k++)
			for (int64_t i = 0; i < length; i++)
				hlo_value_copy_element(sorted->pdata[k], first + i * stride, op->operands[k],
				                       first + positions[i] * stride);
	}
	return value_packed(op->shape, (HloValue **)sorted->pdata);
}

/* Nothing has verified the custom call of that name. */
static bool
has_topk_shapes(const KernelCall *op)
{
	if (op->instr->n_operands != 1 || op->shape->n_elements != 2)
		return false;
	const HloShape *input = op->operands[0]->shape, *values = op->shape->elements[0],
	               *indices = op->shape->elements[1];
	size_t last = input->rank - 1;
	return input->rank > 0 && !hlo_type_is_complex(input->type) && values->type == input->type &&
	       values->rank == input->rank && values->dims[last] <= input->dims[last] &&
	       hlo_ints_equal((HloInts){ values->dims, last }, (HloInts){ input->dims, last }) &&
	       hlo_type_is_integer(indices->type) &&
	       hlo_ints_equal(hlo_shape_dims(values), hlo_shape_dims(indices));
}

HloValue *
kernel_topk(const KernelCall *op, GError **error)
{
	if (!has_topk_shapes(op))
		return kernel_decline(op->instr, error, "its shapes are not those of a top-k");
	const HloValue *input = op->operands[0];
	g_autoptr(HloValue) result = hlo_value_zeros(op->shape);
	HloValue *values = result->elements[0], *indices = result->elements[1];
	int64_t length = input->shape->dims[input->shape->rank - 1],
	        k = values->shape->dims[input->shape->rank - 1];
	SortLine line = { .op = op,
		          .length = length,
		          .stride = 1,
		          .largest = hlo_instr_int(op->instr, HLO_ATTR_LARGEST, true) };
	for (int64_t r = 0; r * k < values->shape->count; r++) {
		g_autofree int64_t *positions = sorted_positions(line, r * length, error);
		if (!positions)
			return NULL;
		for (int64_t i = 0; i < k; i++) {
			hlo_value_copy_element(values, r * k + i, input, r * length + positions[i]);
			hlo_element_set_int(indices->shape->type, indices->data, (size_t)(r * k + i),
			                    positions[i]);
		}
	}
	return g_steal_pointer(&result);
}

/* Sort and top-k. Both are stable. */
#include "ir/eval/kernels/kernel.h"

/* Sorting one row of several arrays together. */
typedef struct {
	Lane *lanes; /* the row of each array, one after another */
	size_t n_arrays;
	int64_t length;
	ScalarFunction *comparator;
	HloType type; /* top-k */
	bool largest;
	GError *error;
} SortRow;

static bool
comes_before(SortRow *row, int64_t a, int64_t b)
{
	for (size_t i = 0; i < row->n_arrays; i++) {
		row->comparator->arguments[2 * i] = row->lanes[(int64_t)i * row->length + a];
		row->comparator->arguments[2 * i + 1] = row->lanes[(int64_t)i * row->length + b];
	}
	return !row->error && scalar_function_call(row->comparator, &row->error) &&
	       row->comparator->results[0].integer;
}

/* GLib's merge sort keeps the left one unless this is positive, and survives a comparator that is no order.
 */
static int
compare_by_comparator(const void *left, const void *right, void *row)
{
	return comes_before(row, *(const int64_t *)right, *(const int64_t *)left) ? 1 : -1;
}

static int64_t
rank_of(const SortRow *row, int64_t position)
{
	Lane lane = row->lanes[position];
	if (hlo_type_is_float(row->type))
		return lane_total_order(lane.real);
	return row->type == HLO_U64_TYPE ? lane.integer ^ INT64_MIN : lane.integer;
}

static int
compare_by_value(const void *left, const void *right, void *data)
{
	const SortRow *row = data;
	int64_t a = rank_of(row, *(const int64_t *)left), b = rank_of(row, *(const int64_t *)right);
	return row->largest ? (a < b) - (a > b) : (a > b) - (a < b);
}

/* The positions of the row's elements, in sorted order. */
static GArray *
sorted_positions(SortRow *row, GCompareDataFunc compare)
{
	GArray *positions = g_array_sized_new(false, false, sizeof(int64_t), (guint)row->length);
	for (int64_t i = 0; i < row->length; i++)
		g_array_append_val(positions, i);
	g_array_sort_with_data(positions, compare, row);
	return positions;
}

static void
copy_in_order(HloValue *to, int64_t to_first, const HloValue *from, int64_t from_first,
              const GArray *positions, int64_t count)
{
	int64_t width = hlo_types[to->shape->type].bytes;
	for (int64_t i = 0; i < count; i++)
		memcpy((char *)to->data + (to_first + i) * width,
		       (const char *)from->data + (from_first + g_array_index(positions, int64_t, i)) * width,
		       (size_t)width);
}

HloValue *
kernel_sort(const KernelCall *op, GError **error)
{
	const HloShape *shape = op->operands[0]->shape;
	if (shape->count == 0)
		return hlo_value_zeros(op->shape);
	size_t count = op->instr->n_operands;
	Dims order = dims_ending_with(shape->rank, hlo_instr_ints(op->instr, HLO_ATTR_DIMENSIONS));
	g_autoptr(GPtrArray) inputs = hlo_value_list_new();
	g_autoptr(GPtrArray) sorted = hlo_value_list_new();
	for (size_t i = 0; i < count; i++) {
		g_ptr_array_add(inputs, value_transposed(op->operands[i], dims_ints(&order)));
		g_ptr_array_add(sorted, hlo_value_clone(inputs->pdata[i]));
	}

	int64_t length = shape->dims[instr_dimension(op->instr)];
	g_autofree Lane *lanes = g_new(Lane, count * (size_t)length);
	g_autoptr(ScalarFunction) comparator = scalar_function_new(op->machine, op->instr->called[0]);
	SortRow row = { .lanes = lanes, .n_arrays = count, .length = length, .comparator = comparator };
	for (int64_t first = 0; first < shape->count; first += length) {
		for (size_t i = 0; i < count; i++)
			lanes_load(lanes + (int64_t)i * length, inputs->pdata[i], first, length);
		g_autoptr(GArray) positions = sorted_positions(&row, compare_by_comparator);
		if (row.error) {
			g_propagate_error(error, row.error);
			return NULL;
		}
		for (size_t i = 0; i < count; i++)
			copy_in_order(sorted->pdata[i], first, inputs->pdata[i], first, positions, length);
	}

	g_autoptr(GPtrArray) results = hlo_value_list_new();
	for (size_t i = 0; i < count; i++)
		g_ptr_array_add(results, value_untransposed(sorted->pdata[i], dims_ints(&order)));
	return value_packed(op->shape, (HloValue **)results->pdata);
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
	g_autofree Lane *lanes = g_new(Lane, values->shape->count ? (size_t)length : 0);
	SortRow row = { .lanes = lanes,
		        .length = length,
		        .type = input->shape->type,
		        .largest = hlo_instr_int(op->instr, HLO_ATTR_LARGEST, true) };
	for (int64_t r = 0; r * k < values->shape->count; r++) {
		if (hlo_interrupted(error))
			return NULL;
		lanes_load(lanes, input, r * length, length);
		g_autoptr(GArray) positions = sorted_positions(&row, compare_by_value);
		copy_in_order(values, r * k, input, r * length, positions, k);
		for (int64_t i = 0; i < k; i++)
			hlo_element_set_int(indices->shape->type, indices->data, (size_t)(r * k + i),
			                    g_array_index(positions, int64_t, i));
	}
	return g_steal_pointer(&result);
}

/* Kernels that run a computation along whole dimensions. */
#include "ir/devices/collective.h"
#include "ir/eval/kernels/kernel.h"

HloValue *
kernel_map(const KernelCall *op, GError **error)
{
	g_autoptr(ScalarFunction) function = scalar_function_new(op->machine, op->instr->called[0]);
	g_autoptr(HloValue) result = hlo_value_new(op->shape);
	for (int64_t i = 0; i < op->shape->count; i++) {
		lanes_load_each(function->arguments, op->operands, op->instr->n_operands, i);
		if (!scalar_function_call(function, error))
			return NULL;
		lanes_store(function->results, result, i, 1);
	}
	return g_steal_pointer(&result);
}

/* The order of a reduction is open, so the sum is rounded only once, as in XLA's evaluator. */
static void
add_row(Lane *sum, const HloValue *rows, int64_t first, int64_t length)
{
	Lane lanes[LANES_AT_ONCE];
	double total = sum->real;
	for (int64_t done = 0; done < length; done += LANES_AT_ONCE) {
		int64_t count = MIN(LANES_AT_ONCE, length - done);
		lanes_load(lanes, rows, first + done, count);
		for (int64_t i = 0; i < count; i++)
			total += lanes[i].real;
	}
	sum->real = total;
}

HloValue *
kernel_reduce(const KernelCall *op, GError **error)
{
	size_t count = op->instr->n_operands / 2;
	const HloShape *input = op->operands[0]->shape;
	Dims order = dims_other(input->rank, hlo_instr_ints(op->instr, HLO_ATTR_DIMENSIONS), (HloInts){ 0 });
	Dims reduced = dims_other(input->rank, dims_ints(&order), (HloInts){ 0 });
	dims_extend(&order, dims_ints(&reduced));
	int64_t length = dims_product(input, dims_ints(&reduced));
	g_autoptr(GPtrArray) rows = hlo_value_list_new();
	for (size_t i = 0; i < count; i++)
		g_ptr_array_add(rows, value_transposed(op->operands[i], dims_ints(&order)));

	g_autoptr(ScalarFunction) reducer = scalar_function_new(op->machine, op->instr->called[0]);
	g_autoptr(HloValue) result = hlo_value_zeros(op->shape);
	bool sums = hlo_collective_reduction(op->instr) == HLO_ADD &&
	            hlo_type_is_float(reducer->computation->root->shape->type);
	for (int64_t row = 0; row < shape_result(op->shape, 0)->count; row++) {
		lanes_load_each(reducer->arguments, op->operands + count, count, 0);
		if (sums)
			add_row(reducer->arguments, rows->pdata[0], row * length, length);
		for (int64_t at = row * length; !sums && at < (row + 1) * length; at++)
			if (!scalar_function_fold(reducer, (HloValue **)rows->pdata, at, error))
				return NULL;
		scalar_function_store(reducer, result, row);
	}
	return g_steal_pointer(&result);
}

/* The slice at `position` of `dimension`, as a view without that dimension. */
static Strided
slice_view(const HloValue *array, size_t dimension, int64_t position)
{
	Strided view = strided_of(array);
	view.offset = position * view.strides[dimension];
	for (size_t d = dimension; d + 1 < array->shape->rank; d++)
		view.strides[d] = view.strides[d + 1];
	return view;
}

HloValue *
kernel_scan(const KernelCall *op, GError **error)
{
	const HloComputation *callee = op->instr->called[0];
	size_t dimension = instr_dimension(op->instr);
	size_t n_carries = (size_t)hlo_instr_int(op->instr, HLO_ATTR_NUM_CARRIES, 0);
	size_t n_inputs = op->instr->n_operands - n_carries;
	size_t n_outputs = (hlo_shape_is_tuple(op->shape) ? op->shape->n_elements : 1) - n_carries;
	/* The outputs so far, and then the carries. */
	g_autoptr(GPtrArray) list = hlo_value_list_of(op->operands + n_inputs, n_carries);
	for (size_t i = 0; i < n_outputs; i++)
		g_ptr_array_insert(list, (gint)i, hlo_value_new(shape_result(op->shape, i)));
	HloValue **results = (HloValue **)list->pdata;

	int64_t length = op->operands[0]->shape->dims[dimension];
	for (int64_t done = 0; done < length; done++) {
		int64_t position = hlo_instr_flag(op->instr, HLO_ATTR_IS_REVERSE) ? length - 1 - done : done;
		g_autoptr(GPtrArray) arguments = hlo_value_list_new();
		for (size_t i = 0; i < n_inputs; i++) {
			Strided from = slice_view(op->operands[i], dimension, position);
			g_ptr_array_add(arguments,
			                strided_gather(&from, hlo_shape_dims(callee->parameters[i]->shape)));
		}
		for (size_t i = n_outputs; i < list->len; i++)
			g_ptr_array_add(arguments, g_steal_pointer(&results[i]));
		g_autoptr(HloValue) step =
		    machine_call(op->machine, callee, (HloValue **)arguments->pdata, error);
		if (!step)
			return NULL;
		for (size_t i = 0; i < n_outputs; i++) {
			g_autoptr(HloValue) slice =
			    value_converted(value_result(step, i), results[i]->shape->type);
			Strided to = slice_view(results[i], dimension, position), from = strided_of(slice);
			strided_copy(&to, &from, hlo_shape_dims(slice->shape));
		}
		for (size_t i = n_outputs; i < list->len; i++)
			results[i] = hlo_value_ref(value_result(step, i));
	}
	return value_packed(op->shape, results);
}

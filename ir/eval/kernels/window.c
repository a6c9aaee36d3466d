/* Kernels that slide a window over their input. */
#include "ir/eval/kernels/kernel.h"

/* Goes through the places of the window, and at each finds the input elements that it covers. */
typedef struct {
	HloWindow window;
	Dims input_sizes, places;
	int64_t place[HLO_MAX_RANK];
	GArray *taps; /* of WindowTap; padding and the holes of a dilation have none */
} WindowIterator;

/* An input element, and the element of the window that lies over it. */
typedef struct {
	int64_t input, window; /* row-major positions */
} WindowTap;

static void
window_iterator_clear(WindowIterator *iterator)
{
	g_array_unref(iterator->taps);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WindowIterator, window_iterator_clear)

static WindowIterator
window_iterator_new(const HloInstr *instr, HloInts input_sizes, HloInts places)
{
	const HloAttr *attr = hlo_instr_attr(instr, HLO_ATTR_WINDOW);
	WindowIterator iterator = { .window = attr ? attr->window : (HloWindow){ 0 },
		                    .taps = g_array_new(false, false, sizeof(WindowTap)) };
	dims_extend(&iterator.input_sizes, input_sizes);
	dims_extend(&iterator.places, places);
	return iterator;
}

static void
find_taps(WindowIterator *iterator, size_t d, WindowTap tap)
{
	if (d == iterator->window.rank) {
		g_array_append_val(iterator->taps, tap);
		return;
	}
	const HloWindowDim *w = &iterator->window.dims[d];
	int64_t size = iterator->input_sizes.at[d];
	for (int64_t k = 0; k < w->size; k++) {
		int64_t dilated = iterator->place[d] * w->stride + k * w->rhs_dilate - w->pad_low;
		if (dilated < 0 || dilated % w->lhs_dilate != 0 || dilated / w->lhs_dilate >= size)
			continue;
		int64_t in_window = w->rhs_reversal ? w->size - 1 - k : k;
		find_taps(iterator, d + 1,
		          (WindowTap){ tap.input * size + dilated / w->lhs_dilate,
		                       tap.window * w->size + in_window });
	}
}

/* The taps of the present place. It then moves on to the next. */
static const WindowTap *
window_iterator_next(WindowIterator *iterator, size_t *count)
{
	g_array_set_size(iterator->taps, 0);
	find_taps(iterator, 0, (WindowTap){ 0, 0 });
	index_next(iterator->place, dims_ints(&iterator->places));
	*count = iterator->taps->len;
	return (const WindowTap *)iterator->taps->data;
}

HloValue *
kernel_reduce_window(const KernelCall *op, GError **error)
{
	size_t count = op->instr->n_operands / 2, n_taps;
	const HloShape *shape = shape_result(op->shape, 0);
	g_auto(WindowIterator) iterator =
	    window_iterator_new(op->instr, hlo_shape_dims(op->operands[0]->shape), hlo_shape_dims(shape));
	g_autoptr(ScalarFunction) reducer = scalar_function_new(op->machine, op->instr->called[0]);
	g_autoptr(HloValue) result = hlo_value_zeros(op->shape);
	for (int64_t place = 0; place < shape->count; place++) {
		if (hlo_interrupted(error))
			return NULL;
		for (size_t i = 0; i < count; i++)
			lanes_load(&reducer->arguments[i], op->operands[count + i], 0, 1);
		const WindowTap *taps = window_iterator_next(&iterator, &n_taps);
		for (size_t t = 0; t < n_taps; t++) {
			for (size_t i = 0; i < count; i++)
				lanes_load(&reducer->arguments[count + i], op->operands[i], taps[t].input, 1);
			if (!scalar_function_fold(reducer, error))
				return NULL;
		}
		for (size_t i = 0; i < count; i++)
			lanes_store(&reducer->arguments[i], value_result(result, i), place, 1);
	}
	return g_steal_pointer(&result);
}

static bool
call_on_elements(ScalarFunction *function, const HloValue *a, int64_t in_a, const HloValue *b, int64_t in_b,
                 GError **error)
{
	lanes_load(&function->arguments[0], a, in_a, 1);
	lanes_load(&function->arguments[1], b, in_b, 1);
	return scalar_function_call(function, error);
}

HloValue *
kernel_select_and_scatter(const KernelCall *op, GError **error)
{
	const HloValue *input = op->operands[0], *source = op->operands[1];
	g_auto(WindowIterator) iterator =
	    window_iterator_new(op->instr, hlo_shape_dims(input->shape), hlo_shape_dims(source->shape));
	g_autoptr(ScalarFunction) keeps =
	    scalar_function_new(op->machine, op->instr->called[HLO_SELECT_FUNCTION]);
	g_autoptr(ScalarFunction) scatter =
	    scalar_function_new(op->machine, op->instr->called[HLO_SCATTER_FUNCTION]);
	g_autoptr(HloValue) initial = value_converted(op->operands[2], op->shape->type);
	g_autoptr(HloValue) result =
	    strided_gather(&(Strided){ .array = initial }, hlo_shape_dims(op->shape));
	for (int64_t place = 0; place < source->shape->count; place++) {
		size_t n_taps;
		const WindowTap *taps = window_iterator_next(&iterator, &n_taps);
		if (n_taps == 0)
			continue;
		int64_t selected = taps[0].input;
		for (size_t t = 1; t < n_taps; t++) {
			if (!call_on_elements(keeps, input, selected, input, taps[t].input, error))
				return NULL;
			if (!keeps->results[0].integer)
				selected = taps[t].input;
		}
		if (!call_on_elements(scatter, source, place, result, selected, error))
			return NULL;
		lanes_store(scatter->results, result, selected, 1);
	}
	return g_steal_pointer(&result);
}

/* Batch, space, feature; for the kernel, output feature, space, input feature. */
static Dims
features_last(const HloDimRoles *roles)
{
	Dims order = { { roles->batch }, 1 };
	dims_extend(&order, roles->spatial);
	order.at[order.n++] = roles->feature;
	return order;
}

typedef struct {
	Lane *lanes;
	Dims sizes; /* in the order of features_last */
	int64_t batch, space, features;
} ConvolutionArray;

static ConvolutionArray
convolution_sizes(const HloShape *shape, const HloDimRoles *roles)
{
	ConvolutionArray array = { NULL, features_last(roles), shape->dims[roles->batch],
		                   dims_product(shape, roles->spatial), shape->dims[roles->feature] };
	for (size_t k = 0; k < array.sizes.n; k++)
		array.sizes.at[k] = shape->dims[array.sizes.at[k]];
	return array;
}

static ConvolutionArray
convolution_operand(HloValue *value, const HloDimRoles *roles, HloType type)
{
	ConvolutionArray array = convolution_sizes(value->shape, roles);
	Dims order = features_last(roles);
	g_autoptr(HloValue) moved = value_transposed(value, dims_ints(&order));
	array.lanes = lanes_of(moved, type);
	return array;
}

static HloInts
spatial_sizes(const ConvolutionArray *array)
{
	return (HloInts){ array->sizes.at + 1, array->sizes.n - 2 };
}

typedef struct {
	ConvolutionArray input, kernel, output;
	int64_t outputs_a_batch_group, outputs_a_feature_group;
	HloValue *result;
} Convolution;

static void
convolve_place(const Convolution *c, int64_t place, const WindowTap *taps, size_t n_taps)
{
	for (int64_t batch = 0; batch < c->output.batch; batch++) {
		for (int64_t feature = 0; feature < c->output.features; feature++) {
			int64_t input_batch = feature / c->outputs_a_batch_group * c->output.batch + batch;
			const Lane *input = c->input.lanes +
			                    input_batch * c->input.space * c->input.features +
			                    feature / c->outputs_a_feature_group * c->kernel.features;
			const Lane *kernel = c->kernel.lanes + feature * c->kernel.space * c->kernel.features;
			Lane sum = { .pair = 0 };
			for (size_t t = 0; t < n_taps; t++)
				lanes_dot(&sum, input + taps[t].input * c->input.features,
				          kernel + taps[t].window * c->kernel.features, c->kernel.features,
				          c->result->shape->type);
			lanes_store(&sum, c->result,
			            (batch * c->output.space + place) * c->output.features + feature, 1);
		}
	}
}

HloValue *
kernel_convolution(const KernelCall *op, GError **error)
{
	const HloDimLabels *labels = hlo_instr_attr(op->instr, HLO_ATTR_DIM_LABELS)->labels;
	if (op->instr->n_operands > 2 || labels->input.spatial.n + 2 != op->shape->rank)
		return kernel_decline(op->instr, error, "it is sparse, or has dimensions without a role");
	Convolution c = {
		.input = convolution_operand(op->operands[0], &labels->input, op->shape->type),
		.kernel = convolution_operand(op->operands[1], &labels->kernel, op->shape->type),
		.output = convolution_sizes(op->shape, &labels->output),
	};
	c.outputs_a_batch_group = c.output.features / hlo_instr_int(op->instr, HLO_ATTR_BATCH_GROUP_COUNT, 1);
	c.outputs_a_feature_group =
	    c.output.features / hlo_instr_int(op->instr, HLO_ATTR_FEATURE_GROUP_COUNT, 1);
	g_autoptr(HloValue) result =
	    hlo_value_new(hlo_shape_array(op->shape->type, dims_ints(&c.output.sizes)));
	c.result = result;

	g_auto(WindowIterator) iterator =
	    window_iterator_new(op->instr, spatial_sizes(&c.input), spatial_sizes(&c.output));
	int64_t place = 0;
	for (; place < c.output.space && !hlo_interrupted(error); place++) {
		size_t n_taps;
		const WindowTap *taps = window_iterator_next(&iterator, &n_taps);
		convolve_place(&c, place, taps, n_taps);
	}
	g_free(c.input.lanes);
	g_free(c.kernel.lanes);
	Dims order = features_last(&labels->output);
	return place == c.output.space ? value_untransposed(result, dims_ints(&order)) : NULL;
}

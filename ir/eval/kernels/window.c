/* Kernels that slide a window over their input. */
#include "ir/eval/kernels/kernel.h"

/* Goes through the places of the window, and at each finds the input elements that it covers. */
typedef struct {
	HloWindow window;
	HloInts input_sizes, places;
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
	return (WindowIterator){ attr ? attr->window : (HloWindow){ 0 }, input_sizes, places,
		                 .taps = g_array_new(false, false, sizeof(WindowTap)) };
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
	index_next(iterator->place, iterator->places);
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
		lanes_load_each(reducer->arguments, op->operands + count, count, 0);
		const WindowTap *taps = window_iterator_next(&iterator, &n_taps);
		for (size_t t = 0; t < n_taps; t++)
			if (!scalar_function_fold(reducer, op->operands, taps[t].input, error))
				return NULL;
		scalar_function_store(reducer, result, place);
	}
	return g_steal_pointer(&result);
}

HloValue *
kernel_select_and_scatter(const KernelCall *op, GError **error)
{
	HloValue *input = op->operands[0], *source = op->operands[1];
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
			lanes_load(keeps->arguments, input, selected, 1);
			if (!scalar_function_fold(keeps, &input, taps[t].input, error))
				return NULL;
			if (!keeps->results[0].integer)
				selected = taps[t].input;
		}
		lanes_load(scatter->arguments, source, place, 1);
		if (!scalar_function_fold(scatter, &result, selected, error))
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

/* An array in the order of features_last. */
typedef struct {
	const HloShape *shape;
	HloInts spatial;
	int64_t batch, space, features;
	const Lane *lanes;
} ConvolutionArray;

static ConvolutionArray
convolution_array(const HloShape *shape, const HloDimRoles *roles, const Lane *lanes)
{
	Dims order = features_last(roles);
	const HloShape *moved = shape_transposed(shape, dims_ints(&order));
	return (ConvolutionArray){ moved,
		                   { moved->dims + 1, roles->spatial.n },
		                   shape->dims[roles->batch],
		                   dims_product(shape, roles->spatial),
		                   shape->dims[roles->feature],
		                   lanes };
}

static Lane *
lanes_features_last(HloValue *array, const HloDimRoles *roles, HloType type)
{
	Dims order = features_last(roles);
	g_autoptr(HloValue) moved = value_transposed(array, dims_ints(&order));
	return lanes_of(moved, type);
}

static HloValue *
convolve(const HloInstr *instr, ConvolutionArray input, ConvolutionArray kernel, ConvolutionArray output,
         GError **error)
{
	int64_t batch_group = output.features / hlo_instr_int(instr, HLO_ATTR_BATCH_GROUP_COUNT, 1);
	int64_t feature_group = output.features / hlo_instr_int(instr, HLO_ATTR_FEATURE_GROUP_COUNT, 1);
	g_autoptr(HloValue) result = hlo_value_new(output.shape);
	g_auto(WindowIterator) iterator = window_iterator_new(instr, input.spatial, output.spatial);
	for (int64_t place = 0; place < output.space; place++) {
		if (hlo_interrupted(error))
			return NULL;
		size_t n_taps;
		const WindowTap *taps = window_iterator_next(&iterator, &n_taps);
		for (int64_t batch = 0; batch < output.batch; batch++) {
			for (int64_t feature = 0; feature < output.features; feature++) {
				int64_t input_batch = feature / batch_group * output.batch + batch;
				const Lane *a = input.lanes + input_batch * input.space * input.features +
				                feature / feature_group * kernel.features;
				const Lane *b = kernel.lanes + feature * kernel.space * kernel.features;
				Lane sum = { .pair = 0 };
				for (size_t t = 0; t < n_taps; t++)
					lanes_dot(&sum, a + taps[t].input * input.features,
					          b + taps[t].window * kernel.features, kernel.features,
					          output.shape->type);
				lanes_store(&sum, result,
				            (batch * output.space + place) * output.features + feature, 1);
			}
		}
	}
	return g_steal_pointer(&result);
}

HloValue *
kernel_convolution(const KernelCall *op, GError **error)
{
	const HloDimLabels *labels = hlo_instr_attr(op->instr, HLO_ATTR_DIM_LABELS)->labels;
	if (op->instr->n_operands > 2 || labels->input.spatial.n + 2 != op->shape->rank)
		return kernel_decline(op->instr, error, "it is sparse, or has dimensions without a role");
	g_autofree Lane *input = lanes_features_last(op->operands[0], &labels->input, op->shape->type);
	g_autofree Lane *kernel = lanes_features_last(op->operands[1], &labels->kernel, op->shape->type);
	g_autoptr(HloValue) result =
	    convolve(op->instr, convolution_array(op->operands[0]->shape, &labels->input, input),
	             convolution_array(op->operands[1]->shape, &labels->kernel, kernel),
	             convolution_array(op->shape, &labels->output, NULL), error);
	Dims order = features_last(&labels->output);
	return result ? value_untransposed(result, dims_ints(&order)) : NULL;
}

/* Each triple of an input, a filter and an output element adds the product of the two that are given to the
 * third. */
static void
add_triples(ConvolutionArray parts[3], const int64_t starts[3], int64_t groups, size_t made)
{
	const ConvolutionArray *kernel = &parts[1], *output = &parts[2];
	for (int64_t feature = 0; feature < output->features; feature++) {
		for (int64_t k = 0; k < kernel->features; k++) {
			Lane *triple[] = { (Lane *)parts[0].lanes + starts[0] +
				               feature / (output->features / groups) * kernel->features + k,
				           (Lane *)kernel->lanes +
				               feature * kernel->space * kernel->features + starts[1] + k,
				           (Lane *)output->lanes + starts[2] + feature };
			triple[made]->real += triple[(made + 1) % 3]->real * triple[(made + 2) % 3]->real;
		}
	}
}

HloValue *
value_convolution_part(const KernelCall *op, const HloConvolutionCall *call, GError **error)
{
	const HloDimRoles *roles[] = { &call->labels->input, &call->labels->kernel, &call->labels->output };
	g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
	ConvolutionArray parts[3];
	size_t made = 0;
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
		const HloShape *shape = hlo_shape_with_type(call->shapes[i]->plain, HLO_F64_TYPE);
		if (roles[i]->spatial.n + 2 != shape->rank)
			return kernel_decline(op->instr, error, "it has dimensions without a role");
		made = call->operands[i] == HLO_IS_RESULT ? i : made;
		g_ptr_array_add(owned, call->operands[i] == HLO_IS_RESULT
		                           ? g_new0(Lane, (size_t)shape->count + 1)
		                           : lanes_features_last(op->operands[call->operands[i]], roles[i],
		                                                 HLO_F64_TYPE));
		parts[i] = convolution_array(shape, roles[i], owned->pdata[i]);
	}
	int64_t groups = hlo_instr_int(op->instr, HLO_ATTR_FEATURE_GROUP_COUNT, 1);
	if (groups < 1 || parts[0].features / groups != parts[1].features || parts[2].features % groups ||
	    parts[1].batch != parts[2].features || parts[0].batch != parts[2].batch ||
	    hlo_instr_int(op->instr, HLO_ATTR_BATCH_GROUP_COUNT, 1) != 1)
		return kernel_decline(op->instr, error, "its batches and features do not fit together");
	g_auto(WindowIterator) iterator = window_iterator_new(op->instr, parts[0].spatial, parts[2].spatial);
	for (int64_t place = 0; place < parts[2].space; place++) {
		if (hlo_interrupted(error))
			return NULL;
		size_t n_taps;
		const WindowTap *taps = window_iterator_next(&iterator, &n_taps);
		for (int64_t batch = 0; batch < parts[2].batch; batch++)
			for (size_t t = 0; t < n_taps; t++)
				add_triples(
				    parts,
				    (int64_t[]){ (batch * parts[0].space + taps[t].input) * parts[0].features,
				                 taps[t].window * parts[1].features,
				                 (batch * parts[2].space + place) * parts[2].features },
				    groups, made);
	}
	g_autoptr(HloValue) result = hlo_value_new(parts[made].shape);
	lanes_store(parts[made].lanes, result, 0, result->shape->count);
	Dims order = features_last(roles[made]);
	return value_untransposed(result, dims_ints(&order));
}

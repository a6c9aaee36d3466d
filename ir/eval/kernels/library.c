/* Calls to cuBLAS, cuDNN and cub, by what they compute. All arithmetic is in doubles, and rounded once. */
#include <math.h>

#include "ir/eval/kernels/kernel.h"
#include "ir/library/calls.h"

typedef enum { NO_ACTIVATION, RELU, RELU6, ELU, LEAKY_RELU, GELU, SILU, OTHER_ACTIVATION } Activation;

static double
activated(double x, Activation activation, double slope)
{
	switch (activation) {
	case RELU: return x < 0 ? 0 : x;
	case RELU6: return CLAMP(x, 0, 6);
	case ELU: return x < 0 ? expm1(x) : x;
	case LEAKY_RELU: return x < 0 ? slope * x : x;
	case GELU: return x / 2 * (1 + tanh(sqrt(2 / G_PI) * (x + 0.044715 * x * x * x)));
	case SILU: return x / (1 + exp(-x));
	default: return x;
	}
}

static HloValue *
as_doubles(HloValue *array)
{
	return value_converted(array, HLO_F64_TYPE);
}

/* Adds `factor` times an array of the same shape, or with `along` one that runs along that dimension alone.
 */
static bool
add_scaled(HloValue *sums, HloValue *terms, double factor, int64_t along)
{
	const HloShape *shape = sums->shape;
	int64_t count = along < 0 ? shape->count : shape->dims[along],
	        stride = along < 0 ? 1 : strided_of(sums).strides[along];
	if (!hlo_shape_is_array(terms->shape) || terms->shape->count != count)
		return false;
	g_autoptr(HloValue) wide = as_doubles(terms);
	for (int64_t i = 0; i < shape->count; i++)
		((double *)sums->data)[i] += factor * ((const double *)wide->data)[i / stride % count];
	return true;
}

static void
scale_and_activate(HloValue *sums, double factor, Activation activation, double slope)
{
	for (int64_t i = 0; i < sums->shape->count; i++)
		((double *)sums->data)[i] = activated(factor * ((double *)sums->data)[i], activation, slope);
}

/* The results come first, and what follows them is scratch. */
static HloValue *
with_scratch(const KernelCall *op, HloValue *const *results, size_t count, GError **error)
{
	if (op->shape->n_leaves != count + (hlo_call_scratch(op->instr) != NULL) ||
	    (hlo_shape_is_tuple(op->shape) && op->shape->n_elements != op->shape->n_leaves))
		return kernel_decline(op->instr, error, "it has other results than hlosh knows of");
	g_autoptr(GPtrArray) all = hlo_value_list_of(results, count);
	for (size_t i = 0; i < count; i++)
		if (shape_result(op->shape, i)->dims != results[i]->shape->dims)
			return kernel_decline(op->instr, error,
			                      "its results have other shapes than hlosh expects");
	/* Nothing reads it, and it can take many MiB, so it is left empty. */
	if (count < op->shape->n_leaves)
		g_ptr_array_add(all, hlo_value_zeros(hlo_shape_array(op->shape->elements[count]->type,
		                                                     (HloInts){ &(int64_t){ 0 }, 1 })));
	return hlo_shape_is_tuple(op->shape) ? value_packed(op->shape, (HloValue **)all->pdata)
	                                     : hlo_value_ref(results[0]);
}

static bool
has_only_real_operands(const KernelCall *op)
{
	for (size_t i = 0; i < op->instr->n_operands; i++)
		if (!hlo_shape_is_array(op->operands[i]->shape) ||
		    hlo_type_is_complex(op->operands[i]->shape->type) ||
		    op->operands[i]->shape->dims != op->instr->operands[i]->shape->dims)
			return false;
	return true;
}

static double
config_number(const json_t *config, const char *name, double absent)
{
	return hlo_config_number(hlo_config_find(config, name), absent);
}

static HloValue *
run_matmul(const KernelCall *op, const json_t *config, GError **error)
{
	HloMatmulCall call;
	const char *target = hlo_instr_attr(op->instr, HLO_ATTR_CUSTOM_CALL_TARGET)->string,
	           *epilogue = hlo_config_text(config, "epilogue");
	double beta = config_number(config, "beta", 0);
	bool is_plain = g_str_equal(target, "__cublas$gemm") || g_str_equal(target, "__cublas$lt$matmul"),
	     has_bias = strstr(epilogue, "BIAS");
	if (!is_plain || !hlo_matmul_call(op->instr, config, &call) ||
	    op->instr->n_operands != 2U + (beta != 0) + has_bias)
		return kernel_decline(op->instr, error, "hlosh does not know this form of matrix product");
	const HloShape *result = shape_result(op->instr->shape, 0);
	g_autoptr(HloValue) sums = value_product(op->operands[0], op->operands[1], &call,
	                                         hlo_shape_with_type(result->plain, HLO_F64_TYPE), error);
	if (!sums)
		return NULL;
	scale_and_activate(sums, config_number(config, "alpha_real", 0), NO_ACTIVATION, 0);
	if ((beta != 0 && !add_scaled(sums, op->operands[2], beta, -1)) ||
	    (has_bias && (!result->rank || !add_scaled(sums, op->operands[op->instr->n_operands - 1], 1,
	                                               result->layout->order[0]))))
		return kernel_decline(op->instr, error, "what it adds does not fit its result");
	g_autoptr(HloValue) before = hlo_value_clone(sums);
	scale_and_activate(sums, 1,
	                   strstr(epilogue, "RELU")   ? RELU
	                   : strstr(epilogue, "GELU") ? GELU
	                   : strstr(epilogue, "SILU") ? SILU
	                                              : NO_ACTIVATION,
	                   0);
	return with_scratch(op, (HloValue *[]){ sums, before }, strstr(epilogue, "AUX") ? 2 : 1, error);
}

static Activation
convolution_activation(const json_t *config)
{
	static const struct {
		const char *name;
		double number;
	} modes[] = { [NO_ACTIVATION] = { "kNone", 0 },
		      [RELU] = { "kRelu", 2 },
		      [RELU6] = { "kRelu6", 3 },
		      [ELU] = { "kElu", 7 },
		      [LEAKY_RELU] = { "kLeakyRelu", 8 } };
	const char *name = hlo_config_text(config, "activation_mode");
	for (Activation i = 0; i < G_N_ELEMENTS(modes); i++)
		if (*name == 'k' ? g_str_equal(name, modes[i].name)
		                 : config_number(config, "activation_mode", 0) == modes[i].number)
			return i;
	return OTHER_ACTIVATION;
}

static HloValue *
run_convolution(const KernelCall *op, const json_t *config, GError **error)
{
	enum { BIAS = 2, SIDE_INPUT = 3 };
	HloConvolutionCall call;
	const char *target = hlo_instr_attr(op->instr, HLO_ATTR_CUSTOM_CALL_TARGET)->string;
	Activation activation = convolution_activation(config);
	size_t n_operands = op->instr->n_operands;
	if (!g_str_has_prefix(target, "__cudnn") || g_str_has_suffix(target, "Graph") ||
	    !hlo_convolution_call(op->instr, &call) || activation == OTHER_ACTIVATION ||
	    hlo_config_find(config, "reordered_int8_nchw_vect") ||
	    n_operands > (strstr(target, "Bias") ? SIDE_INPUT + 1 : BIAS))
		return kernel_decline(op->instr, error, "hlosh does not know this form of convolution");
	g_autoptr(HloValue) sums = value_convolution_part(op, &call, error);
	if (!sums)
		return NULL;
	scale_and_activate(sums, config_number(config, "conv_result_scale", config ? 0 : 1), NO_ACTIVATION,
	                   0);
	if ((n_operands > BIAS && !add_scaled(sums, op->operands[BIAS], 1, call.labels->output.feature)) ||
	    (n_operands > SIDE_INPUT &&
	     !add_scaled(sums, op->operands[SIDE_INPUT], config_number(config, "side_input_scale", 0), -1)))
		return kernel_decline(op->instr, error, "what it adds does not fit its result");
	scale_and_activate(sums, 1, activation, config_number(config, "leakyrelu_alpha", 0));
	return with_scratch(op, &sums, 1, error);
}

typedef struct {
	const Lane *keys;
	HloType type;
	int sign;
} SortOrder;

/* A radix sort puts NaNs at the ends by their signs, and keeps equal keys in their order. */
static int
compare_keys(const void *left, const void *right, void *data)
{
	const SortOrder *order = data;
	Lane a = order->keys[*(const int64_t *)left], b = order->keys[*(const int64_t *)right];
	if (order->type == HLO_U64_TYPE)
		return order->sign * (((uint64_t)a.integer > (uint64_t)b.integer) -
		                      ((uint64_t)a.integer < (uint64_t)b.integer));
	if (!hlo_type_is_float(order->type))
		return order->sign * ((a.integer > b.integer) - (a.integer < b.integer));
	int ends = (isnan(a.real) ? (signbit(a.real) ? -1 : 1) : 0) -
	           (isnan(b.real) ? (signbit(b.real) ? -1 : 1) : 0);
	return order->sign * (ends ? ends : (a.real > b.real) - (a.real < b.real));
}

static HloValue *
run_sort(const KernelCall *op, const json_t *config, GError **error)
{
	const HloAttr *raw = hlo_instr_attr(op->instr, HLO_ATTR_BACKEND_CONFIG);
	size_t count = op->instr->n_operands;
	const HloShape *shape = count ? op->operands[0]->shape : NULL;
	if (!shape || !shape->rank || !shape->count || op->operands[count - 1]->shape->dims != shape->dims ||
	    count > 2)
		return kernel_decline(op->instr, error, "hlosh does not know this form of sort");
	bool descends = json_is_true(hlo_config_find(config, "descending")) ||
	                (raw && g_strstr_len(raw->text.at, (gssize)raw->text.n, "descending = true"));
	g_autofree Lane *keys = lanes_of(op->operands[0], shape->type);
	g_autofree int64_t *sources = g_new(int64_t, (size_t)shape->count);
	int64_t length = shape->dims[shape->rank - 1];
	for (int64_t i = 0; i < shape->count; i++)
		sources[i] = i;
	for (int64_t first = 0; first < shape->count; first += length)
		g_qsort_with_data(sources + first, (int)MIN(length, G_MAXINT), sizeof *sources, compare_keys,
		                  &(SortOrder){ keys, shape->type, descends ? -1 : 1 });
	g_autoptr(GPtrArray) results = hlo_value_list_new();
	for (size_t k = 0; k < count; k++) {
		g_ptr_array_add(results, hlo_value_new(op->operands[k]->shape));
		for (int64_t i = 0; i < shape->count; i++)
			hlo_value_copy_element(results->pdata[k], i, op->operands[k], sources[i]);
	}
	return with_scratch(op, (HloValue **)results->pdata, count, error);
}

HloValue *
kernel_library_call(const KernelCall *op, GError **error)
{
	const HloLibraryCall *call = hlo_library_call(op->instr);
	json_auto_t *config = hlo_backend_config(op->instr);
	if (g_str_has_prefix(call->target, "lapack_"))
		return kernel_lapack(op, error);
	if (call->kind == HLO_CALL_TOPK)
		return kernel_topk(op, error);
	if (hlo_instr_is_custom_call(op->instr, "AllocateBuffer"))
		return hlo_value_zeros(op->shape);
	if (has_only_real_operands(op) && call->kind == HLO_CALL_MATMUL)
		return run_matmul(op, config, error);
	if (has_only_real_operands(op) && call->kind == HLO_CALL_CONVOLUTION)
		return run_convolution(op, config, error);
	if (has_only_real_operands(op) && call->kind == HLO_CALL_SORT)
		return run_sort(op, config, error);
	return kernel_decline(op->instr, error, "it is %s, which hlosh cannot run%s", call->words,
	                      call->kind <= HLO_CALL_CONVOLUTION ? " on such operands" : "");
}

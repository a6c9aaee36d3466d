#include <math.h>

#include "ir/graph/query.h"
#include "ir/library/calls.h"
#include "ir/verify/infer.h"
#include "passes/analysis/cost/rules.h"
#include "passes/analysis/storage.h"

enum {
	FLOPS_PER_MULTIPLY_ADD = 2,
	FLOPS_PER_BUTTERFLY = 8,
	LARGEST_EXTENT = 1 << 30, /* of a convolution's sizes, so that their products fit */
	MOST_ROWS_COUNTED = 1 << 16,
};

/* Of all its arrays. */
static double
element_count(const HloShape *shape)
{
	double count = (double)MAX(shape->count, 0);
	for (size_t i = 0; i < shape->n_elements; i++)
		count += element_count(shape->elements[i]);
	return count;
}

static double
operand_elements(const HloInstr *instr, size_t operand)
{
	return element_count(instr->operands[operand]->shape);
}

/* Of one result, where there are several of one size. */
static double
result_elements(const HloInstr *instr)
{
	return instr->shape->n_leaves ? element_count(hlo_shape_leaf(instr->shape, 0)) : 0;
}

/* Each element of the left side meets every column of the right. */
static double
dot_flops(const HloInstr *dot)
{
	static const HloAttrKey not_columns[] = { HLO_ATTR_RHS_BATCH_DIMS, HLO_ATTR_RHS_CONTRACTING_DIMS,
		                                  HLO_ATTR_RHS_GROUP_DIMS };
	const HloShape *rhs = dot->operands[1]->shape;
	double products = operand_elements(dot, 0);
	for (size_t d = 0; d < rhs->rank; d++) {
		bool is_column = true;
		for (size_t i = 0; i < G_N_ELEMENTS(not_columns); i++)
			is_column &= hlo_ints_find(hlo_instr_ints(dot, not_columns[i]), (int64_t)d) < 0;
		if (is_column)
			products *= (double)MAX(rhs->dims[d], 0);
	}
	return FLOPS_PER_MULTIPLY_ADD * products;
}

/* The numbers 0, step, 2 * step, ...: where a window starts, or where its taps lie within it. */
typedef struct {
	int64_t count, step;
} Progression;

static int64_t
floor_divide(int64_t a, int64_t b)
{
	return a / b - (a % b < 0);
}

/* The greatest common divisor, and an `inverse` for which a * inverse leaves that remainder modulo b. */
static int64_t
common_divisor(int64_t a, int64_t b, int64_t *inverse)
{
	int64_t factor = 1, next_factor = 0;
	while (b) {
		int64_t quotient = a / b, remainder = a % b, later_factor = factor - quotient * next_factor;
		a = b;
		b = remainder;
		factor = next_factor;
		next_factor = later_factor;
	}
	*inverse = factor;
	return a;
}

/* How many of `offset + n` for n in `along` are multiples of `spacing` from 0 to `last`. */
static int64_t
count_hits(Progression along, int64_t offset, int64_t spacing, int64_t last)
{
	int64_t low = MAX(0, -floor_divide(offset, along.step));
	int64_t high = MIN(along.count - 1, floor_divide(last - offset, along.step));
	int64_t inverse = 0, divisor = common_divisor(along.step, spacing, &inverse);
	if (low > high || offset % divisor != 0)
		return 0;
	int64_t period = spacing / divisor, phase = (-offset / divisor % period) * inverse % period;
	return floor_divide(high - phase, period) - floor_divide(low - 1 - phase, period);
}

/* Along one dimension, the pairs of output and tap that land on an input element, and so neither on padding
 * nor on a hole of the dilation. -1 if there are too many to count. */
static int64_t
count_taps(const HloWindowDim *window, int64_t n_inputs, int64_t n_outputs)
{
	const int64_t extents[] = { n_inputs,           n_outputs,          window->size,   window->stride,
		                    window->lhs_dilate, window->rhs_dilate, window->pad_low };
	for (size_t i = 0; i < G_N_ELEMENTS(extents); i++)
		if (extents[i] > LARGEST_EXTENT || extents[i] < -LARGEST_EXTENT)
			return -1;
	Progression outputs = { n_outputs, window->stride }, taps = { window->size, window->rhs_dilate };
	Progression rows = outputs.count < taps.count ? outputs : taps;
	Progression columns = outputs.count < taps.count ? taps : outputs;
	if (rows.count > MOST_ROWS_COUNTED)
		return -1;
	int64_t hits = 0;
	for (int64_t row = 0; row < rows.count; row++)
		hits += count_hits(columns, row * rows.step - window->pad_low, window->lhs_dilate,
		                   (n_inputs - 1) * window->lhs_dilate);
	return hits;
}

static HloWindow
window_of(const HloInstr *instr)
{
	const HloAttr *attr = hlo_instr_attr(instr, HLO_ATTR_WINDOW);
	return attr ? attr->window : (HloWindow){ 0 };
}

static double
window_size(const HloInstr *instr)
{
	HloWindow window = window_of(instr);
	double size = 1;
	for (size_t d = 0; d < window.rank; d++)
		size *= (double)window.dims[d].size;
	return size;
}

static Arithmetic
convolution_arithmetic(const HloInstr *instr, const HloShape *input, const HloShape *kernel,
                       const HloShape *result)
{
	const HloDimLabels *labels = hlo_instr_attr(instr, HLO_ATTR_DIM_LABELS)->labels;
	double products = (double)result->dims[labels->output.batch] *
	                  (double)result->dims[labels->output.feature] *
	                  (double)kernel->dims[labels->kernel.feature];
	HloWindow window = window_of(instr);
	for (size_t d = 0; d < window.rank; d++) {
		int64_t taps = count_taps(&window.dims[d], input->dims[labels->input.spatial.at[d]],
		                          result->dims[labels->output.spatial.at[d]]);
		if (taps < 0)
			return (Arithmetic){ .gap = "a window too large to count" };
		products *= (double)taps;
	}
	return (Arithmetic){ .flops = FLOPS_PER_MULTIPLY_ADD * fmax(products, 0) };
}

static double
fft_flops(const HloInstr *instr)
{
	HloInts lengths = hlo_instr_ints(instr, HLO_ATTR_FFT_LENGTH);
	double flops = FLOPS_PER_BUTTERFLY * operand_elements(instr, 0);
	for (size_t i = 0; i < lengths.n; i++)
		flops *= floor(log2((double)MAX(lengths.at[i], 1)));
	return flops;
}

/* The side of the square matrices in the first operand. */
static double
matrix_order(const HloInstr *instr)
{
	const HloShape *matrix = instr->operands[0]->shape;
	return (double)MAX(matrix->dims[matrix->rank - 1], 0);
}

static double
cholesky_flops(const HloInstr *instr)
{
	return floor(matrix_order(instr) * operand_elements(instr, 0) / 3);
}

static double
solve_flops(const HloInstr *instr)
{
	return FLOPS_PER_MULTIPLY_ADD * matrix_order(instr) * operand_elements(instr, 1);
}

/* These formulas rely on attributes and shapes that fit together. */
static Arithmetic
checked_arithmetic(const HloInstr *instr)
{
	const HloShape *result = hlo_infer_shape(instr, NULL);
	if (!result)
		return (Arithmetic){ .gap = "an instruction that does not verify" };
	switch (instr->op) {
	case HLO_CONVOLUTION:
		return convolution_arithmetic(instr, instr->operands[0]->shape, instr->operands[1]->shape,
		                              result);
	case HLO_FFT: return (Arithmetic){ .flops = fft_flops(instr) };
	case HLO_CHOLESKY: return (Arithmetic){ .flops = cholesky_flops(instr) };
	case HLO_TRIANGULAR_SOLVE: return (Arithmetic){ .flops = solve_flops(instr) };
	case HLO_REDUCE_WINDOW:
		return (Arithmetic){ .applications = { (window_size(instr) - 1) * result_elements(instr) } };
	case HLO_SELECT_AND_SCATTER: {
		double sources = operand_elements(instr, 1);
		return (
		    Arithmetic){ .applications = { [HLO_SELECT_FUNCTION] = (window_size(instr) - 1) * sources,
			                           [HLO_SCATTER_FUNCTION] = sources } };
	}
	default: return (Arithmetic){ .flops = dot_flops(instr) };
	}
}

static double
sort_flops(const HloInstr *instr)
{
	double count = operand_elements(instr, 0);
	return count * ceil(log2(fmax(count, 1)));
}

static Arithmetic
matmul_arithmetic(const HloInstr *instr, const json_t *config)
{
	HloMatmulCall call;
	if (!hlo_matmul_call(instr, config, &call))
		return (Arithmetic){ .gap = "a matrix product whose config gives no dimensions that fit" };
	double flops = FLOPS_PER_MULTIPLY_ADD * result_elements(instr);
	for (size_t i = 0; i < call.sides[0].n_contracting; i++)
		flops *= (double)instr->operands[0]->shape->dims[call.sides[0].contracting[i]];
	return (Arithmetic){ .flops = flops };
}

/* Two products forward, and four backward. Masks are ignored. */
static Arithmetic
attention_arithmetic(const HloInstr *instr, const json_t *config)
{
	int64_t dims[HLO_MAX_RANK];
	size_t rank = hlo_config_ints(
	    hlo_config_find(hlo_config_find(config, "intermediate_tensor_shape"), "dimensions"), dims,
	    HLO_MAX_RANK);
	const HloShape *queries = instr->n_operands < 3 ? NULL : instr->operands[0]->shape,
	               *values = queries ? instr->operands[2]->shape : NULL;
	if (!rank || !queries || !queries->rank || !values->rank)
		return (Arithmetic){ .gap = "an attention whose config gives no sizes" };
	double scores =
	    strstr(hlo_instr_attr(instr, HLO_ATTR_CUSTOM_CALL_TARGET)->string, "Backward") ? 2 : 1;
	for (size_t d = 0; d < rank; d++)
		scores *= (double)MAX(dims[d], 0);
	return (Arithmetic){ .flops = FLOPS_PER_MULTIPLY_ADD * scores *
		                      ((double)queries->dims[queries->rank - 1] +
		                       (double)values->dims[values->rank - 1]) };
}

static Arithmetic
declared_arithmetic(const json_t *config)
{
	json_auto_t *declared = hlo_declared_cost(config);
	if (!declared)
		return (Arithmetic){ .gap = "a cost that is not declared" };
	return (Arithmetic){ .flops = fmax(hlo_config_number(hlo_config_find(declared, "flops"), 0), 0),
		             .transcendentals =
		                 fmax(hlo_config_number(hlo_config_find(declared, "transcendentals"), 0), 0),
		             .declared_bytes =
		                 fmax(hlo_config_number(hlo_config_find(declared, "bytes_accessed"), 0), 0),
		             .is_declared = true };
}

static Arithmetic
call_arithmetic(const HloInstr *instr)
{
	const HloLibraryCall *call = hlo_library_call(instr);
	if (!call || call->kind == HLO_CALL_FREE)
		return (Arithmetic){ .gap = call || storage_is_view(instr) ? NULL : "a custom call" };
	json_auto_t *config = hlo_backend_config(instr);
	HloConvolutionCall parts;
	bool has_matrix = instr->n_operands && instr->operands[0]->shape->rank;
	if (call->kind == HLO_CALL_MATMUL)
		return matmul_arithmetic(instr, config);
	if (hlo_convolution_call(instr, &parts))
		return convolution_arithmetic(instr, parts.shapes[0], parts.shapes[1], parts.shapes[2]);
	if (call->kind == HLO_CALL_ATTENTION)
		return attention_arithmetic(instr, config);
	if (call->kind == HLO_CALL_SORT && has_matrix)
		return (Arithmetic){ .flops = sort_flops(instr) };
	if (call->kind == HLO_CALL_CHOLESKY && has_matrix)
		return (Arithmetic){ .flops = cholesky_flops(instr) };
	if (call->kind == HLO_CALL_SOLVE && has_matrix && instr->n_operands > 1)
		return (Arithmetic){ .flops = solve_flops(instr) };
	return declared_arithmetic(config);
}

Arithmetic
arithmetic_of(const HloInstr *instr)
{
	if (IS_ONE_OF(instr->op, HLO_DOT, HLO_SCALED_DOT, HLO_RAGGED_DOT, HLO_CONVOLUTION, HLO_FFT,
	              HLO_CHOLESKY, HLO_TRIANGULAR_SOLVE, HLO_REDUCE_WINDOW, HLO_SELECT_AND_SCATTER))
		return checked_arithmetic(instr);
	if (IS_ONE_OF(instr->op, HLO_TOPK, HLO_SCAN, HLO_BATCH_NORM_TRAINING, HLO_BATCH_NORM_INFERENCE,
	              HLO_BATCH_NORM_GRAD))
		return (Arithmetic){ .gap = "an opcode without a formula" };
	switch (instr->op) {
	case HLO_MAP: return (Arithmetic){ .applications = { result_elements(instr) } };
	case HLO_REDUCE:
		return (Arithmetic){ .applications = {
			                 fmax(operand_elements(instr, 0) - result_elements(instr), 0) } };
	case HLO_SCATTER:
		return (Arithmetic){ .applications = { operand_elements(instr, instr->n_operands - 1) } };
	case HLO_SORT: return (Arithmetic){ .flops = sort_flops(instr) };
	case HLO_ALL_REDUCE:
	case HLO_ALL_REDUCE_START: return (Arithmetic){ .flops = element_count(instr->shape) };
	case HLO_RNG:
	case HLO_RNG_BIT_GENERATOR: return (Arithmetic){ .transcendentals = element_count(instr->shape) };
	case HLO_CUSTOM_CALL: return call_arithmetic(instr);
	case HLO_UNKNOWN: return (Arithmetic){ .gap = "an unknown opcode" };
	default: break;
	}
	if (hlo_op_is(instr->op, HLO_OP_TRANSCENDENTAL))
		return (Arithmetic){ .transcendentals = element_count(instr->shape) };
	bool computes = hlo_op_is(instr->op, HLO_OP_ELEMENTWISE) && instr->op != HLO_COPY;
	return (Arithmetic){ .flops = computes ? element_count(instr->shape) : 0 };
}

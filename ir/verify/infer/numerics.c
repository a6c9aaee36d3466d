/* Fourier transforms, triangular matrices and batch normalization. */
#include "ir/verify/infer/rules.h"

/* How many complex values stand for `length` real ones. */
static int64_t
half_spectrum(int64_t length)
{
	return length == 0 ? 0 : length / 2 + 1;
}

static bool
expect_fft_length(const HloInstr *instr, int64_t kind, GError **error)
{
	const HloShape *input = operand_shape(instr, 0);
	HloInts lengths = hlo_instr_ints(instr, HLO_ATTR_FFT_LENGTH);
	if (lengths.n < 1 || lengths.n > MIN(input->rank, 3))
		return reject_attr(instr, HLO_ATTR_FFT_LENGTH, error, "1 to 3 of the last sizes of %s",
		                   hlo_shape_brief(input));
	if (kind == HLO_FFT_FFT || kind == HLO_FFT_IFFT)
		return true;
	for (size_t i = 0; i < lengths.n; i++) {
		bool halved = kind == HLO_FFT_IRFFT && i == lengths.n - 1;
		int64_t size = halved ? half_spectrum(lengths.at[i]) : lengths.at[i];
		size_t dimension = input->rank - lengths.n + i;
		if (lengths.at[i] < 0)
			return reject_attr(instr, HLO_ATTR_FFT_LENGTH, error, "no negative length");
		if (input->count != 0 && !hlo_sizes_match(input->dims[dimension], size))
			return reject_operand(instr, 0, error,
			                      "size %" PRId64 " in dimension %zu, from fft_length", size,
			                      dimension);
	}
	return true;
}

const HloShape *
infer_fft(const HloInstr *instr, GError **error)
{
	const HloShape *input = operand_shape(instr, 0);
	int64_t kind = hlo_instr_int(instr, HLO_ATTR_FFT_TYPE, HLO_FFT_FFT);
	if (kind == HLO_FFT_RFFT && input->type != HLO_F32_TYPE && input->type != HLO_F64_TYPE)
		return reject_operand(instr, 0, error, "an array of f32 or f64");
	if ((kind != HLO_FFT_RFFT && !expect_array(instr, 0, TYPES_COMPLEX, error)) ||
	    !expect_fft_length(instr, kind, error))
		return NULL;
	if (kind == HLO_FFT_FFT || kind == HLO_FFT_IFFT)
		return input;

	HloInts lengths = hlo_instr_ints(instr, HLO_ATTR_FFT_LENGTH);
	size_t last = input->rank - 1;
	int64_t size = kind == HLO_FFT_RFFT ? half_spectrum(input->dims[last]) : lengths.at[lengths.n - 1];
	const HloShape *resized = result_resized(input, last, size, error);
	if (!resized)
		return NULL;
	HloType type =
	    kind == HLO_FFT_RFFT ? result_complex_type(input->type) : hlo_component_type(input->type);
	return hlo_shape_with_layout(hlo_shape_with_type(resized, type), input->layout);
}

/* A Cholesky factor, or a solve with a triangular matrix. */
const HloShape *
infer_triangular(const HloInstr *instr, GError **error)
{
	const HloShape *a = operand_shape(instr, 0);
	if (!expect_array(instr, 0, TYPES_INEXACT, error))
		return NULL;
	if (a->rank < 2 || !hlo_sizes_match(a->dims[a->rank - 2], a->dims[a->rank - 1]))
		return reject_operand(instr, 0, error, "square matrices in the last two dimensions");
	if (instr->op == HLO_CHOLESKY)
		return a;
	const HloShape *b = operand_shape(instr, 1);
	if (!expect_rank(instr, 1, a->rank, error))
		return NULL;
	size_t free_dimension = a->rank - (hlo_instr_flag(instr, HLO_ATTR_LEFT_SIDE) ? 1 : 2);
	InferredDims sizes = { 0 };
	for (size_t d = 0; d < a->rank; d++)
		sizes_copy(&sizes, d == free_dimension ? b : a, d);
	const HloShape *expected = result_array(a->type, &sizes, error);
	return expected && expect_operand(instr, 1, expected, HLO_MATCH_EXACT_TYPES, error) ? b : NULL;
}

/* After the input come vectors with a value for each feature; a gradient ends with one like the input. */
const HloShape *
infer_batch_norm(const HloInstr *instr, GError **error)
{
	const HloShape *input = operand_shape(instr, 0);
	size_t feature;
	if (!expect_array(instr, 0, TYPES_FLOAT, error) ||
	    !expect_dimension(instr, HLO_ATTR_FEATURE_INDEX, input->rank, &feature, error))
		return NULL;
	InferredDims sizes = { 0 };
	sizes_copy(&sizes, input, feature);
	const HloShape *vector = result_array(input->type, &sizes, error);
	for (size_t i = 1; i < instr->n_operands; i++) {
		bool is_gradient = instr->op == HLO_BATCH_NORM_GRAD && i == instr->n_operands - 1;
		if (!expect_operand(instr, i, is_gradient ? input : vector, HLO_MATCH_MIXED_PRECISION, error))
			return NULL;
	}
	return instr->op == HLO_BATCH_NORM_INFERENCE ? input : RESULT_TUPLE(error, input, vector, vector);
}

/* Fourier transforms, one dimension at a time, in c128. */
#include <math.h>

#include "ir/eval/kernels/kernel.h"

typedef struct {
	double complex *roots; /* of unity, for the whole length */
	double complex *scratch;
} FftTables;

static int64_t
least_factor(int64_t n)
{
	for (int64_t factor = 2; factor * factor <= n; factor++)
		if (n % factor == 0)
			return factor;
	return n;
}

/* Cooley and Tukey's, for any length: `n` inputs that lie `stride` apart. */
static void
transform(const FftTables *t, double complex *out, const double complex *in, int64_t n, int64_t stride)
{
	if (n == 1) {
		*out = *in;
		return;
	}
	int64_t parts = least_factor(n), part = n / parts;
	for (int64_t p = 0; p < parts; p++)
		transform(t, out + p * part, in + p * stride, part, stride * parts);
	for (int64_t k = 0; k < n && !(parts > 2 && hlo_interrupted(NULL)); k++) {
		t->scratch[k] = out[k % part];
		for (int64_t p = 1; p < parts; p++)
			t->scratch[k] += out[p * part + k % part] * t->roots[p * k % n * stride];
	}
	memcpy(out, t->scratch, (size_t)n * sizeof *out);
}

/* Transforms the lines along dimension `d` at `length`, and keeps `kept` of each. A shorter line is the first
 * half of a spectrum of real numbers. */
static HloValue *
transform_lines(const HloValue *array, size_t d, int64_t length, int64_t kept, bool inverse)
{
	Dims sizes = dims_of_shape(array->shape);
	int64_t given = sizes.at[d], stride = strided_of(array).strides[d];
	sizes.at[d] = kept;
	HloValue *result = hlo_value_new(hlo_shape_array(HLO_C128_TYPE, dims_ints(&sizes)));

	g_autofree double complex *memory = g_new(double complex, 4 * (size_t)length);
	FftTables t = { memory, memory + length };
	double complex *in = memory + 2 * length, *out = memory + 3 * length;
	for (int64_t k = 0; k < length; k++)
		t.roots[k] = cexp(CMPLX(0, (inverse ? 2 : -2) * G_PI * (double)k / (double)length));
	for (int64_t line = 0; line * given < array->shape->count && !hlo_interrupted(NULL); line++) {
		const double complex *from = (double complex *)array->data + line_start(line, given, stride);
		double complex *to = (double complex *)result->data + line_start(line, kept, stride);
		for (int64_t k = 0; k < length; k++)
			in[k] = k < given ? from[k * stride] : conj(from[(length - k) * stride]);
		transform(&t, out, in, length, 1);
		for (int64_t k = 0; k < kept; k++)
			to[k * stride] = inverse ? out[k] / (double)length : out[k];
	}
	return result;
}

HloValue *
kernel_fft(const KernelCall *op, GError **error)
{
	int64_t type = hlo_instr_int(op->instr, HLO_ATTR_FFT_TYPE, HLO_FFT_FFT);
	bool inverse = type == HLO_FFT_IFFT || type == HLO_FFT_IRFFT;
	HloInts lengths = hlo_instr_ints(op->instr, HLO_ATTR_FFT_LENGTH);
	if (op->operands[0]->shape->count == 0 || hlo_ints_find(lengths, 0) >= 0)
		return hlo_value_zeros(op->shape);

	/* The last dimension, which a real transform halves, comes first; for the inverse, last. */
	g_autoptr(HloValue) value = value_converted(op->operands[0], HLO_C128_TYPE);
	for (size_t step = 0; step < lengths.n; step++) {
		size_t d = op->shape->rank - (inverse ? lengths.n - step : 1 + step);
		int64_t length = type == HLO_FFT_IRFFT ? op->shape->dims[d] : value->shape->dims[d];
		g_autoptr(HloValue) previous = value;
		value = transform_lines(previous, d, length, op->shape->dims[d], inverse);
		if (hlo_interrupted(error))
			return NULL;
	}
	return g_steal_pointer(&value);
}

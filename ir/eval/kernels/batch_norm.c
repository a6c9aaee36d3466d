/* Batch normalization: every dimension but the feature's is the batch. */
#include <math.h>

#include "ir/eval/kernels/kernel.h"

/* One feature's elements: one from each line along the dimension of the features. */
typedef struct {
	HloValue *const *operands;
	int64_t number, n_features, stride, count;
	double epsilon;
} BatchNormFeature;

static int64_t
position(const BatchNormFeature *f, int64_t i)
{
	return line_start(i, f->n_features, f->stride) + f->number * f->stride;
}

static double
get(const HloValue *array, int64_t at)
{
	return hlo_element_double(array->shape->type, array->data, (size_t)at);
}

static void
set(HloValue *array, int64_t at, double value)
{
	hlo_element_set_double(array->shape->type, array->data, (size_t)at, value);
}

/* Of an operand with a value for each feature, and of one with the input's shape. */
static double
parameter(const BatchNormFeature *f, size_t operand)
{
	return get(f->operands[operand], f->number);
}

static double
element(const BatchNormFeature *f, size_t operand, int64_t i)
{
	return get(f->operands[operand], position(f, i));
}

static void
normalize(const BatchNormFeature *f, double mean, double variance, HloValue *result)
{
	double factor = parameter(f, 1) / sqrt(variance + f->epsilon);
	for (int64_t i = 0; i < f->count; i++)
		set(result, position(f, i), (element(f, 0, i) - mean) * factor + parameter(f, 2));
}

/* Operands: input, scale, offset. Results: output, mean, variance. */
static void
train(const BatchNormFeature *f, HloValue *const *results)
{
	double sum = 0, squares = 0;
	for (int64_t i = 0; i < f->count; i++)
		sum += element(f, 0, i);
	double mean = sum / (double)f->count;
	for (int64_t i = 0; i < f->count; i++)
		squares += pow(element(f, 0, i) - mean, 2);
	double variance = squares / (double)f->count;
	normalize(f, mean, variance, results[0]);
	set(results[1], f->number, mean);
	set(results[2], f->number, variance);
}

/* Operands: input, scale, mean, variance, the output's gradient. Results: the gradients of input,
 * scale and offset. */
static void
differentiate(const BatchNormFeature *f, HloValue *const *results)
{
	double mean = parameter(f, 2), deviation = sqrt(parameter(f, 3) + f->epsilon);
	double of_scale = 0, of_offset = 0;
	for (int64_t i = 0; i < f->count; i++) {
		of_scale += element(f, 4, i) * (element(f, 0, i) - mean) / deviation;
		of_offset += element(f, 4, i);
	}
	for (int64_t i = 0; i < f->count; i++) {
		double shared =
		    (of_offset + of_scale * (element(f, 0, i) - mean) / deviation) / (double)f->count;
		set(results[0], position(f, i), parameter(f, 1) / deviation * (element(f, 4, i) - shared));
	}
	set(results[1], f->number, of_scale);
	set(results[2], f->number, of_offset);
}

HloValue *
kernel_batch_norm(const KernelCall *op, G_GNUC_UNUSED GError **error)
{
	const HloValue *input = op->operands[0];
	int64_t dimension = hlo_instr_int(op->instr, HLO_ATTR_FEATURE_INDEX, 0);
	BatchNormFeature f = { .operands = op->operands,
		               .n_features = input->shape->dims[dimension],
		               .stride = strided_of(input).strides[dimension],
		               .count = input->shape->count / MAX(input->shape->dims[dimension], 1),
		               .epsilon = (float)hlo_instr_attr(op->instr, HLO_ATTR_EPSILON)->real };
	HloValue *result = hlo_value_zeros(op->shape);
	for (; f.number < f.n_features; f.number++) {
		if (op->instr->op == HLO_BATCH_NORM_INFERENCE) /* it is given the mean and the variance */
			normalize(&f, parameter(&f, 3), parameter(&f, 4), result);
		else
			(op->instr->op == HLO_BATCH_NORM_GRAD ? differentiate : train)(&f, result->elements);
	}
	return result;
}

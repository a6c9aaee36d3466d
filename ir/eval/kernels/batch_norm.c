/* Batch normalization: every dimension but the feature's is the batch. */
#include <math.h>

#include "ir/eval/kernels/kernel.h"

/* One feature's elements. */
typedef struct {
	const KernelCall *op;
	int64_t number, n_features;
	int64_t count, run; /* of its elements; they lie in runs */
	double epsilon;
} BatchNormFeature;

static BatchNormFeature
first_feature(const KernelCall *op)
{
	const HloShape *shape = op->operands[0]->shape;
	int64_t dimension = hlo_instr_int(op->instr, HLO_ATTR_FEATURE_INDEX, 0),
	        n_features = shape->dims[dimension];
	return (BatchNormFeature){ op,
		                   0,
		                   n_features,
		                   n_features ? shape->count / n_features : 0,
		                   strided_of(op->operands[0]).strides[dimension],
		                   (float)hlo_instr_attr(op->instr, HLO_ATTR_EPSILON)->real };
}

static int64_t
position(const BatchNormFeature *f, int64_t i)
{
	return (i / f->run * f->n_features + f->number) * f->run + i % f->run;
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
	return get(f->op->operands[operand], f->number);
}

static double
element(const BatchNormFeature *f, size_t operand, int64_t i)
{
	return get(f->op->operands[operand], position(f, i));
}

static void
normalize(const BatchNormFeature *f, double mean, double variance, HloValue *result)
{
	double factor = parameter(f, 1) / sqrt(variance + f->epsilon);
	for (int64_t i = 0; i < f->count; i++)
		set(result, position(f, i), (element(f, 0, i) - mean) * factor + parameter(f, 2));
}

/* Operands: input, scale, offset, mean, variance. */
HloValue *
kernel_batch_norm_inference(const KernelCall *op, G_GNUC_UNUSED GError **error)
{
	HloValue *result = hlo_value_new(op->shape);
	for (BatchNormFeature f = first_feature(op); f.number < f.n_features; f.number++)
		normalize(&f, parameter(&f, 3), parameter(&f, 4), result);
	return result;
}

/* Operands: input, scale, offset. Results: output, mean, variance. */
HloValue *
kernel_batch_norm_training(const KernelCall *op, G_GNUC_UNUSED GError **error)
{
	HloValue *result = hlo_value_zeros(op->shape);
	for (BatchNormFeature f = first_feature(op); f.number < f.n_features; f.number++) {
		double sum = 0, squares = 0;
		for (int64_t i = 0; i < f.count; i++)
			sum += element(&f, 0, i);
		double mean = sum / (double)f.count;
		for (int64_t i = 0; i < f.count; i++)
			squares += pow(element(&f, 0, i) - mean, 2);
		double variance = squares / (double)f.count;
		normalize(&f, mean, variance, result->elements[0]);
		set(result->elements[1], f.number, mean);
		set(result->elements[2], f.number, variance);
	}
	return result;
}

/* Operands: input, scale, mean, variance, the output's gradient. Results: those of input, scale and offset.
 */
HloValue *
kernel_batch_norm_grad(const KernelCall *op, G_GNUC_UNUSED GError **error)
{
	HloValue *result = hlo_value_zeros(op->shape);
	for (BatchNormFeature f = first_feature(op); f.number < f.n_features; f.number++) {
		double mean = parameter(&f, 2), deviation = sqrt(parameter(&f, 3) + f.epsilon);
		double of_scale = 0, of_offset = 0;
		for (int64_t i = 0; i < f.count; i++) {
			of_scale += element(&f, 4, i) * (element(&f, 0, i) - mean) / deviation;
			of_offset += element(&f, 4, i);
		}
		for (int64_t i = 0; i < f.count; i++) {
			double shared =
			    (of_offset + of_scale * (element(&f, 0, i) - mean) / deviation) / (double)f.count;
			set(result->elements[0], position(&f, i),
			    parameter(&f, 1) / deviation * (element(&f, 4, i) - shared));
		}
		set(result->elements[1], f.number, of_scale);
		set(result->elements[2], f.number, of_offset);
	}
	return result;
}

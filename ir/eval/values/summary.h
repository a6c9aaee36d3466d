/* A value at a glance. */
#ifndef HLOSH_IR_EVAL_VALUES_SUMMARY_H
#define HLOSH_IR_EVAL_VALUES_SUMMARY_H

#include "ir/eval/values/value.h"

/* Over all leaves. A complex element counts as its two parts. */
typedef struct {
	double least, most, mean, mean_size; /* of the finite ones; 0 if there is none */
	size_t n_finite, n_nan, n_infinite;
} HloSummary;

HloSummary hlo_value_summary(const HloValue *value);

/* An array as its literal, with `...` for the middle of each long dimension. */
void hlo_value_append_excerpt(GString *out, const HloValue *array);

/* "[1,0,2]" for the element at a row-major position; nothing for a scalar. */
void hlo_position_append(GString *out, const HloShape *array, size_t position);

/* How many numbers an array holds, as hlo_element_double reads them with hlo_component_type. */
static inline size_t
hlo_value_n_numbers(const HloValue *array)
{
	return (size_t)array->shape->count * (hlo_type_is_complex(array->shape->type) ? 2 : 1);
}

#endif

#include "ir/eval/values/summary.h"

#include <math.h>

#include "ir/types/element.h"

enum { SHOWN_WHOLE = 24, SHOWN_AT_EACH_END = 3 };

HloSummary
hlo_value_summary(const HloValue *value)
{
	HloSummary summary = { 0 };
	long double sum = 0, sum_of_sizes = 0; /* wide, so that large doubles do not overflow them */
	for (size_t leaf = 0; leaf < value->shape->n_leaves; leaf++) {
		const HloValue *array = hlo_value_leaf((HloValue *)value, leaf);
		HloType type = hlo_component_type(array->shape->type);
		for (size_t i = 0, count = hlo_value_n_numbers(array); i < count; i++) {
			double number = hlo_element_double(type, array->data, i);
			if (!isfinite(number)) {
				++*(isnan(number) ? &summary.n_nan : &summary.n_infinite);
				continue;
			}
			summary.least = summary.n_finite ? MIN(summary.least, number) : number;
			summary.most = summary.n_finite ? MAX(summary.most, number) : number;
			sum += number;
			sum_of_sizes += fabs(number);
			summary.n_finite++;
		}
	}
	summary.mean = (double)(sum / MAX(summary.n_finite, 1));
	summary.mean_size = (double)(sum_of_sizes / MAX(summary.n_finite, 1));
	return summary;
}

static void
append_part(GString *out, const HloValue *array, size_t dim, int64_t position)
{
	const HloShape *shape = array->shape;
	if (dim == shape->rank) {
		hlo_element_append(out, shape->type, array->data, (size_t)position);
		return;
	}
	/* The outer dimensions show less, so that the whole fits a few lines. */
	int64_t size = shape->dims[dim], ends = dim + 1 == shape->rank ? SHOWN_AT_EACH_END : 1;
	bool first_only = dim + 2 < shape->rank;
	g_string_append_c(out, '{');
	for (int64_t i = 0; i < size; i++) {
		g_string_append(out, i ? ", " : "");
		if (shape->count > SHOWN_WHOLE && i == ends && (first_only || size > 2 * ends)) {
			g_string_append(out, "...");
			i = first_only ? size : size - ends - 1;
		} else {
			append_part(out, array, dim + 1, position * size + i);
		}
	}
	g_string_append_c(out, '}');
}

void
hlo_value_append_excerpt(GString *out, const HloValue *array)
{
	if (array->shape->count == 0)
		g_string_append(out, "{}");
	else
		append_part(out, array, 0, 0);
}

void
hlo_position_append(GString *out, const HloShape *array, size_t position)
{
	int64_t index[HLO_MAX_RANK];
	if (array->rank == 0)
		return;
	for (size_t d = array->rank; d-- > 0; position /= (size_t)array->dims[d])
		index[d] = (int64_t)(position % (size_t)array->dims[d]);
	hlo_ints_append(g_string_append_c(out, '['), (HloInts){ index, array->rank }, ",");
	g_string_append_c(out, ']');
}

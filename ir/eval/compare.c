#include "ir/eval/compare.h"

#include <math.h>

#include "ir/element.h"
#include "ir/eval/summary.h"

/* The wide types leave room for long sums in another order; the narrow ones for a few roundings, or one. */
double
hlo_type_tolerance(HloType type)
{
	const HloTypeInfo *info = &hlo_types[hlo_component_type(type)];
	if (info->kind != HLO_CLASS_FLOAT)
		return 0;
	if (info->bits > 16)
		return info->bits == 64 ? 1e-9 : 1e-4;
	return ldexp(info->bits == 16 ? 2 : 0.5, -info->mantissa_bits);
}

double
hlo_module_tolerance(const HloModule *module)
{
	double most = 0;
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			most = MAX(most, hlo_type_tolerance(instr->shape->type));
	return MIN(most, hlo_type_tolerance(HLO_BF16_TYPE));
}

/* Terms that cancel leave an error that goes by their size, not the result's: the array's mean stands for it.
 */
static bool
are_close(double a, double b, double tolerance, double typical)
{
	if (!isfinite(a) || !isfinite(b))
		return a == b || (isnan(a) && isnan(b));
	return fabs(a - b) <= tolerance * MAX(MAX(fabs(a), fabs(b)), typical);
}

/* The position of the first element that differs, or the count. */
static size_t
first_difference(const HloValue *before, const HloValue *after, double least)
{
	size_t count = (size_t)before->shape->count, numbers = hlo_value_n_numbers(before), i = 0;
	if (count == 0 || memcmp(before->data, after->data, (size_t)before->shape->bytes) == 0)
		return count;
	HloType type = hlo_component_type(before->shape->type);
	if (!hlo_type_is_float(type)) {
		while (i < count &&
		       hlo_element_int(type, before->data, i) == hlo_element_int(type, after->data, i))
			i++;
		return i;
	}
	double tolerance = MAX(hlo_type_tolerance(type), least),
	       typical = hlo_value_summary(before).mean_size;
	while (i < numbers && are_close(hlo_element_double(type, before->data, i),
	                                hlo_element_double(type, after->data, i), tolerance, typical))
		i++;
	return i / (numbers / count);
}

static char *
leaves_differ(const HloValue *before, const HloValue *after, double least)
{
	if (!hlo_shape_compatible(before->shape, after->shape))
		return g_strdup_printf(" is %s, where it was %s", hlo_shape_text(after->shape->plain),
		                       hlo_shape_text(before->shape->plain));
	size_t position = hlo_shape_is_array(before->shape) ? first_difference(before, after, least) : 0;
	if (position == (size_t)before->shape->count)
		return NULL;
	GString *text = g_string_new(NULL);
	hlo_position_append(text, after->shape, position);
	hlo_element_append(g_string_append(text, " is "), after->shape->type, after->data, position);
	hlo_element_append(g_string_append(text, ", where it was "), before->shape->type, before->data,
	                   position);
	return g_string_free(text, FALSE);
}

char *
hlo_values_differ(const HloValue *before, const HloValue *after, double least)
{
	const HloShape *shape = before->shape;
	if (!hlo_shape_is_tuple(shape) || !hlo_shape_is_tuple(after->shape) ||
	    shape->n_elements != after->shape->n_elements)
		return leaves_differ(before, after, least);
	for (size_t i = 0; i < shape->n_elements; i++) {
		g_autofree char *inner = hlo_values_differ(before->elements[i], after->elements[i], least);
		if (inner)
			return g_strdup_printf("#%zu%s", i, inner);
	}
	return NULL;
}

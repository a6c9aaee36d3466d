/* Whether two arrays of one shape differ by more than rounding explains, element by element. */
#include "ir/eval/check/checker.h"

#include <math.h>

#include "ir/eval/values/summary.h"
#include "ir/types/element.h"

/* An element is close while it is within this many times its spread. */
static const double USUAL_FACTOR = 3;
/* With extreme arguments, a difference below this may come from an underflow on the way. */
static const double UNDERFLOW_ALLOWANCE = 1e-6;

/* Among millions of elements, some spreads are small by chance, and the more so after few runs. Chance
 * passes this factor about once in 10^9 elements. */
static double
sure_factor(size_t n_jittered)
{
	return MAX(USUAL_FACTOR, 0.5 * pow(1e9, 1 / (double)MAX(n_jittered, 1)));
}

static HloType
number_type(const ArrayPair *pair)
{
	return hlo_component_type(pair->expected->shape->type);
}

/* Infinite where only one is a NaN. */
static double
distance(HloType type, const HloValue *a, const HloValue *b, size_t i)
{
	double x = hlo_element_double(type, a->data, i), y = hlo_element_double(type, b->data, i);
	if (!hlo_type_is_float(type))
		return hlo_element_int(type, a->data, i) == hlo_element_int(type, b->data, i)
		           ? 0
		           : MAX(fabs(x - y), 1);
	if (x == y || (isnan(x) && isnan(y)))
		return 0;
	return isfinite(x) && isfinite(y) ? fabs(x - y) : INFINITY;
}

static bool
is_within(const ArrayPair *pair, size_t i, double gap, double factor)
{
	HloType type = number_type(pair);
	double expected = hlo_element_double(type, pair->expected->data, i);
	double allowed = pair->spread ? factor * pair->spread[i] : 0;
	if (!isfinite(expected))
		return pair->extreme || isinf(allowed);
	/* The final rounding can hide all jitter, so one unit in the last place is always allowed. */
	if (hlo_type_is_float(type) && hlo_types[type].bits >= 16)
		allowed += ldexp(fabs(expected), -hlo_types[type].mantissa_bits) +
		           hlo_float_from_bits(type, 1) + (pair->extreme ? UNDERFLOW_ALLOWANCE : 0);
	return gap <= allowed;
}

static void
judge(ArrayPair *pair)
{
	size_t count = hlo_value_n_numbers(pair->expected), n_unequal = 0, n_far = 0, first = 0;
	double factor = sure_factor(pair->n_jittered);
	pair->closeness = ARRAYS_EQUAL;
	for (size_t i = 0; i < count; i++) {
		double gap = distance(number_type(pair), pair->expected, pair->actual, i);
		if (gap == 0)
			continue;
		Closeness closeness = is_within(pair, i, gap, USUAL_FACTOR) ? ARRAYS_CLOSE
		                      : is_within(pair, i, gap, factor)     ? ARRAYS_DOUBTFUL
		                                                            : ARRAYS_DIFFER;
		n_unequal++;
		n_far += closeness != ARRAYS_CLOSE;
		first = closeness > pair->closeness ? i : first;
		pair->closeness = MAX(pair->closeness, closeness);
	}
	/* If a quarter of the unequal elements are far apart, that is not chance. */
	if (n_far >= 8 && 4 * n_far >= n_unequal)
		pair->closeness = ARRAYS_DIFFER;
	pair->element = hlo_type_is_complex(pair->expected->shape->type) ? first / 2 : first;
}

ArrayPair
array_pair_new(const HloValue *expected, const HloValue *actual, bool extreme)
{
	ArrayPair pair = { .expected = expected, .actual = actual, .extreme = extreme };
	if (!hlo_value_identical(expected, actual))
		judge(&pair);
	return pair;
}

void
array_pair_add_jittered(ArrayPair *pair, const HloValue *jittered, HloArena *arena)
{
	if (pair->closeness < ARRAYS_DOUBTFUL || jittered->shape != pair->expected->shape)
		return;
	size_t count = hlo_value_n_numbers(jittered);
	pair->spread = pair->spread ? pair->spread : hlo_arena_new(arena, double, count);
	for (size_t i = 0; i < count; i++)
		pair->spread[i] =
		    fmax(pair->spread[i], distance(number_type(pair), pair->expected, jittered, i));
	pair->n_jittered++;
	judge(pair);
}

/* The two differ by so much of their size that to call it rounding says nothing. */
static bool
is_swamped(const ArrayPair *pair, size_t i, double mean_size)
{
	/* A result that is zero but for rounding is all noise, and still agrees. */
	static const double negligible = 1e-3;
	HloType type = number_type(pair);
	double size = fmax(fabs(hlo_element_double(type, pair->expected->data, i)), mean_size);
	double gap = pair->closeness ? distance(type, pair->expected, pair->actual, i) : 0;
	return isinf(gap) || gap > (hlo_type_is_float(type) ? fmax(size / 8, negligible) : 0);
}

bool
array_pair_is_swamped(ArrayPair *pair)
{
	if (pair->closeness == ARRAYS_EQUAL || pair->extreme)
		return false;
	size_t count = hlo_value_n_numbers(pair->expected), n_swamped = 0;
	double mean_size = hlo_value_summary(pair->expected).mean_size;
	for (size_t i = 0; i < count; i++)
		if (is_swamped(pair, i, mean_size) && n_swamped++ == 0)
			pair->element = hlo_type_is_complex(pair->expected->shape->type) ? i / 2 : i;
	return 4 * n_swamped >= count;
}

void
array_pair_mark_compared(const ArrayPair *pair, bool *compared)
{
	HloSummary summary = hlo_value_summary(pair->expected);
	for (size_t i = 0, count = hlo_value_n_numbers(pair->expected); i < count; i++) {
		double expected = hlo_element_double(number_type(pair), pair->expected->data, i);
		/* Beside finite numbers, an infinity is a mask rather than an overflow. */
		bool telling =
		    isfinite(expected) || (isinf(expected) && summary.n_finite > 0 && !pair->extreme);
		compared[i] |= telling && !is_swamped(pair, i, summary.mean_size);
	}
}

void
array_pair_append(GString *out, const ArrayPair *pair, const HloShape *shape, size_t position)
{
	hlo_position_append(out, shape, position);
	hlo_element_append(g_string_append(out, " is "), shape->type, pair->actual->data, pair->element);
	hlo_element_append(g_string_append(out, ", where it was "), shape->type, pair->expected->data,
	                   pair->element);
}

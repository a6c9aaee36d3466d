#include "ir/eval/values/lane.h"

#include <math.h>

/* bf16 is common enough for a quick way to and from its bits. */
static inline uint16_t
bf16_bits(float value)
{
	uint32_t bits = (FloatBits){ .value = value }.bits;
	bool is_nan = (int32_t)(bits & 0x7fffffff) > 0x7f800000;
	return (uint16_t)((is_nan ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

static inline float
bf16_value(uint16_t bits)
{
	return (FloatBits){ .bits = (uint32_t)bits << 16 }.value;
}

static Lane
load_any(HloType type, const void *data, size_t i)
{
	HloType part = hlo_component_type(type);
	if (part != type)
		return (Lane){ .pair = CMPLX(hlo_element_double(part, data, 2 * i),
			                     hlo_element_double(part, data, 2 * i + 1)) };
	if (hlo_type_is_float(type))
		return (Lane){ .real = hlo_element_double(type, data, i) };
	return (Lane){ .integer = hlo_element_int(type, data, i) };
}

static void
store_any(HloType type, void *data, size_t i, const Lane *lane)
{
	HloType part = hlo_component_type(type);
	if (part != type) {
		hlo_element_set_double(part, data, 2 * i, creal(lane->pair));
		hlo_element_set_double(part, data, 2 * i + 1, cimag(lane->pair));
	} else if (hlo_type_is_float(type)) {
		hlo_element_set_double(type, data, i, lane->real);
	} else {
		hlo_element_set_int(type, data, i, lane->integer);
	}
}

void
lanes_load(Lane *lanes, const HloValue *array, int64_t first, int64_t count)
{
	const void *data = array->data;
	switch (array->shape->type) {
	case HLO_F32_TYPE:
		for (int64_t i = 0; i < count; i++)
			lanes[i].real = ((const float *)data)[first + i];
		break;
	case HLO_BF16_TYPE:
		for (int64_t i = 0; i < count; i++)
			lanes[i].real = bf16_value(((const uint16_t *)data)[first + i]);
		break;
	case HLO_S32_TYPE:
		for (int64_t i = 0; i < count; i++)
			lanes[i].integer = ((const int32_t *)data)[first + i];
		break;
	default:
		for (int64_t i = 0; i < count; i++)
			lanes[i] = load_any(array->shape->type, data, (size_t)(first + i));
	}
}

void
lanes_store(const Lane *lanes, HloValue *array, int64_t first, int64_t count)
{
	void *data = array->data;
	switch (array->shape->type) {
	case HLO_F32_TYPE:
		for (int64_t i = 0; i < count; i++)
			((float *)data)[first + i] = (float)lanes[i].real;
		break;
	case HLO_BF16_TYPE:
		for (int64_t i = 0; i < count; i++)
			((uint16_t *)data)[first + i] = bf16_bits((float)lanes[i].real);
		break;
	case HLO_S32_TYPE:
		for (int64_t i = 0; i < count; i++)
			((int32_t *)data)[first + i] = (int32_t)lanes[i].integer;
		break;
	default:
		for (int64_t i = 0; i < count; i++)
			store_any(array->shape->type, data, (size_t)(first + i), &lanes[i]);
	}
}

void
lanes_load_as(Lane *lanes, const HloValue *array, int64_t first, int64_t count, HloType type)
{
	lanes_load(lanes, array, first, count);
	lanes_convert(lanes, count, array->shape->type, type);
}

Lane *
lanes_of(const HloValue *array, HloType type)
{
	Lane *lanes = g_new(Lane, (size_t)array->shape->count + 1);
	lanes_load_as(lanes, array, 0, array->shape->count, type);
	return lanes;
}

/* Saturates, and gives 0 for NaN. */
static int64_t
real_to_integer(double real, HloType type)
{
	bool is_signed = hlo_types[type].kind == HLO_CLASS_SIGNED;
	uint64_t half = UINT64_C(1) << (hlo_types[type].bits - 1);
	uint64_t most = is_signed ? half - 1 : 2 * half - 1;
	int64_t least = is_signed ? (int64_t)-half : 0;
	if (isnan(real))
		return 0;
	if (real >= (double)most)
		return (int64_t)most;
	if (real <= (double)least)
		return least;
	return is_signed ? (int64_t)real : (int64_t)(uint64_t)real;
}

static double
integer_to_real(int64_t integer, HloType from, HloType to)
{
	/* By way of a double, 64 bits would be rounded twice. */
	if (hlo_component_type(to) == HLO_F32_TYPE)
		return from == HLO_U64_TYPE ? (float)(uint64_t)integer : (float)integer;
	return from == HLO_U64_TYPE ? (double)(uint64_t)integer : (double)integer;
}

void
lanes_convert(Lane *lanes, int64_t count, HloType from, HloType to)
{
	if (hlo_types[from].kind == hlo_types[to].kind || (!is_inexact(from) && hlo_type_is_integer(to)))
		return;
	for (Lane *lane = lanes; lane < lanes + count; lane++) {
		double real = is_inexact(from) ? lane->real : integer_to_real(lane->integer, from, to);
		if (to == HLO_PRED_TYPE)
			lane->integer = real != 0 || (hlo_type_is_complex(from) && cimag(lane->pair) != 0);
		else if (hlo_type_is_integer(to))
			lane->integer = real_to_integer(real, to);
		else
			lane->pair = CMPLX(real, 0);
	}
}

Lane
lane_reinterpreted(Lane lane, HloType from, HloType to)
{
	Lane element;
	store_any(from, &element, 0, &lane);
	return load_any(to, &element, 0);
}

void
lane_round(Lane *lane, HloType type)
{
	switch (type) {
	case HLO_F32_TYPE: lane->real = (float)lane->real; break;
	case HLO_BF16_TYPE: lane->real = bf16_value(bf16_bits((float)lane->real)); break;
	case HLO_S32_TYPE: lane->integer = (int32_t)lane->integer; break;
	case HLO_PRED_TYPE: lane->integer = lane->integer != 0; break;
	default: *lane = lane_reinterpreted(*lane, type, type);
	}
}

static double
real_dot(const Lane *a, const Lane *b, int64_t count)
{
	/* Four sums, so that no addition waits for the one before. */
	double first = 0, second = 0, third = 0, fourth = 0;
	int64_t i = 0;
	for (; i + 4 <= count; i += 4) {
		first += a[i].real * b[i].real;
		second += a[i + 1].real * b[i + 1].real;
		third += a[i + 2].real * b[i + 2].real;
		fourth += a[i + 3].real * b[i + 3].real;
	}
	for (; i < count; i++)
		first += a[i].real * b[i].real;
	return first + second + third + fourth;
}

void
lanes_dot(Lane *sum, const Lane *a, const Lane *b, int64_t count, HloType type)
{
	if (hlo_type_is_float(type)) {
		sum->real += real_dot(a, b, count);
	} else if (hlo_type_is_complex(type)) {
		for (int64_t i = 0; i < count; i++)
			sum->pair += a[i].pair * b[i].pair;
	} else {
		for (int64_t i = 0; i < count; i++)
			sum->integer = (int64_t)((uint64_t)sum->integer +
			                         (uint64_t)a[i].integer * (uint64_t)b[i].integer);
	}
}

HloValue *
value_converted(HloValue *array, HloType type)
{
	if (array->shape->type == type)
		return hlo_value_ref(array);
	HloValue *result = hlo_value_new(hlo_shape_with_type(array->shape, type));
	result->marks = array->marks ? hlo_value_ref(array->marks) : NULL;
	Lane lanes[LANES_AT_ONCE];
	for (int64_t first = 0; first < array->shape->count; first += LANES_AT_ONCE) {
		int64_t count = MIN(LANES_AT_ONCE, array->shape->count - first);
		lanes_load_as(lanes, array, first, count, type);
		lanes_store(lanes, result, first, count);
	}
	return result;
}

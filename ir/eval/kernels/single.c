#include "ir/eval/kernels/single.h"

enum { RUN = 256 };

static bool
is_single(const HloValue *array)
{
	return array->shape->type == HLO_F32_TYPE || array->shape->type == HLO_BF16_TYPE;
}

static void
load(float *restrict run, const HloValue *array, int64_t first)
{
	if (array->shape->type == HLO_F32_TYPE) {
		memcpy(run, (const float *)array->data + first, RUN * sizeof *run);
		return;
	}
	const uint16_t *elements = (const uint16_t *)array->data + first;
	for (int i = 0; i < RUN; i++)
		run[i] = bf16_value(elements[i]);
}

static void
store(const float *restrict run, HloValue *array, int64_t first)
{
	if (array->shape->type == HLO_F32_TYPE) {
		memcpy((float *)array->data + first, run, RUN * sizeof *run);
		return;
	}
	uint16_t *elements = (uint16_t *)array->data + first;
	for (int i = 0; i < RUN; i++)
		elements[i] = bf16_bits(run[i]);
}

static bool
combine(HloOpcode op, float *restrict a, const float *restrict b)
{
	if (op == HLO_ADD)
		for (int i = 0; i < RUN; i++)
			a[i] += b[i];
	else if (op == HLO_SUBTRACT)
		for (int i = 0; i < RUN; i++)
			a[i] -= b[i];
	else if (op == HLO_MULTIPLY)
		for (int i = 0; i < RUN; i++)
			a[i] *= b[i];
	else if (op == HLO_DIVIDE)
		for (int i = 0; i < RUN; i++)
			a[i] /= b[i];
	else
		return false;
	return true;
}

int64_t
singles_compute(HloOpcode op, const HloValue *a, const HloValue *b, HloValue *result)
{
	if (!is_single(result) || !is_single(a) || (b && !is_single(b)))
		return 0;
	float left[RUN], right[RUN];
	int64_t done = 0;
	for (; done + RUN <= result->shape->count; done += RUN) {
		load(left, a, done);
		if (b)
			load(right, b, done);
		if (b && !combine(op, left, right))
			return 0;
		store(left, result, done);
	}
	return done;
}

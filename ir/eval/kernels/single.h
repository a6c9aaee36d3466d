/* A fast path for the commonest work, on f32 and bf16. It gives the same bits as lanes do, in loops of a
 * fixed length that the compiler turns into vector code. */
#ifndef HLOSH_IR_EVAL_KERNELS_SINGLE_H
#define HLOSH_IR_EVAL_KERNELS_SINGLE_H

#include "ir/eval/values/value.h"
#include "ir/graph/opcode.h"

typedef union {
	float value;
	uint32_t bits;
} Single;

static inline uint16_t
bf16_bits(float value)
{
	uint32_t bits = (Single){ .value = value }.bits;
	bool is_nan = (int32_t)(bits & 0x7fffffff) > 0x7f800000;
	return (uint16_t)((is_nan ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

static inline float
bf16_value(uint16_t bits)
{
	return (Single){ .bits = (uint32_t)bits << 16 }.value;
}

/* Does the start of a convert, add, subtract, multiply or divide; `b` is NULL for a convert. Gives the number
 * of elements done, which is 0 for any other opcode or type. */
int64_t singles_compute(HloOpcode op, const HloValue *a, const HloValue *b, HloValue *result);

#endif

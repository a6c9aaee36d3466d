/* What each elementwise opcode does to one real, complex or whole number. */
#ifndef HLOSH_IR_EVAL_KERNELS_ARITHMETIC_H
#define HLOSH_IR_EVAL_KERNELS_ARITHMETIC_H

#include "ir/eval/values/complex_number.h"

#include "ir/graph/opcode.h"

/* NULL where the opcode is not defined. Integer results are wrapped to their type by the caller. */
typedef struct {
	double (*real)(double);
	double complex (*pair)(double complex);
	int64_t (*integer)(int64_t, const HloTypeInfo *);
} UnaryArithmetic;

typedef struct {
	double (*real)(double, double);
	double complex (*pair)(double complex, double complex);
	int64_t (*integer)(int64_t, int64_t, const HloTypeInfo *);
} BinaryArithmetic;

extern const UnaryArithmetic unary_arithmetic[HLO_OPCODE_COUNT];
extern const BinaryArithmetic binary_arithmetic[HLO_OPCODE_COUNT];

#endif

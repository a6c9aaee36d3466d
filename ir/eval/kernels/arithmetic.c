/* What each elementwise opcode does to one real, complex or whole number. A unary opcode ignores the second
 * operand. Each function clears `defined` for an opcode that it does not know. */
#include "ir/eval/values/lane.h"

#include <math.h>

double
arithmetic_real(HloOpcode op, double x, double y, bool *defined)
{
	switch (op) {
	case HLO_ADD: return x + y;
	case HLO_SUBTRACT: return x - y;
	case HLO_MULTIPLY: return x * y;
	case HLO_DIVIDE: return x / y;
	case HLO_REMAINDER: return fmod(x, y);
	case HLO_POWER: return pow(x, y);
	/* Unlike in fmax and fmin, NaN wins. */
	case HLO_MAXIMUM: return isnan(x) || x > y || (x == y && !signbit(x)) ? x : y;
	case HLO_MINIMUM: return isnan(x) || x < y || (x == y && signbit(x)) ? x : y;
	case HLO_NEGATE: return -x;
	case HLO_ABS: return fabs(x);
	case HLO_SIGN: return x == 0 || isnan(x) ? x : copysign(1, x);
	case HLO_REAL: return x;
	case HLO_IMAG: return 0;
	case HLO_CEIL: return ceil(x);
	case HLO_FLOOR: return floor(x);
	case HLO_ROUND_NEAREST_AFZ: return round(x);
	case HLO_ROUND_NEAREST_EVEN: return nearbyint(x);
	case HLO_SQRT: return sqrt(x);
	case HLO_RSQRT: return 1 / sqrt(x);
	case HLO_CBRT: return cbrt(x);
	case HLO_EXPONENTIAL: return exp(x);
	case HLO_EXPONENTIAL_MINUS_ONE: return expm1(x);
	case HLO_LOG: return log(x);
	case HLO_LOG_PLUS_ONE: return log1p(x);
	case HLO_LOGISTIC: return 1 / (1 + exp(-x));
	case HLO_ERF: return erf(x);
	case HLO_SINE: return sin(x);
	case HLO_COSINE: return cos(x);
	case HLO_TAN: return tan(x);
	case HLO_ASIN: return asin(x);
	case HLO_ACOS: return acos(x);
	case HLO_ATAN2: return atan2(x, y);
	case HLO_SINH: return sinh(x);
	case HLO_COSH: return cosh(x);
	case HLO_TANH: return tanh(x);
	case HLO_ASINH: return asinh(x);
	case HLO_ACOSH: return acosh(x);
	case HLO_ATANH: return atanh(x);
	default: *defined = false; return 0;
	}
}

double complex
arithmetic_complex(HloOpcode op, double complex z, double complex w, bool *defined)
{
	double x = creal(z), y = cimag(z);
	switch (op) {
	case HLO_ADD: return z + w;
	case HLO_SUBTRACT: return z - w;
	/* Unlike C's product, XLA's does not turn its NaNs back into infinities. */
	case HLO_MULTIPLY: return CMPLX(x * creal(w) - y * cimag(w), x * cimag(w) + y * creal(w));
	case HLO_DIVIDE: return z / w;
	case HLO_POWER: return z == 1 || w == 0 ? 1 : cpow(z, w);
	case HLO_NEGATE: return -z;
	case HLO_ABS: return cabs(z);
	case HLO_SIGN: return z == 0 ? z : z / cabs(z);
	case HLO_REAL: return x;
	case HLO_IMAG: return y;
	case HLO_SQRT: return csqrt(z);
	case HLO_RSQRT: return 1 / csqrt(z);
	case HLO_CBRT: return cpow(z, 1.0 / 3);
	case HLO_EXPONENTIAL: return cexp(z);
	case HLO_EXPONENTIAL_MINUS_ONE:
		return CMPLX(expm1(x) * cos(y) - 2 * sin(y / 2) * sin(y / 2), cimag(cexp(z)));
	case HLO_LOG: return clog(z);
	/* Near zero, 1 + z would lose the digits of z. */
	case HLO_LOG_PLUS_ONE:
		return cabs(z) < 0.5 ? CMPLX(log1p(x * (2 + x) + y * y) / 2, atan2(y, 1 + x)) : clog(1 + z);
	case HLO_LOGISTIC: return 1 / (1 + cexp(-z));
	case HLO_SINE: return csin(z);
	case HLO_COSINE: return ccos(z);
	case HLO_TAN: return ctan(z);
	case HLO_ASIN: return casin(z);
	case HLO_ACOS: return cacos(z);
	case HLO_ATAN2: return -I * clog((w + I * z) / csqrt(w * w + z * z));
	case HLO_SINH: return csinh(z);
	case HLO_COSH: return ccosh(z);
	case HLO_TANH: return ctanh(z);
	case HLO_ASINH: return casinh(z);
	case HLO_ACOSH: return cacosh(z);
	case HLO_ATANH: return catanh(z);
	default: *defined = false; return 0;
	}
}

static bool
is_less(uint64_t a, uint64_t b, bool is_signed)
{
	return is_signed ? (int64_t)a < (int64_t)b : a < b;
}

/* XLA never traps: a / 0 has all bits set, and so a % 0 is a. */
static uint64_t
quotient(uint64_t a, uint64_t b, bool is_signed)
{
	if (b == 0)
		return UINT64_MAX;
	if (!is_signed)
		return a / b;
	return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t
power(uint64_t base, uint64_t exponent, bool is_signed)
{
	if (is_less(exponent, 0, is_signed) && base != 1 && base != UINT64_MAX)
		return 0;
	uint64_t result = 1;
	for (; exponent; exponent >>= 1, base *= base)
		if (exponent & 1)
			result *= base;
	return result;
}

/* Unsigned, so that overflow wraps. A signed number comes with its sign extended. */
uint64_t
arithmetic_integer(HloOpcode op, uint64_t a, uint64_t b, const HloTypeInfo *type, bool *defined)
{
	bool is_signed = type->kind == HLO_CLASS_SIGNED;
	int spare = 64 - type->bits;
	uint64_t own_bits = a << spare >> spare;
	switch (op) {
	case HLO_ADD: return a + b;
	case HLO_SUBTRACT: return a - b;
	case HLO_MULTIPLY: return a * b;
	case HLO_MULHI:
		return is_signed ? (uint64_t)((__int128)(int64_t)a * (int64_t)b >> type->bits)
		                 : (uint64_t)((unsigned __int128)a * b >> type->bits);
	case HLO_DIVIDE: return quotient(a, b, is_signed);
	case HLO_REMAINDER: return a - quotient(a, b, is_signed) * b;
	case HLO_POWER: return power(a, b, is_signed);
	case HLO_MAXIMUM: return is_less(a, b, is_signed) ? b : a;
	case HLO_MINIMUM: return is_less(a, b, is_signed) ? a : b;
	case HLO_NEGATE: return -a;
	case HLO_ABS: return is_less(a, 0, is_signed) ? -a : a;
	case HLO_SIGN: return is_less(a, 0, is_signed) ? UINT64_MAX : a != 0;
	case HLO_NOT: return type->kind == HLO_CLASS_PRED ? !a : ~a;
	case HLO_AND: return a & b;
	case HLO_OR: return a | b;
	case HLO_XOR: return a ^ b;
	case HLO_POPCNT: return (uint64_t)__builtin_popcountll(own_bits);
	case HLO_COUNT_LEADING_ZEROS: return (uint64_t)(a ? __builtin_clzll(a << spare) : type->bits);
	case HLO_SHIFT_LEFT: return b < (uint64_t)type->bits ? a << b : 0;
	case HLO_SHIFT_RIGHT_LOGICAL: return b < (uint64_t)type->bits ? own_bits >> b : 0;
	case HLO_SHIFT_RIGHT_ARITHMETIC: return (uint64_t)((int64_t)(a << spare) >> spare >> MIN(b, 63));
	default: *defined = false; return 0;
	}
}

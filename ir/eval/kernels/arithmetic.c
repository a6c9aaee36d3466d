#include "ir/eval/kernels/arithmetic.h"

#include <math.h>

static double
real_same(double x)
{
	return x;
}

static double
real_zero(G_GNUC_UNUSED double x)
{
	return 0;
}

static double
real_negate(double x)
{
	return -x;
}

static double
real_sign(double x)
{
	return x == 0 || isnan(x) ? x : copysign(1, x);
}

static double
real_logistic(double x)
{
	return 1 / (1 + exp(-x));
}

static double
real_rsqrt(double x)
{
	return 1 / sqrt(x);
}

static double
real_add(double x, double y)
{
	return x + y;
}

static double
real_subtract(double x, double y)
{
	return x - y;
}

static double
real_multiply(double x, double y)
{
	return x * y;
}

static double
real_divide(double x, double y)
{
	return x / y;
}

/* Unlike fmax, NaN wins. */
static double
real_maximum(double x, double y)
{
	return isnan(x) || x > y || (x == y && !signbit(x)) ? x : y;
}

static double
real_minimum(double x, double y)
{
	return isnan(x) || x < y || (x == y && signbit(x)) ? x : y;
}

static double complex
pair_abs(double complex z)
{
	return cabs(z);
}

static double complex
pair_real(double complex z)
{
	return creal(z);
}

static double complex
pair_imag(double complex z)
{
	return cimag(z);
}

static double complex
pair_negate(double complex z)
{
	return -z;
}

static double complex
pair_sign(double complex z)
{
	return z == 0 ? z : z / cabs(z);
}

static double complex
pair_expm1(double complex z)
{
	double half = sin(cimag(z) / 2);
	return CMPLX(expm1(creal(z)) * cos(cimag(z)) - 2 * half * half, cimag(cexp(z)));
}

static double complex
pair_log1p(double complex z)
{
	/* Near zero, 1 + z would lose the digits of z. */
	double x = creal(z), y = cimag(z);
	return cabs(z) < 0.5 ? CMPLX(log1p(x * (2 + x) + y * y) / 2, atan2(y, 1 + x)) : clog(1 + z);
}

static double complex
pair_logistic(double complex z)
{
	return 1 / (1 + cexp(-z));
}

static double complex
pair_rsqrt(double complex z)
{
	return 1 / csqrt(z);
}

static double complex
pair_cbrt(double complex z)
{
	return cpow(z, 1.0 / 3);
}

static double complex
pair_add(double complex z, double complex w)
{
	return z + w;
}

static double complex
pair_subtract(double complex z, double complex w)
{
	return z - w;
}

/* Unlike C's product, XLA's does not turn its NaNs back into infinities. */
static double complex
pair_multiply(double complex z, double complex w)
{
	return CMPLX(creal(z) * creal(w) - cimag(z) * cimag(w), creal(z) * cimag(w) + cimag(z) * creal(w));
}

static double complex
pair_divide(double complex z, double complex w)
{
	return z / w;
}

static double complex
pair_power(double complex z, double complex w)
{
	return z == 1 || w == 0 ? 1 : cpow(z, w);
}

static double complex
pair_atan2(double complex z, double complex w)
{
	return -I * clog((w + I * z) / csqrt(w * w + z * z));
}

static bool
is_signed(const HloTypeInfo *type)
{
	return type->kind == HLO_CLASS_SIGNED;
}

/* Without the extension of its sign. */
static uint64_t
bits_of(int64_t a, const HloTypeInfo *type)
{
	return (uint64_t)a & UINT64_MAX >> (64 - type->bits);
}

static bool
is_less(int64_t a, int64_t b, const HloTypeInfo *type)
{
	return is_signed(type) ? a < b : (uint64_t)a < (uint64_t)b;
}

static int64_t
integer_negate(int64_t a, G_GNUC_UNUSED const HloTypeInfo *type)
{
	return (int64_t) - (uint64_t)a;
}

static int64_t
integer_abs(int64_t a, const HloTypeInfo *type)
{
	return is_less(a, 0, type) ? integer_negate(a, type) : a;
}

static int64_t
integer_sign(int64_t a, const HloTypeInfo *type)
{
	return is_less(a, 0, type) ? -1 : a != 0;
}

static int64_t
integer_not(int64_t a, const HloTypeInfo *type)
{
	return type->kind == HLO_CLASS_PRED ? !a : ~a;
}

static int64_t
integer_popcnt(int64_t a, const HloTypeInfo *type)
{
	return __builtin_popcountll(bits_of(a, type));
}

static int64_t
integer_leading_zeros(int64_t a, const HloTypeInfo *type)
{
	return a == 0 ? type->bits : __builtin_clzll(bits_of(a, type)) - (64 - type->bits);
}

static int64_t
integer_add(int64_t a, int64_t b, G_GNUC_UNUSED const HloTypeInfo *type)
{
	return (int64_t)((uint64_t)a + (uint64_t)b);
}

static int64_t
integer_subtract(int64_t a, int64_t b, G_GNUC_UNUSED const HloTypeInfo *type)
{
	return (int64_t)((uint64_t)a - (uint64_t)b);
}

static int64_t
integer_multiply(int64_t a, int64_t b, G_GNUC_UNUSED const HloTypeInfo *type)
{
	return (int64_t)((uint64_t)a * (uint64_t)b);
}

static int64_t
integer_mulhi(int64_t a, int64_t b, const HloTypeInfo *type)
{
	if (is_signed(type))
		return (int64_t)((__int128)a * b >> type->bits);
	return (int64_t)((unsigned __int128)(uint64_t)a * (uint64_t)b >> type->bits);
}

/* XLA never traps: a / 0 has all bits set, and a % 0 is a. */
static int64_t
integer_divide(int64_t a, int64_t b, const HloTypeInfo *type)
{
	if (b == 0)
		return -1;
	if (!is_signed(type))
		return (int64_t)((uint64_t)a / (uint64_t)b);
	return b == -1 ? integer_negate(a, type) : a / b;
}

static int64_t
integer_remainder(int64_t a, int64_t b, const HloTypeInfo *type)
{
	return integer_subtract(a, integer_multiply(integer_divide(a, b, type), b, type), type);
}

static int64_t
integer_power(int64_t a, int64_t b, const HloTypeInfo *type)
{
	if (is_less(b, 0, type) && a != 1 && a != -1)
		return 0;
	uint64_t result = 1, base = (uint64_t)a;
	for (uint64_t exponent = (uint64_t)b; exponent; exponent >>= 1, base *= base)
		if (exponent & 1)
			result *= base;
	return (int64_t)result;
}

static int64_t
integer_maximum(int64_t a, int64_t b, const HloTypeInfo *type)
{
	return is_less(a, b, type) ? b : a;
}

static int64_t
integer_minimum(int64_t a, int64_t b, const HloTypeInfo *type)
{
	return is_less(a, b, type) ? a : b;
}

static int64_t
integer_and(int64_t a, int64_t b, G_GNUC_UNUSED const HloTypeInfo *type)
{
	return a & b;
}

static int64_t
integer_or(int64_t a, int64_t b, G_GNUC_UNUSED const HloTypeInfo *type)
{
	return a | b;
}

static int64_t
integer_xor(int64_t a, int64_t b, G_GNUC_UNUSED const HloTypeInfo *type)
{
	return a ^ b;
}

static int64_t
integer_shift_left(int64_t a, int64_t b, const HloTypeInfo *type)
{
	return (uint64_t)b < (uint64_t)type->bits ? (int64_t)((uint64_t)a << b) : 0;
}

static int64_t
integer_shift_right_logical(int64_t a, int64_t b, const HloTypeInfo *type)
{
	return (uint64_t)b < (uint64_t)type->bits ? (int64_t)(bits_of(a, type) >> b) : 0;
}

static int64_t
integer_shift_right_arithmetic(int64_t a, int64_t b, const HloTypeInfo *type)
{
	int spare = 64 - type->bits;
	int64_t extended = (int64_t)((uint64_t)a << spare) >> spare;
	return extended >> MIN((uint64_t)b, 63);
}

const UnaryArithmetic unary_arithmetic[HLO_OPCODE_COUNT] = {
	[HLO_ABS] = { fabs, pair_abs, integer_abs },
	[HLO_ACOS] = { acos, cacos, NULL },
	[HLO_ACOSH] = { acosh, cacosh, NULL },
	[HLO_ASIN] = { asin, casin, NULL },
	[HLO_ASINH] = { asinh, casinh, NULL },
	[HLO_ATANH] = { atanh, catanh, NULL },
	[HLO_CBRT] = { cbrt, pair_cbrt, NULL },
	[HLO_CEIL] = { ceil, NULL, NULL },
	[HLO_COSH] = { cosh, ccosh, NULL },
	[HLO_COSINE] = { cos, ccos, NULL },
	[HLO_COUNT_LEADING_ZEROS] = { NULL, NULL, integer_leading_zeros },
	[HLO_ERF] = { erf, NULL, NULL },
	[HLO_EXPONENTIAL] = { exp, cexp, NULL },
	[HLO_EXPONENTIAL_MINUS_ONE] = { expm1, pair_expm1, NULL },
	[HLO_FLOOR] = { floor, NULL, NULL },
	[HLO_IMAG] = { real_zero, pair_imag, NULL },
	[HLO_LOG] = { log, clog, NULL },
	[HLO_LOGISTIC] = { real_logistic, pair_logistic, NULL },
	[HLO_LOG_PLUS_ONE] = { log1p, pair_log1p, NULL },
	[HLO_NEGATE] = { real_negate, pair_negate, integer_negate },
	[HLO_NOT] = { NULL, NULL, integer_not },
	[HLO_POPCNT] = { NULL, NULL, integer_popcnt },
	[HLO_REAL] = { real_same, pair_real, NULL },
	[HLO_ROUND_NEAREST_AFZ] = { round, NULL, NULL },
	[HLO_ROUND_NEAREST_EVEN] = { nearbyint, NULL, NULL },
	[HLO_RSQRT] = { real_rsqrt, pair_rsqrt, NULL },
	[HLO_SIGN] = { real_sign, pair_sign, integer_sign },
	[HLO_SINE] = { sin, csin, NULL },
	[HLO_SINH] = { sinh, csinh, NULL },
	[HLO_SQRT] = { sqrt, csqrt, NULL },
	[HLO_TAN] = { tan, ctan, NULL },
	[HLO_TANH] = { tanh, ctanh, NULL },
};

const BinaryArithmetic binary_arithmetic[HLO_OPCODE_COUNT] = {
	[HLO_ADD] = { real_add, pair_add, integer_add },
	[HLO_AND] = { NULL, NULL, integer_and },
	[HLO_ATAN2] = { atan2, pair_atan2, NULL },
	[HLO_DIVIDE] = { real_divide, pair_divide, integer_divide },
	[HLO_MAXIMUM] = { real_maximum, NULL, integer_maximum },
	[HLO_MINIMUM] = { real_minimum, NULL, integer_minimum },
	[HLO_MULHI] = { NULL, NULL, integer_mulhi },
	[HLO_MULTIPLY] = { real_multiply, pair_multiply, integer_multiply },
	[HLO_OR] = { NULL, NULL, integer_or },
	[HLO_POWER] = { pow, pair_power, integer_power },
	[HLO_REMAINDER] = { fmod, NULL, integer_remainder },
	[HLO_SHIFT_LEFT] = { NULL, NULL, integer_shift_left },
	[HLO_SHIFT_RIGHT_ARITHMETIC] = { NULL, NULL, integer_shift_right_arithmetic },
	[HLO_SHIFT_RIGHT_LOGICAL] = { NULL, NULL, integer_shift_right_logical },
	[HLO_SUBTRACT] = { real_subtract, pair_subtract, integer_subtract },
	[HLO_XOR] = { NULL, NULL, integer_xor },
};

#include "ir/types/element.h"

#include <math.h>

/* Which bit patterns of a float type are not numbers. */
typedef enum {
	SPECIALS_IEEE,          /* the top exponent holds infinities and NaNs */
	SPECIALS_ALL_ONES,      /* no infinity; NaN has every exponent and mantissa bit set */
	SPECIALS_NEGATIVE_ZERO, /* no infinity; NaN takes the place of -0 */
	SPECIALS_NONE,
} FloatSpecials;

typedef struct {
	FloatSpecials specials;
	int mantissa_bits, bias;
	uint64_t sign;    /* that bit; 0 for f8e8m0fnu, which has neither sign nor zero */
	uint64_t largest; /* the finite magnitude */
} FloatFormat;

static FloatFormat
float_format(HloType type)
{
	const HloTypeInfo *info = &hlo_types[type];
	uint64_t sign = UINT64_C(1) << (info->bits - 1);
	int mantissa_bits = info->mantissa_bits;
	int bias = (1 << (info->exponent_bits - 1)) - 1;
	switch (type) {
	case HLO_F4E2M1FN_TYPE:
	case HLO_F6E2M3FN_TYPE:
	case HLO_F6E3M2FN_TYPE: return (FloatFormat){ SPECIALS_NONE, mantissa_bits, bias, sign, sign - 1 };
	case HLO_F8E4M3FN_TYPE:
		return (FloatFormat){ SPECIALS_ALL_ONES, mantissa_bits, bias, sign, sign - 2 };
	case HLO_F8E8M0FNU_TYPE: return (FloatFormat){ SPECIALS_ALL_ONES, 0, bias, 0, 0xfe };
	case HLO_F8E4M3FNUZ_TYPE:
	case HLO_F8E5M2FNUZ_TYPE:
		return (FloatFormat){ SPECIALS_NEGATIVE_ZERO, mantissa_bits, bias + 1, sign, sign - 1 };
	case HLO_F8E4M3B11FNUZ_TYPE:
		return (FloatFormat){ SPECIALS_NEGATIVE_ZERO, mantissa_bits, 11, sign, sign - 1 };
	default:
		return (FloatFormat){ SPECIALS_IEEE, mantissa_bits, bias, sign,
			              sign - 1 - (UINT64_C(1) << mantissa_bits) };
	}
}

static double
decode_narrow(FloatFormat format, uint64_t bits)
{
	uint64_t magnitude = bits & ~format.sign;
	double sign = bits & format.sign ? -1 : 1;
	if (format.specials == SPECIALS_NEGATIVE_ZERO && bits == format.sign)
		return -NAN;
	if (magnitude > format.largest) {
		bool infinite = format.specials == SPECIALS_IEEE && magnitude == format.largest + 1;
		return copysign(infinite ? INFINITY : NAN, sign);
	}

	uint64_t one = UINT64_C(1) << format.mantissa_bits;
	uint64_t mantissa = magnitude & (one - 1);
	int exponent = (int)(magnitude >> format.mantissa_bits);
	if (exponent == 0 && format.sign)
		exponent = 1;
	else
		mantissa |= one;
	return sign * ldexp((double)mantissa, exponent - format.bias - format.mantissa_bits);
}

static uint64_t
encode_nan(FloatFormat format, uint64_t sign)
{
	switch (format.specials) {
	case SPECIALS_IEEE: return sign | (format.largest + 1) | UINT64_C(1) << (format.mantissa_bits - 1);
	case SPECIALS_ALL_ONES: return sign | (format.largest + 1);
	case SPECIALS_NEGATIVE_ZERO: return format.sign;
	default: return sign ^ format.sign; /* XLA gives the zero of the other sign */
	}
}

/* The bits of the nearest magnitude, which may be past the largest finite one. */
static uint64_t
round_magnitude(FloatFormat format, double magnitude)
{
	int least_field = format.sign ? 1 : 0;
	int field = magnitude == 0 ? least_field : MAX(ilogb(magnitude) + format.bias, least_field);
	/* `units` includes the implicit leading one, so rounding up carries into the exponent by itself. */
	int64_t units = llrint(ldexp(magnitude, format.mantissa_bits + format.bias - field));
	int64_t bits = (field - 1) * (INT64_C(1) << format.mantissa_bits) + units;
	return (uint64_t)MAX(bits, 0);
}

static uint64_t
encode_narrow(FloatFormat format, double value)
{
	uint64_t sign = signbit(value) ? format.sign : 0;
	if (isnan(value) || (!format.sign && value <= 0))
		return encode_nan(format, sign);

	uint64_t magnitude = isinf(value) ? UINT64_MAX : round_magnitude(format, fabs(value));
	if (magnitude == 0 && format.specials == SPECIALS_NEGATIVE_ZERO)
		return 0;
	if (magnitude <= format.largest)
		return sign | magnitude;
	switch (format.specials) {
	case SPECIALS_IEEE: return sign | (format.largest + 1);
	case SPECIALS_NONE: return sign | format.largest;
	default: return encode_nan(format, sign);
	}
}

typedef union {
	double value;
	uint64_t bits;
} DoubleBits;

double
hlo_float_from_bits(HloType type, uint64_t bits)
{
	switch (type) {
	case HLO_F64_TYPE: return (DoubleBits){ .bits = bits }.value;
	case HLO_F32_TYPE: return (FloatBits){ .bits = (uint32_t)bits }.value;
	case HLO_BF16_TYPE: return (FloatBits){ .bits = (uint32_t)bits << 16 }.value;
	default: return decode_narrow(float_format(type), bits & ((1U << hlo_types[type].bits) - 1));
	}
}

uint64_t
hlo_float_to_bits(HloType type, double value)
{
	switch (type) {
	case HLO_F64_TYPE: return (DoubleBits){ .value = value }.bits;
	case HLO_F32_TYPE: return (FloatBits){ .value = (float)value }.bits;
	default: return encode_narrow(float_format(type), value);
	}
}

bool
hlo_float_has_nan_payloads(HloType type)
{
	return float_format(type).specials == SPECIALS_IEEE;
}

uint64_t
hlo_element_bits(HloType type, const void *data, size_t i)
{
	const char *at = (const char *)data + i * (size_t)hlo_types[type].bytes;
	union {
		uint16_t two;
		uint32_t four;
		uint64_t eight;
	} word;
	switch (hlo_types[type].bytes) {
	case 1: return (uint8_t)*at;
	case 2: memcpy(&word.two, at, 2); return word.two;
	case 4: memcpy(&word.four, at, 4); return word.four;
	default: memcpy(&word.eight, at, 8); return word.eight;
	}
}

void
hlo_element_set_bits(HloType type, void *data, size_t i, uint64_t bits)
{
	char *at = (char *)data + i * (size_t)hlo_types[type].bytes;
	switch (hlo_types[type].bytes) {
	case 1: *at = (char)bits; break;
	case 2: memcpy(at, &(uint16_t){ (uint16_t)bits }, 2); break;
	case 4: memcpy(at, &(uint32_t){ (uint32_t)bits }, 4); break;
	default: memcpy(at, &bits, 8);
	}
}

int64_t
hlo_int_wrap(HloType type, int64_t value)
{
	int spare = 64 - hlo_types[type].bits;
	uint64_t high = (uint64_t)value << spare;
	switch (hlo_types[type].kind) {
	case HLO_CLASS_PRED: return value != 0;
	case HLO_CLASS_SIGNED: return (int64_t)high >> spare;
	default: return (int64_t)(high >> spare);
	}
}

int64_t
hlo_element_int(HloType type, const void *data, size_t i)
{
	return hlo_int_wrap(type, (int64_t)hlo_element_bits(type, data, i));
}

double
hlo_element_double(HloType type, const void *data, size_t i)
{
	if (hlo_type_is_float(type))
		return hlo_float_from_bits(type, hlo_element_bits(type, data, i));
	int64_t value = hlo_element_int(type, data, i);
	return type == HLO_U64_TYPE ? (double)(uint64_t)value : (double)value;
}

void
hlo_element_set_int(HloType type, void *data, size_t i, int64_t value)
{
	hlo_element_set_bits(type, data, i, (uint64_t)hlo_int_wrap(type, value));
}

void
hlo_element_set_double(HloType type, void *data, size_t i, double value)
{
	hlo_element_set_bits(type, data, i, hlo_float_to_bits(type, value));
}

static void
append_nan(GString *out, HloType type, uint64_t bits)
{
	FloatFormat format = float_format(type);
	g_string_append(out, bits & format.sign ? "-nan" : "nan");
	if (format.specials != SPECIALS_IEEE)
		return;
	uint64_t one = UINT64_C(1) << format.mantissa_bits;
	uint64_t payload = bits & (one - 1);
	if (payload != one / 2)
		g_string_append_printf(out, "(0x%" PRIx64 ")", payload);
}

/* XLA's precisions: the usual one, and the one for a value that would not read back from it. */
static const char *
float_conversion(HloType type, bool exact)
{
	switch (type) {
	case HLO_F64_TYPE: return exact ? "%.17g" : "%.15g";
	case HLO_F32_TYPE: return exact ? "%.9g" : "%.6g";
	case HLO_F16_TYPE: return "%.5g";
	case HLO_BF16_TYPE: return "%.4g";
	default: return exact || hlo_types[type].mantissa_bits >= 3 ? "%.3g" : "%.2g";
	}
}

static void
append_float(GString *out, HloType type, uint64_t bits)
{
	double value = hlo_float_from_bits(type, bits);
	if (isnan(value)) {
		append_nan(out, type, bits);
		return;
	}
	/* XLA would read "-0" as the integer, and lose the sign. */
	if (value == 0 && signbit(value)) {
		g_string_append(out, "-0.0");
		return;
	}
	char text[G_ASCII_DTOSTR_BUF_SIZE];
	g_ascii_formatd(text, sizeof text, float_conversion(type, false), value);
	if (hlo_float_to_bits(type, g_ascii_strtod(text, NULL)) != bits)
		g_ascii_formatd(text, sizeof text, float_conversion(type, true), value);
	g_string_append(out, text);
}

void
hlo_element_append(GString *out, HloType type, const void *data, size_t i)
{
	switch (hlo_types[type].kind) {
	case HLO_CLASS_PRED: g_string_append(out, hlo_element_int(type, data, i) ? "true" : "false"); break;
	case HLO_CLASS_SIGNED: hlo_int_append(out, hlo_element_int(type, data, i)); break;
	case HLO_CLASS_UNSIGNED:
		g_string_append_printf(out, "%" PRIu64, (uint64_t)hlo_element_int(type, data, i));
		break;
	case HLO_CLASS_FLOAT: append_float(out, type, hlo_element_bits(type, data, i)); break;
	case HLO_CLASS_COMPLEX:
		g_string_append_c(out, '(');
		hlo_element_append(out, hlo_component_type(type), data, 2 * i);
		g_string_append(out, ", ");
		hlo_element_append(out, hlo_component_type(type), data, 2 * i + 1);
		g_string_append_c(out, ')');
		break;
	case HLO_CLASS_OTHER: g_assert_not_reached();
	}
}

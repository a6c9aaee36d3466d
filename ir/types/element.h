/* Single elements in memory. Each takes hlo_types[type].bytes bytes, in the machine's byte order. A narrow
 * float is its bit pattern, a narrow signed integer is sign-extended to its byte, and pred is 0 or 1. */
#ifndef HLOSH_IR_TYPES_ELEMENT_H
#define HLOSH_IR_TYPES_ELEMENT_H

#include "ir/types/type.h"

typedef union {
	float value;
	uint32_t bits;
} FloatBits;

/* Between the bit pattern of any float type and a double. Rounds to nearest even; overflow and NaN come out
 * as XLA's convert gives them. */
double hlo_float_from_bits(HloType type, uint64_t bits);
uint64_t hlo_float_to_bits(HloType type, double value);

/* It has infinities, and NaNs that differ in their mantissas. */
bool hlo_float_has_nan_payloads(HloType type);

/* `value` cut to the bits of pred or an integer type, and extended again. */
int64_t hlo_int_wrap(HloType type, int64_t value);

/* The float type of a complex number's parts; any other type itself. */
static inline HloType
hlo_component_type(HloType type)
{
	if (!hlo_type_is_complex(type))
		return type;
	return type == HLO_C64_TYPE ? HLO_F32_TYPE : HLO_F64_TYPE;
}

/* The bytes of element `i` as one number, for any type but c128. */
uint64_t hlo_element_bits(HloType type, const void *data, size_t i);
void hlo_element_set_bits(HloType type, void *data, size_t i, uint64_t bits);

/* Element `i` of `data`. The int forms take pred and integers (a u64 as its bits) and wrap on storing.
 * The double getter takes any type but complex, the setter floats. A complex array is a float array of twice
 * the length. */
int64_t hlo_element_int(HloType type, const void *data, size_t i);
double hlo_element_double(HloType type, const void *data, size_t i);
void hlo_element_set_int(HloType type, void *data, size_t i, int64_t value);
void hlo_element_set_double(HloType type, void *data, size_t i, double value);

/* Appends element `i` of any array type, in text that reads back to the same bits. */
void hlo_element_append(GString *out, HloType type, const void *data, size_t i);

#endif

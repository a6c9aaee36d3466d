/* Element types. */
#ifndef HLOSH_IR_TYPES_TYPE_H
#define HLOSH_IR_TYPES_TYPE_H

#include "ir/base/arena.h"

typedef enum {
#define TYPE(id, ...) HLO_##id##_TYPE,
#include "ir/types/types.def"
#undef TYPE
	HLO_TYPE_COUNT
} HloType;

typedef enum {
	HLO_CLASS_PRED,
	HLO_CLASS_SIGNED,
	HLO_CLASS_UNSIGNED,
	HLO_CLASS_FLOAT,
	HLO_CLASS_COMPLEX,
	HLO_CLASS_OTHER, /* not an array */
} HloTypeClass;

/* Sets of element types, by class. */
typedef enum {
	TYPES_PRED = 1 << HLO_CLASS_PRED,
	TYPES_SIGNED = 1 << HLO_CLASS_SIGNED,
	TYPES_UNSIGNED = 1 << HLO_CLASS_UNSIGNED,
	TYPES_FLOAT = 1 << HLO_CLASS_FLOAT,
	TYPES_COMPLEX = 1 << HLO_CLASS_COMPLEX,
	TYPES_INTEGER = TYPES_SIGNED | TYPES_UNSIGNED,
	TYPES_BITS = TYPES_PRED | TYPES_INTEGER,
	TYPES_INEXACT = TYPES_FLOAT | TYPES_COMPLEX,
	TYPES_WITH_SIGN = TYPES_SIGNED | TYPES_INEXACT,
	TYPES_NUMERIC = TYPES_INTEGER | TYPES_INEXACT,
	TYPES_ANY = TYPES_PRED | TYPES_NUMERIC,
} HloTypeSet;

typedef struct {
	const char *name;
	HloTypeClass kind;
	int bits;
	int bytes; /* one element in memory; a type under 8 bits takes a byte */
	int exponent_bits, mantissa_bits;
} HloTypeInfo;

extern const HloTypeInfo hlo_types[HLO_TYPE_COUNT];

/* Knows the names that can stand before `[`: neither "tuple" nor "buffer". */
bool hlo_type_from_name(HloText name, HloType *type);

static inline bool
hlo_type_is_integer(HloType type)
{
	return hlo_types[type].kind == HLO_CLASS_SIGNED || hlo_types[type].kind == HLO_CLASS_UNSIGNED;
}

static inline bool
hlo_type_is_float(HloType type)
{
	return hlo_types[type].kind == HLO_CLASS_FLOAT;
}

static inline bool
hlo_type_is_complex(HloType type)
{
	return hlo_types[type].kind == HLO_CLASS_COMPLEX;
}

#endif

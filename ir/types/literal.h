/* The values of constants. */
#ifndef HLOSH_IR_TYPES_LITERAL_H
#define HLOSH_IR_TYPES_LITERAL_H

#include "ir/types/shape.h"

/* Immutable once it is in a module. */
typedef struct HloLiteral HloLiteral;
struct HloLiteral {
	const HloShape *shape; /* plain: the data is in row-major order whatever the instruction's layout */
	bool elided;           /* written as `{...}`, in whole or in part: the value is unknown */
	void *data;            /* arrays: see ir/types/element.h */
	HloLiteral **elements; /* tuples */
	HloText text;          /* as it was read; empty if it was made here, or read in an old spelling */
};

/* All zero. The shape must be bounded, and the caller has checked that its size is reasonable. */
HloLiteral *hlo_literal_new(HloArena *arena, const HloShape *shape);
/* Every element is `value`, converted to the array's type. */
HloLiteral *hlo_literal_filled(HloArena *arena, const HloShape *array, double value);

/* The one number that stands for a whole array in `f32[9] constant(0)`; empty for any other literal. */
HloText hlo_literal_bare_number(const HloLiteral *literal);

/* Bit for bit. An elided literal equals only itself. */
bool hlo_literal_equal(const HloLiteral *a, const HloLiteral *b);
uint64_t hlo_literal_hash(const HloLiteral *literal);

/* As inside `constant(...)`, in XLA's spacing, on one line. */
void hlo_literal_append(GString *out, const HloLiteral *literal);
/* With a shape before each array, as in `literal=` and in `:eval`. */
void hlo_literal_append_shaped(GString *out, const HloLiteral *literal);

#endif

/* What an instruction gives when it runs. Values are shared by count, and never change once shared. */
#ifndef HLOSH_IR_EVAL_VALUES_VALUE_H
#define HLOSH_IR_EVAL_VALUES_VALUE_H

#include "ir/types/literal.h"

typedef struct HloValue HloValue;
struct HloValue {
	const HloShape *shape; /* an array's is plain, with the sizes that its dynamic dimensions have now */
	void *data;            /* arrays: in row-major order, as in ir/types/element.h */
	HloValue **elements;   /* tuples */

	HloValue *owner; /* of `data`, if that is another value's */
	size_t references;

	/* Only while NaNs are traced: see marks.h. */
	HloValue *marks;
	bool traced;
};

/* An array's data is not set; a tuple's elements are NULL. */
HloValue *hlo_value_new(const HloShape *shape);
HloValue *hlo_value_zeros(const HloShape *shape);
/* The same bytes under another array shape. */
HloValue *hlo_value_view(HloValue *array, const HloShape *shape);
/* An array with data of its own. */
HloValue *hlo_value_clone(const HloValue *array);

HloValue *hlo_value_ref(HloValue *value);
/* Takes NULL too. */
void hlo_value_unref(HloValue *value);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HloValue, hlo_value_unref)

/* An array that owns a reference to each of its values. */
GPtrArray *hlo_value_list_new(void);
GPtrArray *hlo_value_list_of(HloValue *const *values, size_t count);

/* Borrowed. */
HloValue *hlo_value_leaf(HloValue *value, size_t leaf);

/* The literal must not be elided. */
HloValue *hlo_value_of_literal(const HloLiteral *literal);
HloLiteral *hlo_value_to_literal(HloArena *arena, const HloValue *value);

/* Between arrays of one element type. */
static inline void
hlo_value_copy_element(HloValue *to, int64_t at, const HloValue *from, int64_t source)
{
	int64_t width = hlo_types[to->shape->type].bytes;
	memcpy((char *)to->data + at * width, (const char *)from->data + source * width, (size_t)width);
}

/* Bit for bit. */
bool hlo_value_identical(const HloValue *a, const HloValue *b);

#endif

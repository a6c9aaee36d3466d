#include "ir/types/literal.h"

#include "ir/base/intern.h"
#include "ir/types/element.h"

HloLiteral *
hlo_literal_new(HloArena *arena, const HloShape *shape)
{
	HloLiteral *literal = hlo_arena_new(arena, HloLiteral, 1);
	literal->shape = shape->plain;
	if (!hlo_shape_is_tuple(shape)) {
		literal->data = hlo_arena_alloc(arena, (size_t)shape->bytes);
		return literal;
	}
	literal->elements = hlo_arena_new(arena, HloLiteral *, shape->n_elements);
	for (size_t i = 0; i < shape->n_elements; i++)
		literal->elements[i] = hlo_literal_new(arena, shape->elements[i]);
	return literal;
}

HloLiteral *
hlo_literal_filled(HloArena *arena, const HloShape *array, double value)
{
	HloLiteral *literal = hlo_literal_new(arena, array);
	HloType type = hlo_component_type(array->type);
	size_t step = hlo_type_is_complex(array->type) ? 2 : 1;
	for (size_t i = 0; i < (size_t)array->count; i++) {
		if (hlo_type_is_float(type))
			hlo_element_set_double(type, literal->data, i * step, value);
		else
			hlo_element_set_int(type, literal->data, i, (int64_t)value);
	}
	return literal;
}

HloText
hlo_literal_bare_number(const HloLiteral *literal)
{
	HloText text = literal->text;
	return literal->elided && text.n && !strchr("{(", text.at[0]) ? text : (HloText){ 0 };
}

bool
hlo_literal_equal(const HloLiteral *a, const HloLiteral *b)
{
	if (a == b)
		return true;
	if (a->shape != b->shape || a->elided || b->elided)
		return false;
	if (!hlo_shape_is_tuple(a->shape))
		return a->shape->count <= 0 || memcmp(a->data, b->data, (size_t)a->shape->bytes) == 0;
	for (size_t i = 0; i < a->shape->n_elements; i++)
		if (!hlo_literal_equal(a->elements[i], b->elements[i]))
			return false;
	return true;
}

uint64_t
hlo_literal_hash(const HloLiteral *literal)
{
	const HloShape *shape = literal->shape;
	uint64_t hash = hlo_hash_mix(shape->type, (uint64_t)shape->count);
	if (literal->elided)
		return hash;
	if (shape->count > 0)
		return hlo_hash_mix(hash, hlo_hash_bytes(literal->data, (size_t)shape->bytes));
	for (size_t i = 0; hlo_shape_is_tuple(shape) && i < shape->n_elements; i++)
		hash = hlo_hash_mix(hash, hlo_literal_hash(literal->elements[i]));
	return hash;
}

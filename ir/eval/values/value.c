#include "ir/eval/values/value.h"

static size_t
payload_bytes(const HloShape *shape)
{
	if (hlo_shape_is_tuple(shape))
		return shape->n_elements * sizeof(HloValue *);
	return (size_t)shape->count * (size_t)hlo_types[shape->type].bytes;
}

/* With each dynamic dimension at its bound. */
static const HloShape *
fixed_shape(const HloShape *shape)
{
	return shape->dynamic ? hlo_shape_array(shape->type, hlo_shape_dims(shape)) : shape->plain;
}

HloValue *
hlo_value_new(const HloShape *shape)
{
	HloValue *value = g_malloc(sizeof *value + payload_bytes(shape));
	*value = (HloValue){ .shape = fixed_shape(shape), .references = 1 };
	if (hlo_shape_is_tuple(shape))
		value->elements = memset(value + 1, 0, payload_bytes(shape));
	else
		value->data = value + 1;
	return value;
}

HloValue *
hlo_value_zeros(const HloShape *shape)
{
	HloValue *value = hlo_value_new(shape);
	if (value->data)
		memset(value->data, 0, payload_bytes(shape));
	for (size_t i = 0; value->elements && i < shape->n_elements; i++)
		value->elements[i] = hlo_value_zeros(shape->elements[i]);
	return value;
}

HloValue *
hlo_value_view(HloValue *array, const HloShape *shape)
{
	HloValue *view = g_new(HloValue, 1);
	*view = (HloValue){ .shape = fixed_shape(shape),
		            .data = array->data,
		            .owner = hlo_value_ref(array->owner ? array->owner : array),
		            .references = 1 };
	return view;
}

HloValue *
hlo_value_clone(const HloValue *array)
{
	HloValue *clone = hlo_value_new(array->shape);
	memcpy(clone->data, array->data, payload_bytes(array->shape));
	return clone;
}

HloValue *
hlo_value_ref(HloValue *value)
{
	value->references++;
	return value;
}

void
hlo_value_unref(HloValue *value)
{
	if (!value || --value->references > 0)
		return;
	for (size_t i = 0; value->elements && i < value->shape->n_elements; i++)
		hlo_value_unref(value->elements[i]);
	hlo_value_unref(value->owner);
	hlo_value_unref(value->marks);
	g_free(value);
}

GPtrArray *
hlo_value_list_new(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)hlo_value_unref);
}

GPtrArray *
hlo_value_list_of(HloValue *const *values, size_t count)
{
	GPtrArray *list = hlo_value_list_new();
	for (size_t i = 0; i < count; i++)
		g_ptr_array_add(list, hlo_value_ref(values[i]));
	return list;
}

HloValue *
hlo_value_leaf(HloValue *value, size_t leaf)
{
	int64_t index[HLO_MAX_NESTING];
	size_t depth = hlo_shape_leaf_index(value->shape, leaf, index);
	for (size_t level = 0; level < depth; level++)
		value = value->elements[index[level]];
	return value;
}

HloValue *
hlo_value_of_literal(const HloLiteral *literal)
{
	HloValue *value = hlo_value_new(literal->shape);
	if (value->data && literal->data)
		memcpy(value->data, literal->data, payload_bytes(value->shape));
	for (size_t i = 0; value->elements && i < value->shape->n_elements; i++)
		value->elements[i] = hlo_value_of_literal(literal->elements[i]);
	return value;
}

HloLiteral *
hlo_value_to_literal(HloArena *arena, const HloValue *value)
{
	HloLiteral *literal = hlo_arena_new(arena, HloLiteral, 1);
	literal->shape = value->shape;
	if (value->data) {
		literal->data = hlo_arena_copy(arena, value->data, payload_bytes(value->shape));
		return literal;
	}
	literal->elements = hlo_arena_new(arena, HloLiteral *, value->shape->n_elements);
	for (size_t i = 0; i < value->shape->n_elements; i++)
		literal->elements[i] = hlo_value_to_literal(arena, value->elements[i]);
	return literal;
}

bool
hlo_value_identical(const HloValue *a, const HloValue *b)
{
	if (a->shape != b->shape)
		return false;
	if (a->data)
		return memcmp(a->data, b->data, payload_bytes(a->shape)) == 0;
	for (size_t i = 0; i < a->shape->n_elements; i++)
		if (!hlo_value_identical(a->elements[i], b->elements[i]))
			return false;
	return true;
}

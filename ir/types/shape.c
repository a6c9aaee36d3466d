#include "ir/types/shape.h"

#include "ir/base/intern.h"

/* Arrays go by their text, which lets the reader find one without taking it apart; tuples and buffers go by
 * their elements' addresses. */
static HloTable arrays, tuples, buffers;

static bool
count_elements(HloInts dims, uint64_t dynamic, int64_t *count)
{
	int64_t nonzero = 1;
	bool empty = false, unbounded = false;
	for (size_t d = 0; d < dims.n; d++) {
		if (dims.at[d] == HLO_UNBOUNDED && (dynamic >> d & 1))
			unbounded = true;
		else if (dims.at[d] == 0)
			empty = true;
		else if (dims.at[d] < 0 || __builtin_mul_overflow(nonzero, dims.at[d], &nonzero))
			return false;
	}
	*count = empty ? 0 : nonzero;
	if (unbounded)
		*count = HLO_UNBOUNDED;
	return nonzero <= HLO_MAX_ELEMENTS;
}

static void
append_array(GString *out, HloType type, HloInts dims, uint64_t dynamic, const HloLayout *layout)
{
	g_string_append(out, hlo_types[type].name);
	g_string_append_c(out, '[');
	for (size_t d = 0; d < dims.n; d++) {
		if (d)
			g_string_append_c(out, ',');
		if (dims.at[d] == HLO_UNBOUNDED) {
			g_string_append_c(out, '?');
			continue;
		}
		if (dynamic >> d & 1)
			g_string_append(out, "<=");
		hlo_int_append(out, dims.at[d]);
	}
	g_string_append_c(out, ']');
	if (layout)
		g_string_append(out, layout->text);
}

const HloShape *
hlo_shape_array_full(HloType type, HloInts dims, uint64_t dynamic, const HloLayout *layout)
{
	static GString *text;
	int64_t count;
	if (dims.n > HLO_MAX_RANK || !count_elements(dims, dynamic, &count))
		return NULL;
	g_assert(type < HLO_TUPLE_TYPE && (!layout || layout->rank == dims.n));
	if (layout && dims.n == 0 && layout == layout->bare)
		layout = NULL;
	if (dims.n < 64)
		dynamic &= ((uint64_t)1 << dims.n) - 1;

	text = text ? g_string_truncate(text, 0) : g_string_new(NULL);
	append_array(text, type, dims, dynamic, layout);
	HloSlot *slot = hlo_table_claim(&arrays, hlo_interned_arena(), (HloText){ text->str, text->len });
	if (slot->value)
		return slot->value;

	HloShape *shape = slot->value = hlo_arena_new(hlo_interned_arena(), HloShape, 1);
	*shape =
	    (HloShape){ .type = type, .n_leaves = 1, .plain = shape, .filled = shape, .text = slot->key };
	if (hlo_types[type].kind == HLO_CLASS_OTHER)
		return shape;
	shape->rank = dims.n;
	shape->dims = hlo_intern_ints(dims).at;
	shape->dynamic = dynamic;
	shape->count = count;
	shape->bytes = saturating_product(MAX(count, 0), hlo_types[type].bytes);
	shape->has_layout = layout != NULL;
	shape->layout = layout ? layout : hlo_layout_row_major(dims.n);
	if (layout)
		shape->plain = hlo_shape_array_full(type, dims, dynamic, NULL);
	else
		shape->filled = hlo_shape_array_full(type, dims, dynamic, shape->layout);
	return shape;
}

const HloShape *
hlo_shape_array(HloType type, HloInts dims)
{
	return hlo_shape_array_full(type, dims, 0, NULL);
}

const HloShape *
hlo_shape_scalar(HloType type)
{
	static const HloShape *known[HLO_TYPE_COUNT];
	if (!known[type])
		known[type] = hlo_shape_array(type, (HloInts){ 0 });
	return known[type];
}

const HloShape *
hlo_shape_lookup(HloText text)
{
	return hlo_table_find(&arrays, text);
}

const HloShape *
hlo_shape_with_layout(const HloShape *array, const HloLayout *layout)
{
	if (!layout)
		return array->plain;
	if (layout == array->layout)
		return array->filled;
	if (layout == array->plain->layout)
		return array->plain->filled;
	return hlo_shape_array_full(array->type, hlo_shape_dims(array), array->dynamic, layout);
}

const HloShape *
hlo_shape_with_type(const HloShape *array, HloType type)
{
	if (type == array->type)
		return array;
	return hlo_shape_array_full(type, hlo_shape_dims(array), array->dynamic,
	                            array->has_layout ? array->layout : NULL);
}

static const HloShape *
compound(HloType type, const HloShape *const *elements, size_t count)
{
	HloTable *table = type == HLO_TUPLE_TYPE ? &tuples : &buffers;
	HloText key = { (const char *)elements, count * sizeof(HloShape *) };
	const HloShape *known = hlo_table_find(table, key);
	if (known)
		return known;

	HloShape made = { .type = type, .n_elements = count };
	for (size_t i = 0; i < count; i++) {
		made.n_leaves += elements[i]->n_leaves;
		made.n_parts += elements[i]->n_parts + 1;
		made.depth = MAX(made.depth, elements[i]->depth);
		made.bytes = saturating_sum(made.bytes, elements[i]->bytes);
	}
	if (++made.depth > HLO_MAX_NESTING || made.n_parts > HLO_MAX_LEAVES)
		return NULL;

	HloSlot *slot = hlo_table_claim(table, hlo_interned_arena(), key);
	HloShape *shape = slot->value = hlo_arena_copy(hlo_interned_arena(), &made, sizeof made);
	shape->elements = (const void *)slot->key;
	size_t *first_leaf = hlo_arena_new(hlo_interned_arena(), size_t, count);
	for (size_t i = 1; i < count; i++)
		first_leaf[i] = first_leaf[i - 1] + elements[i - 1]->n_leaves;
	shape->first_leaf = first_leaf;

	g_autofree const HloShape **variants = g_new(const HloShape *, count + 1);
	for (size_t i = 0; i < count; i++)
		variants[i] = elements[i]->plain;
	shape->plain = compound(type, variants, count);
	for (size_t i = 0; i < count; i++)
		variants[i] = elements[i]->filled;
	shape->filled = compound(type, variants, count);
	return shape;
}

const HloShape *
hlo_shape_tuple(const HloShape *const *elements, size_t count)
{
	return compound(HLO_TUPLE_TYPE, elements, count);
}

const HloShape *
hlo_shape_buffer(const HloShape *array)
{
	return compound(HLO_BUFFER_TYPE, &array, 1);
}

/* The last element that starts at or before the leaf, which passes over empty tuples. */
static size_t
element_holding(const HloShape *tuple, size_t leaf)
{
	size_t low = 0, high = tuple->n_elements;
	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;
		if (tuple->first_leaf[middle] <= leaf)
			low = middle;
		else
			high = middle;
	}
	return low;
}

const HloShape *
hlo_shape_leaf(const HloShape *shape, size_t leaf)
{
	while (hlo_shape_is_tuple(shape)) {
		size_t element = element_holding(shape, leaf);
		leaf -= shape->first_leaf[element];
		shape = shape->elements[element];
	}
	return shape;
}

size_t
hlo_shape_leaf_index(const HloShape *shape, size_t leaf, int64_t index[HLO_MAX_NESTING])
{
	size_t length = 0;
	while (hlo_shape_is_tuple(shape)) {
		size_t element = element_holding(shape, leaf);
		index[length++] = (int64_t)element;
		leaf -= shape->first_leaf[element];
		shape = shape->elements[element];
	}
	return length;
}

const HloShape *
hlo_shape_at(const HloShape *shape, HloInts index, size_t *first_leaf)
{
	size_t leaf = 0;
	for (size_t i = 0; i < index.n; i++) {
		if (!hlo_shape_is_tuple(shape) || (uint64_t)index.at[i] >= shape->n_elements)
			return NULL;
		leaf += shape->first_leaf[index.at[i]];
		shape = shape->elements[index.at[i]];
	}
	if (first_leaf)
		*first_leaf = leaf;
	return shape;
}

void
hlo_list_separator_append(GString *out, size_t position, bool index_comments)
{
	if (position == 0)
		return;
	g_string_append_len(out, ", ", 2);
	if (index_comments && position % 5 == 0) {
		g_string_append(out, "/*index=");
		hlo_int_append(out, (int64_t)position);
		g_string_append(out, "*/");
	}
}

void
hlo_shape_append(GString *out, const HloShape *shape, bool index_comments)
{
	if (shape->text) {
		g_string_append(out, shape->text);
		return;
	}
	g_string_append(out, hlo_shape_is_tuple(shape) ? "(" : "b(");
	for (size_t i = 0; i < shape->n_elements; i++) {
		hlo_list_separator_append(out, i, index_comments);
		hlo_shape_append(out, shape->elements[i], index_comments);
	}
	g_string_append_c(out, ')');
}

const char *
hlo_shape_text(const HloShape *shape)
{
	if (shape->text)
		return shape->text;
	g_autoptr(GString) text = g_string_new(NULL);
	hlo_shape_append(text, shape, false);
	return hlo_intern_string((HloText){ text->str, text->len });
}

#include "ir/types/shape_match.h"

#include "ir/base/intern.h"

enum { MOST_PARTS_SHOWN = 12 };

static bool
same_container(const HloShape *a, const HloShape *b)
{
	return a->type == b->type && a->n_elements == b->n_elements;
}

/* The number of leading elements that match. */
static size_t
matching_elements(const HloShape *a, const HloShape *b, HloMatch match)
{
	size_t i = 0;
	while (i < a->n_elements && hlo_shapes_match(a->elements[i], b->elements[i], match))
		i++;
	return i;
}

bool
hlo_shapes_match(const HloShape *a, const HloShape *b, HloMatch match)
{
	if (hlo_shape_compatible(a, b))
		return true;
	if (!hlo_shape_is_array(a) || !hlo_shape_is_array(b))
		return same_container(a, b) && matching_elements(a, b, match) == a->n_elements;
	for (size_t d = 0; a->rank == b->rank && d < a->rank; d++)
		if (!hlo_sizes_match(a->dims[d], b->dims[d]))
			return false;
	return a->rank == b->rank && hlo_types_match(a->type, b->type, match);
}

const char *
hlo_shape_brief(const HloShape *shape)
{
	if (shape->n_parts <= MOST_PARTS_SHOWN)
		return hlo_shape_text(shape->plain);
	g_autofree char *text = g_strdup_printf("a tuple of %zu", shape->n_elements);
	return hlo_intern_string(hlo_text(text));
}

char *
hlo_describe_mismatch(const HloShape *expected, const HloShape *found, HloMatch match)
{
	int64_t index[HLO_MAX_NESTING];
	size_t depth = 0;
	while (hlo_shape_is_tuple(expected) && same_container(expected, found)) {
		size_t element = matching_elements(expected, found, match);
		index[depth++] = (int64_t)element;
		expected = expected->elements[element];
		found = found->elements[element];
	}
	GString *text = g_string_new(NULL);
	g_string_printf(text, "expected %s", hlo_shape_brief(expected));
	if (depth) {
		g_string_append(text, " at index {");
		hlo_ints_append(text, (HloInts){ index, depth }, ",");
		g_string_append_c(text, '}');
	}
	g_string_append_printf(text, ", found %s", hlo_shape_brief(found));
	return g_string_free(text, false);
}

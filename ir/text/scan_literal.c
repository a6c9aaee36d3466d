/* Reading the values of constants. */
#include <math.h>

#include "ir/text/read.h"
#include "ir/text/scanner.h"
#include "ir/types/element.h"

/* A sparse literal is the only kind that takes more memory than its text suggests. */
enum { MOST_SPARSE_ELEMENTS = 1 << 16 };

typedef struct {
	Scanner *s;
	const HloShape *shape;
	GString *data; /* grows with the text, so that a huge shape alone allocates nothing */
	bool elided;
	bool respell; /* today's XLA would not read the text */
} LiteralReader;

static bool
fail_range(LiteralReader *r, const char *start)
{
	return scan_fail(r->s, start, "%.*s is out of range for %s; use a wider type",
	                 (int)(r->s->at - start), start, hlo_types[r->shape->type].name);
}

static bool
scan_integer(LiteralReader *r, void *element)
{
	Scanner *s = r->s;
	HloType type = r->shape->type;
	bool negative = scan_peek(s) == '-';
	const char *start = s->at;
	int64_t value = 0;
	if (type == HLO_PRED_TYPE && scan_take_word(s, "true"))
		value = 1;
	else if (!(type == HLO_PRED_TYPE && scan_take_word(s, "false")) && !scan_int(s, &value))
		return false;
	if (*s->at == '.' || *s->at == 'e' || *s->at == 'E')
		return scan_fail(s, start, "%s takes whole numbers; write it without a fraction or exponent",
		                 hlo_types[type].name);

	bool takes_any = type == HLO_PRED_TYPE || type == HLO_U64_TYPE;
	if (!takes_any && (hlo_int_wrap(type, value) != value || (value < 0 && !negative)))
		return fail_range(r, start);
	hlo_element_set_int(type, element, 0, value);
	return true;
}

/* From just after "nan". */
static bool
scan_nan_payload(Scanner *s, HloType type, uint64_t *bits)
{
	const char *start = s->at;
	if (!g_str_has_prefix(start, "(0x"))
		return true;
	char *end;
	uint64_t payload = g_ascii_strtoull(start + 1, &end, 16);
	uint64_t mask = (UINT64_C(1) << hlo_types[type].mantissa_bits) - 1;
	if (*end != ')' || payload == 0 || payload > mask)
		return scan_fail(s, start,
		                 "this is no NaN payload of %s; write 0x1 to 0x%" PRIx64 ", or plain nan",
		                 hlo_types[type].name, mask);
	s->at = end + 1;
	if (hlo_float_has_nan_payloads(type))
		*bits = (*bits & ~mask) | payload;
	return true;
}

static bool
scan_float(LiteralReader *r, void *element, size_t component)
{
	Scanner *s = r->s;
	HloType type = hlo_component_type(r->shape->type);
	char first = scan_peek(s);
	const char *start = s->at;
	const char *word = start + (first == '-');
	uint64_t bits;
	if (g_str_has_prefix(word, "nan") && !g_ascii_isalnum(word[3])) {
		s->at = word + 3;
		bits = hlo_float_to_bits(type, first == '-' ? -NAN : NAN);
		if (!scan_nan_payload(s, type, &bits))
			return false;
	} else {
		double value;
		if (!scan_double(s, &value))
			return false;
		bits = hlo_float_to_bits(type, value);
		if (*word != 'i' && !isfinite(hlo_float_from_bits(type, bits)))
			return fail_range(r, start);
	}
	r->respell |= first == '+' || first == '.';
	hlo_element_set_bits(type, element, component, bits);
	return true;
}

static bool
scan_element(LiteralReader *r, void *element)
{
	Scanner *s = r->s;
	if (hlo_type_is_float(r->shape->type))
		return scan_float(r, element, 0);
	if (!hlo_type_is_complex(r->shape->type))
		return scan_integer(r, element);
	return scan_expect(s, '(') && scan_float(r, element, 0) && scan_expect(s, ',') &&
	       scan_float(r, element, 1) && scan_expect(s, ')');
}

static bool
scan_next_element(LiteralReader *r)
{
	char element[16];
	const char *previous_end = r->s->at;
	/* As in "1-2": the printer could not tell the spellings apart. */
	r->respell |= *previous_end == '-' && !strchr("{, \t\n", previous_end[-1]);
	if (!scan_element(r, element))
		return false;
	g_string_append_len(r->data, element, hlo_types[r->shape->type].bytes);
	return true;
}

/* Until 2018 a row of pred was printed with no separators: {1001}. */
static bool
take_packed_row(LiteralReader *r, int64_t size)
{
	Scanner *s = r->s;
	if (r->shape->type != HLO_PRED_TYPE || size < 2 || !scan_peek(s))
		return false;
	if ((int64_t)strspn(s->at, "01") != size || s->at[size] != '}')
		return false;
	for (; *s->at != '}'; s->at++)
		g_string_append_c(r->data, *s->at == '1');
	s->at++;
	r->respell = true;
	return true;
}

static bool
scan_dimension(LiteralReader *r, size_t dimension)
{
	Scanner *s = r->s;
	if (dimension == r->shape->rank)
		return scan_next_element(r);
	if (!scan_expect(s, '{'))
		return false;
	int64_t size = r->shape->dims[dimension];
	if (dimension + 1 == r->shape->rank && take_packed_row(r, size))
		return true;

	int64_t seen = 0;
	for (; scan_peek(s) != '}'; seen++) {
		if (*s->at == '.' && scan_take_text(s, "...")) {
			r->elided = true;
			return scan_expect(s, '}');
		}
		if (seen == size && (!*s->at || *s->at == ')'))
			return scan_expected(s, "'}'");
		if (seen == size)
			return scan_fail(s, s->at,
			                 "too many items: dimension %zu of %s has %" PRId64
			                 "; remove some, or change the shape",
			                 dimension, hlo_shape_text(r->shape), size);
		if (!scan_dimension(r, dimension + 1))
			return false;
		scan_take(s, ',');
	}
	bool skips_empty_rows = seen == 0 && dimension == 0 && r->shape->count == 0;
	r->respell |= skips_empty_rows && size > 0;
	if (seen < size && !skips_empty_rows)
		return scan_fail(s, s->at,
		                 "too few items: dimension %zu of %s has %" PRId64 ", not %" PRId64
		                 "; add the rest, or change the shape",
		                 dimension, hlo_shape_text(r->shape), size, seen);
	return scan_expect(s, '}');
}

/* "{1: 2, ...}" or "{[0, 1]: 2, ...}" */
static bool
at_sparse_entries(Scanner s)
{
	if (!scan_take(&s, '{'))
		return false;
	return scan_peek(&s) == '[' || s.at[strspn(s.at, "0123456789")] == ':';
}

static bool
scan_sparse_position(LiteralReader *r, size_t *position)
{
	Scanner *s = r->s;
	bool listed = scan_peek(s) == '[';
	const char *start = s->at;
	int64_t only;
	HloInts index = { &only, 1 };
	if (!(listed ? scan_ints(s, '[', ']', &index) : scan_int(s, &only)))
		return false;
	bool inside = index.n == r->shape->rank;
	*position = 0;
	for (size_t d = 0; inside && d < index.n; d++) {
		inside = index.at[d] >= 0 && index.at[d] < r->shape->dims[d];
		*position = *position * (size_t)r->shape->dims[d] + (size_t)index.at[d];
	}
	return inside ||
	       scan_fail(s, start, "this index is outside %s; correct one of them", hlo_shape_text(r->shape));
}

static bool
scan_sparse_entries(LiteralReader *r)
{
	Scanner *s = r->s;
	if (r->shape->count > MOST_SPARSE_ELEMENTS)
		return scan_fail(s, s->at,
		                 "a sparse constant may have at most %d elements; write {...} instead",
		                 MOST_SPARSE_ELEMENTS);
	size_t width = (size_t)hlo_types[r->shape->type].bytes;
	g_string_set_size(r->data, (size_t)r->shape->count * width);
	memset(r->data->str, 0, r->data->len);
	r->respell = true;

	scan_take(s, '{');
	while (!scan_take(s, '}')) {
		size_t position;
		if (!scan_sparse_position(r, &position) || !scan_expect(s, ':') ||
		    !scan_element(r, r->data->str + position * width))
			return false;
		scan_take(s, ',');
	}
	return true;
}

static bool
scan_array(LiteralReader *r, HloArena *arena, HloLiteral *literal)
{
	Scanner *s = r->s;
	if (r->shape->count == HLO_UNBOUNDED)
		return scan_fail(s, s->at, "a constant of %s has no fixed size; give each dimension one",
		                 hlo_shape_text(r->shape));
	if (r->shape->rank == 0 || *s->at != '{') {
		/* XLA takes a bare number for an array too, and leaves all but its first element undefined.
		 */
		r->elided = r->shape->count > 1;
		literal->data = hlo_arena_alloc(arena, (size_t)hlo_types[r->shape->type].bytes);
		return scan_element(r, literal->data);
	}
	g_autoptr(GString) data = r->data = g_string_new(NULL);
	if (!(at_sparse_entries(*s) ? scan_sparse_entries(r) : scan_dimension(r, 0)))
		return false;
	literal->data = hlo_arena_copy(arena, data->str, data->len);
	return true;
}

static bool
take_elision(Scanner *s)
{
	Scanner ahead = *s;
	if (!scan_take(&ahead, '{') || !scan_take_text(&ahead, "...") || !scan_take(&ahead, '}'))
		return false;
	*s = ahead;
	return true;
}

/* Takes a bracketed group only if another of its kind follows: the first is then a layout or a shape. */
static bool
take_group_before_data(Scanner *s, char open)
{
	Scanner ahead = *s;
	ahead.error = NULL;
	HloText group;
	if (scan_peek(&ahead) != open || !scan_group(&ahead, &group) || scan_peek(&ahead) != open)
		return false;
	s->at = ahead.at;
	return true;
}

/* An array's shape before its data; empty if there is none. Unlike elsewhere, a lone pair of braces after it
 * is not a layout. */
static HloText
take_array_shape(Scanner *s)
{
	if (!g_ascii_isalpha(scan_peek(s)))
		return (HloText){ 0 };
	Scanner ahead = *s;
	ahead.error = NULL;
	HloType type;
	HloText group;
	if (!hlo_type_from_name(scan_take_any_word(&ahead), &type) || scan_peek(&ahead) != '[' ||
	    !scan_group(&ahead, &group))
		return (HloText){ 0 };

	HloText text = { s->at, (size_t)(ahead.at - s->at) };
	if (g_str_has_prefix(ahead.at, "{:"))
		scan_group(&ahead, &group);
	else
		take_group_before_data(&ahead, '{');
	s->at = ahead.at;
	return text;
}

static bool
scan_tuple(LiteralReader *r, HloArena *arena, HloLiteral *literal)
{
	if (!scan_expect(r->s, '('))
		return false;
	literal->elements = hlo_arena_new(arena, HloLiteral *, r->shape->n_elements);
	for (size_t i = 0; i < r->shape->n_elements; i++) {
		if ((i > 0 && !scan_expect(r->s, ',')) ||
		    !(literal->elements[i] = scan_literal(r->s, arena, r->shape->elements[i])))
			return false;
		r->elided |= literal->elements[i]->elided;
		r->respell |= literal->elements[i]->text.n == 0;
	}
	return scan_expect(r->s, ')');
}

HloLiteral *
scan_literal(Scanner *s, HloArena *arena, const HloShape *shape)
{
	HloLiteral *literal = hlo_arena_new(arena, HloLiteral, 1);
	LiteralReader r = { .s = s, .shape = literal->shape = shape->plain };
	/* Until 2018 the shape was printed again before the value. */
	r.respell = hlo_shape_is_tuple(shape) ? take_group_before_data(s, '(') : take_array_shape(s).n > 0;
	scan_peek(s);
	const char *start = s->at;
	if (*start == '{' && take_elision(s))
		r.elided = true;
	else if (hlo_shape_is_tuple(shape))
		scan_tuple(&r, arena, literal);
	else if (hlo_shape_is_array(shape))
		scan_array(&r, arena, literal);
	else if (shape->type == HLO_TOKEN_TYPE && scan_take_word(s, "token"))
		return literal;
	else
		scan_report(s, start, "%s has no constants; give it an array or tuple shape",
		            hlo_shape_text(r.shape));
	literal->elided = r.elided;
	if (r.elided)
		literal->data = NULL;
	if (!r.respell)
		literal->text = (HloText){ start, (size_t)(s->at - start) };
	return s->failed ? NULL : literal;
}

static HloLiteral *
scan_shaped_tuple(Scanner *s, HloArena *arena)
{
	const char *start = s->at;
	HloLiteral *literal = hlo_arena_new(arena, HloLiteral, 1);
	g_autoptr(GPtrArray) elements = g_ptr_array_new();
	g_autoptr(GPtrArray) shapes = g_ptr_array_new();
	scan_take(s, '(');
	while (!scan_take(s, ')')) {
		if (elements->len > 0 && !scan_expect(s, ','))
			return NULL;
		HloLiteral *element = scan_shaped_literal(s, arena);
		if (!element)
			return NULL;
		literal->elided |= element->elided;
		g_ptr_array_add(elements, element);
		g_ptr_array_add(shapes, (void *)element->shape);
	}
	literal->shape = hlo_shape_tuple((const HloShape *const *)shapes->pdata, shapes->len);
	if (!literal->shape)
		return scan_fail_null(s, start, "this tuple has more than %d parts; split it",
		                      HLO_MAX_LEAVES);
	literal->elements = hlo_arena_copy(arena, elements->pdata, elements->len * sizeof(HloLiteral *));
	return literal;
}

HloLiteral *
scan_shaped_literal(Scanner *s, HloArena *arena)
{
	if (scan_peek(s) == '(') {
		if (!scan_descend(s))
			return NULL;
		HloLiteral *tuple = scan_shaped_tuple(s, arena);
		s->depth--;
		return tuple;
	}
	const char *start = s->at;
	HloText text = take_array_shape(s);
	if (text.n == 0 && scan_take_word(s, "token"))
		return hlo_literal_new(arena, hlo_shape_scalar(HLO_TOKEN_TYPE));
	g_autofree char *spelling = g_strndup(text.at, text.n);
	const HloShape *shape = spelling ? hlo_read_shape(spelling, NULL) : NULL;
	if (!shape) {
		s->at = start;
		scan_report_expected(s, "a shape and a value, such as f32[2] {1, 2}");
		return NULL;
	}
	return scan_literal(s, arena, shape);
}

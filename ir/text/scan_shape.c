/* Reads shapes and layouts. */
#include "ir/text/scanner.h"

static inline const char *
past_type_name(const char *at)
{
	while ((unsigned char)(*at - 'a') < 26 || (unsigned char)(*at - '0') < 10)
		at++;
	return at;
}

bool
scan_at_shape(Scanner *s)
{
	if (scan_peek(s) == '(')
		return true;
	const char *end = past_type_name(s->at);
	if (*end == '[' || (*end == '(' && end == s->at + 1 && *s->at == 'b'))
		return end > s->at;
	return end > s->at && *scan_next_token(end) == '[';
}

/* Other braces after a shape open a body or a literal. */
static bool
at_layout(const Scanner *s)
{
	const char *brace = scan_next_token(s->at);
	if (*brace != '{')
		return false;
	char first = *scan_next_token(brace + 1);
	return g_ascii_isdigit(first) || first == ':';
}

static HloInts
scan_tile(Scanner *s)
{
	g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(int64_t));
	while (scan_list_goes_on(s, "()", sizes->len)) {
		int64_t size = HLO_TILE_FOLD;
		if (scan_take(s, '*') || scan_int(s, &size))
			g_array_append_val(sizes, size);
	}
	return (HloInts){ scanned_items(sizes), sizes->len };
}

static int64_t
scan_number_part(Scanner *s, char letter)
{
	int64_t value = 0;
	if (!scan_take(s, letter))
		return 0;
	const char *where = s->at;
	if (scan_expect(s, '(') && scan_int(s, &value) && scan_expect(s, ')') && value < 0)
		scan_report(s, where, "%c(...) cannot be negative", letter);
	return value;
}

/* `before`, then `prefix` and the groups that follow it, without blanks. Interned; NULL if there is none. */
static const char *
scan_text_part(Scanner *s, const char *before, const char *prefix)
{
	if (!scan_take_text(s, prefix))
		return before;
	g_autoptr(GString) part = g_string_append(g_string_new(before), prefix);
	for (HloText group; scan_group(s, &group);) {
		scan_normalize_spacing(part, group);
		if (scan_peek(s) != '(')
			break;
	}
	g_string_replace(part, " ", "", 0);
	return hlo_intern_string(hlo_text(part->str));
}

static const HloLayout *
scan_extras(Scanner *s, HloInts order)
{
	scan_text_part(s, NULL, "D"); /* sparse formats, which XLA too reads and drops */
	g_autoptr(GArray) tiles = g_array_new(FALSE, FALSE, sizeof(HloInts));
	for (bool tiled = scan_take(s, 'T'); tiled && !s->failed; tiled = scan_peek(s) == '(') {
		HloInts tile = scan_tile(s);
		g_array_append_val(tiles, tile);
	}
	HloLayoutExtras extras = { .tiles = scanned_items(tiles), .n_tiles = tiles->len };
	extras.tail_padding = scan_number_part(s, 'L');
	extras.index_types = scan_text_part(s, scan_text_part(s, NULL, "#"), "*");
	extras.element_bits = scan_number_part(s, 'E');
	if (!g_str_has_prefix(scan_next_token(s->at), "SC"))
		extras.memory_space = scan_number_part(s, 'S');
	extras.splits = scan_text_part(s, NULL, "SC");
	extras.physical_shape = scan_text_part(s, NULL, "P");
	extras.metadata_bytes = scan_number_part(s, 'M');
	if (!scan_take(s, '}'))
		scan_report_expected(s, "'}' or a layout's next part, in the order T L # * E S SC P M");
	return s->failed ? NULL : hlo_layout(order, &extras);
}

static bool
has_room_for_dimension(Scanner *s, size_t rank)
{
	return rank < HLO_MAX_RANK ||
	       scan_fail(s, s->at, "more than %d dimensions, which is hlosh's limit", HLO_MAX_RANK);
}

const HloLayout *
scan_layout(Scanner *s)
{
	if (!scan_expect(s, '{'))
		return NULL;
	const char *start = s->at - 1;
	int64_t dims[HLO_MAX_RANK];
	HloInts order = { dims, 0 };
	for (bool more = scan_peek(s) != ':' && *s->at != '}'; more; more = scan_take(s, ','))
		if (!has_room_for_dimension(s, order.n) || !scan_int(s, &dims[order.n++]))
			return NULL;
	if (!hlo_is_permutation(order))
		return scan_fail_null(s, start,
		                      "a layout must list each dimension once, counting from 0, as in {1,0}");
	if (scan_take(s, ':'))
		return scan_extras(s, order);
	return scan_expect(s, '}') ? hlo_layout(order, NULL) : NULL;
}

/* Gives the rank. */
static size_t
scan_dimensions(Scanner *s, int64_t sizes[HLO_MAX_RANK], uint64_t *dynamic)
{
	size_t rank = 0;
	for (; scan_list_goes_on(s, "[]", rank) && has_room_for_dimension(s, rank); rank++) {
		bool unbounded = scan_take(s, '?');
		if (unbounded || scan_take_text(s, "<="))
			*dynamic |= (uint64_t)1 << rank;
		if (unbounded)
			sizes[rank] = HLO_UNBOUNDED;
		else if (!g_ascii_isdigit(scan_peek(s)) || !scan_int(s, &sizes[rank]))
			scan_report_expected(s, "a dimension's size");
	}
	return rank;
}

static const HloShape *
scan_array(Scanner *s)
{
	const char *start = s->at;
	HloType type;
	if (!hlo_type_from_name(scan_take_any_word(s), &type)) {
		s->at = start;
		scan_report_expected(s, "a shape, such as f32[2,3]");
		return NULL;
	}
	int64_t sizes[HLO_MAX_RANK];
	uint64_t dynamic = 0;
	size_t rank = scan_dimensions(s, sizes, &dynamic);
	if (s->failed)
		return NULL;
	if (hlo_types[type].kind == HLO_CLASS_OTHER && rank)
		return scan_fail_null(s, start, "%s has no dimensions; write %s[]", hlo_types[type].name,
		                      hlo_types[type].name);

	/* Until 2020, `sparse{N}` stood where the layout does. */
	HloText ignored;
	if (strncmp(s->at, "sparse{", 7) == 0 && !(scan_take_word(s, "sparse") && scan_group(s, &ignored)))
		return NULL;
	const HloLayout *layout = NULL;
	if (at_layout(s) && !(layout = scan_layout(s)))
		return NULL;
	if (layout && (layout->rank != rank || hlo_types[type].kind == HLO_CLASS_OTHER))
		return scan_fail_null(s, start, "the layout %s does not fit a shape of %zu dimensions",
		                      layout->text, rank);
	const HloShape *shape = hlo_shape_array_full(type, (HloInts){ sizes, rank }, dynamic, layout);
	if (!shape)
		scan_report(s, start, "this shape has more than 2^62 elements, which is hlosh's limit");
	return shape;
}

/* Past the next `byte`, if that comes as soon as it does in a usual shape; else NULL. */
static inline const char *
past_byte(const Scanner *s, const char *at, char byte)
{
	enum { USUAL_LENGTH = 64 };
	const char *found = at < s->end ? memchr(at, byte, MIN((size_t)(s->end - at), USUAL_LENGTH)) : NULL;
	return found ? found + 1 : NULL;
}

/* Nearly every array shape has been seen before, spelled as XLA spells it. */
static inline const HloShape *
take_known_array(Scanner *s)
{
	const char *end = past_byte(s, s->at, ']');
	if (!end || *end == 's')
		return NULL;
	bool has_layout = *end == '{';
	if (has_layout && !(end = past_byte(s, end, '}')))
		return NULL;
	const HloShape *shape = hlo_shape_lookup((HloText){ s->at, (size_t)(end - s->at) });
	const char *start = s->at;
	s->at = end;
	if (shape && (has_layout || !at_layout(s)))
		return shape;
	s->at = start;
	return NULL;
}

bool
scan_shape_list(Scanner *s, const char *brackets, GPtrArray *shapes)
{
	while (scan_list_goes_on(s, brackets, shapes->len))
		g_ptr_array_add(shapes, (void *)scan_shape(s));
	return !s->failed;
}

static const HloShape *
scan_compound(Scanner *s)
{
	const char *start = s->at;
	bool is_buffer = scan_take(s, 'b');
	if (!scan_descend(s))
		return NULL;
	g_autoptr(GPtrArray) elements = g_ptr_array_new();
	bool ok = scan_shape_list(s, "()", elements);
	s->depth--;
	if (!ok)
		return NULL;
	const HloShape *const *shapes = (const void *)elements->pdata;
	if (is_buffer && (elements->len != 1 || !hlo_shape_is_array(shapes[0])))
		return scan_fail_null(s, start, "a buffer holds one array, as in b(f32[8])");
	const HloShape *shape =
	    is_buffer ? hlo_shape_buffer(shapes[0]) : hlo_shape_tuple(shapes, elements->len);
	if (!shape)
		scan_report(s, start, "this tuple has more than %d parts, which is hlosh's limit",
		            HLO_MAX_LEAVES);
	return shape;
}

const HloShape *
scan_shape(Scanner *s)
{
	if (scan_peek(s) == '(' || (s->at[0] == 'b' && s->at[1] == '('))
		return scan_compound(s);
	const HloShape *known = take_known_array(s);
	return known ? known : scan_array(s);
}

bool
scan_shape_if_any(Scanner *s, const HloShape **shape)
{
	*shape = scan_peek(s) == '(' ? NULL : take_known_array(s);
	return *shape || !scan_at_shape(s) || (*shape = scan_shape(s));
}

/* Reads shapes and layouts. */
#include "ir/base/intern.h"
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

static bool
scan_tile(Scanner *s, HloInts *tile)
{
	g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(int64_t));
	bool ok = scan_expect(s, '(');
	while (ok && scan_list_goes_on(s, ')', sizes->len == 0, &ok)) {
		int64_t size = HLO_TILE_FOLD;
		ok = scan_take(s, '*') || scan_int(s, &size);
		g_array_append_val(sizes, size);
	}
	*tile = hlo_intern_ints((HloInts){ (const void *)sizes->data, sizes->len });
	return ok;
}

static bool
scan_number_part(Scanner *s, char letter, int64_t *value)
{
	if (!scan_take(s, letter))
		return true;
	const char *where = s->at;
	if (!scan_expect(s, '(') || !scan_int(s, value) || !scan_expect(s, ')'))
		return false;
	return *value >= 0 || scan_fail(s, where, "%c(...) cannot be negative", letter);
}

/* Appends `prefix` and the groups that follow it, without blanks. */
static bool
scan_text_part(Scanner *s, const char *prefix, GString *part)
{
	if (!scan_take_text(s, prefix))
		return true;
	g_string_append(part, prefix);
	do {
		HloText group;
		if (!scan_group(s, &group))
			return false;
		scan_normalize_spacing(part, group);
	} while (scan_peek(s) == '(');
	g_string_replace(part, " ", "", 0);
	return true;
}

static const HloLayout *
scan_extras(Scanner *s, HloInts order)
{
	g_autoptr(GString) sparse_formats = g_string_new(NULL); /* XLA too reads and drops these */
	g_autoptr(GString) index_types = g_string_new(NULL);
	g_autoptr(GString) splits = g_string_new(NULL);
	g_autoptr(GString) physical = g_string_new(NULL);
	g_autoptr(GArray) tiles = g_array_new(FALSE, FALSE, sizeof(HloInts));
	HloLayoutExtras extras = { 0 };

	bool ok = scan_text_part(s, "D", sparse_formats);
	for (bool tiled = ok && scan_take(s, 'T'); ok && tiled; tiled = scan_peek(s) == '(') {
		HloInts tile;
		ok = scan_tile(s, &tile);
		g_array_append_val(tiles, tile);
	}
	ok = ok && scan_number_part(s, 'L', &extras.tail_padding) && scan_text_part(s, "#", index_types) &&
	     scan_text_part(s, "*", index_types) && scan_number_part(s, 'E', &extras.element_bits);
	if (ok && scan_peek(s) == 'S' && s->at[1] != 'C')
		ok = scan_number_part(s, 'S', &extras.memory_space);
	ok = ok && scan_text_part(s, "SC", splits) && scan_text_part(s, "P", physical) &&
	     scan_number_part(s, 'M', &extras.metadata_bytes);
	if (!ok || !(scan_take(s, '}') ||
	             scan_expected(s, "'}' or a layout's next part, in the order T L # * E S SC P M")))
		return NULL;

	extras.tiles = (const void *)tiles->data;
	extras.n_tiles = tiles->len;
	extras.index_types = index_types->len ? index_types->str : NULL;
	extras.splits = splits->len ? splits->str : NULL;
	extras.physical_shape = physical->len ? physical->str : NULL;
	return hlo_layout(order, &extras);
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

typedef struct {
	int64_t sizes[HLO_MAX_RANK];
	size_t rank;
	uint64_t dynamic;
} ScannedDims;

static bool
scan_dimensions(Scanner *s, ScannedDims *dims)
{
	bool ok = scan_expect(s, '[');
	while (ok && scan_list_goes_on(s, ']', dims->rank == 0, &ok)) {
		if (!has_room_for_dimension(s, dims->rank))
			return false;
		int64_t *size = &dims->sizes[dims->rank];
		bool unbounded = scan_take(s, '?');
		if (unbounded || scan_take_text(s, "<="))
			dims->dynamic |= (uint64_t)1 << dims->rank;
		dims->rank++;
		*size = HLO_UNBOUNDED;
		if (!unbounded)
			ok = g_ascii_isdigit(scan_peek(s)) ? scan_int(s, size)
			                                   : scan_expected(s, "a dimension's size");
	}
	return ok;
}

static const HloShape *
scan_array(Scanner *s)
{
	const char *start = s->at;
	HloType type;
	ScannedDims dims = { .rank = 0 };
	if (!hlo_type_from_name(scan_take_any_word(s), &type)) {
		s->at = start;
		scan_report_expected(s, "a shape, such as f32[2,3]");
		return NULL;
	}
	if (!scan_dimensions(s, &dims))
		return NULL;
	if (hlo_types[type].kind == HLO_CLASS_OTHER && dims.rank)
		return scan_fail_null(s, start, "%s has no dimensions; write %s[]", hlo_types[type].name,
		                      hlo_types[type].name);

	/* Until 2020, `sparse{N}` stood where the layout does. */
	HloText ignored;
	if (strncmp(s->at, "sparse{", 7) == 0 && !(scan_take_word(s, "sparse") && scan_group(s, &ignored)))
		return NULL;
	const HloLayout *layout = NULL;
	if (at_layout(s) && !(layout = scan_layout(s)))
		return NULL;
	if (layout && (layout->rank != dims.rank || hlo_types[type].kind == HLO_CLASS_OTHER))
		return scan_fail_null(s, start, "the layout %s does not fit a shape of %zu dimensions",
		                      layout->text, dims.rank);
	const HloShape *shape =
	    hlo_shape_array_full(type, (HloInts){ dims.sizes, dims.rank }, dims.dynamic, layout);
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
scan_shape_list(Scanner *s, char open, char close, GPtrArray *shapes)
{
	bool ok = scan_expect(s, open);
	while (ok && scan_list_goes_on(s, close, shapes->len == 0, &ok)) {
		const HloShape *shape = scan_shape(s);
		g_ptr_array_add(shapes, (void *)shape);
		ok = shape != NULL;
	}
	return ok;
}

static const HloShape *
scan_compound(Scanner *s)
{
	const char *start = s->at;
	bool is_buffer = scan_take(s, 'b');
	if (!scan_descend(s))
		return NULL;
	g_autoptr(GPtrArray) elements = g_ptr_array_new();
	bool ok = scan_shape_list(s, '(', ')', elements);
	s->depth--;
	if (!ok)
		return NULL;
	const HloShape *const *shapes = (const void *)elements->pdata;
	if (is_buffer && elements->len == 1 && hlo_shape_is_array(shapes[0]))
		return hlo_shape_buffer(shapes[0]);
	const HloShape *tuple = is_buffer ? NULL : hlo_shape_tuple(shapes, elements->len);
	if (is_buffer)
		scan_report(s, start, "a buffer holds one array, as in b(f32[8])");
	else if (!tuple)
		scan_report(s, start, "this tuple has more than %d parts, which is hlosh's limit",
		            HLO_MAX_LEAVES);
	return tuple;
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

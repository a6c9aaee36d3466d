/* Reads the values of attributes. */
#include "ir/text/scanner.h"

static bool
scan_enum(Scanner *s, const char *words, int64_t *value)
{
	HloText word = scan_take_any_word(s);
	g_auto(GStrv) choices = g_strsplit(words, " ", 0);
	for (*value = 0; choices[*value]; ++*value)
		if (strlen(choices[*value]) == word.n &&
		    g_ascii_strncasecmp(choices[*value], word.at, word.n) == 0)
			return true;
	s->at = word.at;
	g_autofree char *wanted = g_strconcat("one of ", words, NULL);
	return scan_expected(s, wanted);
}

/* A list in braces of an enum's words, or of booleans, where a bare one counts as a list too. */
static bool
scan_word_list(Scanner *s, const char *words, HloInts *list)
{
	g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(int64_t));
	int64_t value;
	bool braced = scan_peek(s) == '{';
	while ((braced ? scan_list_goes_on(s, "{}", values->len) : values->len == 0) &&
	       (words ? scan_enum(s, words, &value) : scan_bool(s, &value)))
		g_array_append_val(values, value);
	*list = (HloInts){ scanned_items(values), values->len };
	return !s->failed;
}

static bool
scan_slice(Scanner *s, HloInts *slice)
{
	g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(int64_t));
	while (scan_list_goes_on(s, "{}", values->len)) {
		int64_t range[3] = { 0, 0, 1 };
		if (scan_expect(s, '[') && scan_int(s, &range[0]) && scan_expect(s, ':') &&
		    scan_int(s, &range[1]) && (!scan_take(s, ':') || scan_int(s, &range[2])) &&
		    scan_expect(s, ']'))
			g_array_append_vals(values, range, 3);
	}
	*slice = (HloInts){ scanned_items(values), values->len };
	return !s->failed;
}

/* Within a pattern such as 0_1x2_3, no blank may stand. */
static bool
take_joined(Scanner *s, char c)
{
	return *s->at == c && scan_take(s, c);
}

static bool
scan_padding(Scanner *s, HloInts *padding)
{
	g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(int64_t));
	do {
		int64_t edges[3] = { 0 };
		if (!scan_int(s, &edges[0]) || !scan_expect(s, '_') || !scan_int(s, &edges[1]) ||
		    (take_joined(s, '_') && !scan_int(s, &edges[2])))
			return false;
		g_array_append_vals(values, edges, 3);
	} while (take_joined(s, 'x'));
	*padding = (HloInts){ scanned_items(values), values->len };
	return true;
}

static bool
scan_window_entry(Scanner *s, HloText field, HloWindowDim *dim)
{
	if (hlo_text_is(field, "size"))
		return scan_int(s, &dim->size);
	if (hlo_text_is(field, "stride"))
		return scan_int(s, &dim->stride);
	if (hlo_text_is(field, "pad"))
		return scan_int(s, &dim->pad_low) && scan_expect(s, '_') && scan_int(s, &dim->pad_high);
	if (hlo_text_is(field, "lhs_dilate"))
		return scan_int(s, &dim->lhs_dilate);
	if (hlo_text_is(field, "rhs_dilate"))
		return scan_int(s, &dim->rhs_dilate);
	if (hlo_text_is(field, "rhs_reversal"))
		return scan_int(s, &dim->rhs_reversal);
	s->at = field.at;
	return scan_expected(s, "size, stride, pad, lhs_dilate, rhs_dilate or rhs_reversal");
}

static bool
scan_window(Scanner *s, HloWindow *window)
{
	HloWindowDim dims[HLO_MAX_RANK];
	for (size_t d = 0; d < HLO_MAX_RANK; d++)
		dims[d] = (HloWindowDim){ .stride = 1, .lhs_dilate = 1, .rhs_dilate = 1 };
	if (!scan_expect(s, '{'))
		return false;
	bool sized = false;
	while (!scan_take(s, '}')) {
		HloText field;
		if (!scan_name(s, "a window's field or '}'", &field) || !scan_expect(s, '='))
			return false;
		size_t rank = 0;
		do {
			if (!scan_window_entry(s, field, &dims[rank++]))
				return false;
		} while (rank < HLO_MAX_RANK && take_joined(s, 'x'));
		if (window->rank && rank != window->rank)
			return scan_fail(s, field.at,
			                 "this field has %zu entries, but the one before has %zu", rank,
			                 window->rank);
		window->rank = rank;
		sized |= hlo_text_is(field, "size");
	}
	window->dims = hlo_intern_bytes(dims, window->rank * sizeof *dims);
	return sized || window->rank == 0 || scan_fail(s, s->at - 1, "this window lacks its size; add size=");
}

/* `letters` are those of the batch and the feature role. */
static bool
scan_roles(Scanner *s, const char *letters, HloDimRoles *roles)
{
	int64_t spatial[10], n_spatial = 0;
	memset(spatial, -1, sizeof spatial);
	*roles = (HloDimRoles){ .batch = -1, .feature = -1 };
	const char *start = scan_next_token(s->at);
	for (s->at = start; g_ascii_isalnum(*s->at) || *s->at == '?'; s->at++) {
		int64_t *role = NULL;
		if (g_ascii_isdigit(*s->at)) {
			role = &spatial[*s->at - '0'];
			n_spatial++;
		} else if (*s->at == letters[0] || *s->at == letters[1]) {
			role = *s->at == letters[0] ? &roles->batch : &roles->feature;
		}
		if (role ? *role >= 0 : *s->at != '?')
			return scan_fail(s, s->at, "expected each of %c, %c and the digits once, or ?",
			                 letters[0], letters[1]);
		if (role)
			*role = s->at - start;
	}
	roles->rank = (size_t)(s->at - start);
	roles->spatial = hlo_intern_ints((HloInts){ spatial, (size_t)n_spatial });
	if (roles->batch < 0 || roles->feature < 0 || hlo_ints_find(roles->spatial, -1) >= 0)
		return scan_fail(s, start, "these labels need %c, %c and digits that count from 0",
		                 letters[0], letters[1]);
	return true;
}

static bool
scan_dim_labels(Scanner *s, const HloDimLabels **interned)
{
	const char *start = s->at;
	HloDimLabels labels;
	if (!scan_roles(s, "bf", &labels.input) || !scan_expect(s, '_') ||
	    !scan_roles(s, "oi", &labels.kernel) || !(scan_take_text(s, "->") || scan_expected(s, "'->'")) ||
	    !scan_roles(s, "bf", &labels.output))
		return false;
	*interned = hlo_intern_bytes(&labels, sizeof labels);
	size_t n_spatial = labels.input.spatial.n;
	return (labels.kernel.spatial.n == n_spatial && labels.output.spatial.n == n_spatial) ||
	       scan_fail(s, start,
	                 "input, kernel and output must have the same digits, as in b01f_01io->b01f");
}

static bool
scan_alias(Scanner *s, bool has_output, HloAlias *alias)
{
	if (has_output && !(scan_ints(s, '{', '}', &alias->output) && scan_expect(s, ':')))
		return false;
	if (!scan_expect(s, '(') || !scan_int(s, &alias->operand) || !scan_expect(s, ',') ||
	    !scan_ints(s, '{', '}', &alias->index))
		return false;
	int64_t kind = 0;
	if (scan_take(s, ',') && !scan_enum(s, "may-alias must-alias SYSTEM USER", &kind))
		return false;
	alias->must = kind % 2;
	return scan_expect(s, ')');
}

static bool
scan_aliases(Scanner *s, bool has_outputs, HloAliases *aliases)
{
	g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(HloAlias));
	for (size_t n = 0; scan_list_goes_on(s, "{}", n); n++) {
		HloAlias alias = { 0 };
		if (scan_peek(s) != '}' && scan_alias(s, has_outputs, &alias))
			g_array_append_val(all, alias);
	}
	*aliases = (HloAliases){ scanned_items(all), all->len };
	return !s->failed;
}

/* Until 2025 a value was printed unescaped: then it ends at the quote that the next key, or the end, follows.
 */
static bool
scan_quoted_entry(Scanner *s, HloText *value)
{
	const char *start = s->at + 1;
	if (!scan_string(s, value))
		return false;
	char next = *scan_next_token(s->at);
	if (next == ',' || next == '}')
		return true;
	long depth = 0;
	for (const char *at = start; *at && *at != '\n'; at++) {
		depth += (*at == '{') - (*at == '}');
		if (*at != '"' || depth > 0)
			continue;
		Scanner ahead = *s;
		ahead.at = at + 1;
		if (*ahead.at == '}' ||
		    (scan_take(&ahead, ',') && scan_take_any_word(&ahead).n && *ahead.at == '=')) {
			*value = (HloText){ start, (size_t)(at - start) };
			s->at = at + 1;
			break;
		}
	}
	return true;
}

static bool
scan_entry(Scanner *s, HloEntry *entry)
{
	HloText key, value;
	if (!scan_name(s, "a key", &key) || !scan_expect(s, '='))
		return false;
	char first = scan_peek(s);
	if (first == '"' || first == '\'' ? !scan_quoted_entry(s, &value)
	                                  : !(first == '{' ? scan_json(s, &value) : scan_raw(s, &value)))
		return false;
	*entry = (HloEntry){ hlo_intern_string(key), hlo_intern_string(value), value.n };
	return true;
}

static int
compare_entries(const void *a, const void *b)
{
	return strcmp(((const HloEntry *)a)->key, ((const HloEntry *)b)->key);
}

static bool
scan_dictionary(Scanner *s, HloDictionary *dictionary)
{
	g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(HloEntry));
	HloEntry entry;
	while (scan_list_goes_on(s, "{}", entries->len) && scan_entry(s, &entry))
		g_array_append_val(entries, entry);
	g_array_sort(entries, compare_entries);
	*dictionary = (HloDictionary){ scanned_items(entries), entries->len };
	return !s->failed;
}

static bool
scan_shapes(Scanner *s, const char *brackets, const HloShape **tuple)
{
	g_autoptr(GPtrArray) shapes = g_ptr_array_new();
	return scan_shape_list(s, brackets, shapes) &&
	       ((*tuple = hlo_shape_tuple((const void *)shapes->pdata, shapes->len)) ||
	        scan_fail(s, s->at, "these shapes are past hlosh's limits for a tuple"));
}

static bool
scan_signature(Scanner *s, HloSignature *signature)
{
	return scan_expect(s, '{') && scan_shapes(s, "()", &signature->parameters) &&
	       (scan_take_text(s, "->") || scan_expected(s, "'->'")) && (signature->result = scan_shape(s)) &&
	       scan_expect(s, '}');
}

static bool
scan_value(Scanner *s, HloAttr *attr)
{
	g_auto(HloArena) scratch = { 0 };
	const HloAttrInfo *info = &hlo_attr_info[attr->key];
	switch (info->kind) {
	case HLO_VALUE_INT: return scan_int(s, &attr->integer);
	case HLO_VALUE_BOOL: return scan_bool(s, &attr->integer);
	case HLO_VALUE_ENUM: return scan_enum(s, info->words, &attr->integer);
	case HLO_VALUE_FLOAT: return scan_double(s, &attr->real);
	case HLO_VALUE_WORD: return scan_name(s, "a name", &attr->bytes);
	case HLO_VALUE_STRING: return scan_string(s, &attr->bytes);
	case HLO_VALUE_INTS: return scan_ints(s, '{', '}', &attr->ints);
	case HLO_VALUE_BOOLS:
	case HLO_VALUE_ENUMS: return scan_word_list(s, info->words, &attr->ints);
	case HLO_VALUE_SLICE: return scan_slice(s, &attr->ints);
	case HLO_VALUE_PADDING: return scan_padding(s, &attr->ints);
	case HLO_VALUE_GROUPS: return (attr->groups = scan_groups(s)) != NULL;
	case HLO_VALUE_SHARDING: return (attr->sharding = scan_sharding(s)) != NULL;
	case HLO_VALUE_SHAPE: return (attr->shape = scan_shape(s)) != NULL;
	case HLO_VALUE_SHAPES: return scan_shapes(s, "{}", &attr->shape);
	case HLO_VALUE_SIGNATURE: return scan_signature(s, &attr->signature);
	case HLO_VALUE_WINDOW: return scan_window(s, &attr->window);
	case HLO_VALUE_ALIASES: return scan_aliases(s, true, &attr->aliases);
	case HLO_VALUE_DONORS: return scan_aliases(s, false, &attr->aliases);
	case HLO_VALUE_DICTIONARY: return scan_dictionary(s, &attr->dictionary);
	case HLO_VALUE_LITERAL: return scan_shaped_literal(s, &scratch) != NULL;
	case HLO_VALUE_TOKENS: return scan_group(s, &attr->text);
	case HLO_VALUE_DIM_LABELS: return scan_dim_labels(s, &attr->labels);
	default: g_assert_not_reached();
	}
}

static const HloAttr *
scan_kept(Scanner *s, HloArena *arena, HloAttrKey key)
{
	HloAttr *attr = hlo_arena_new(arena, HloAttr, 1);
	attr->key = key;
	if (key == HLO_ATTR_BACKEND_CONFIG && scan_peek(s) == '{')
		scan_json(s, &attr->text);
	else if (key == HLO_ATTR_METADATA && scan_peek(s) != '{')
		scan_report_expected(s, "'{'");
	else
		scan_raw(s, &attr->text);
	return s->failed ? NULL : attr;
}

/* Most values have been seen before, and are looked up by their text. Not so a shape, whose end only parsing
 * finds. */
static const HloAttr *
take_known(Scanner *s, HloAttrKey key)
{
	Scanner ahead = { .at = s->at, .begin = s->begin, .end = s->end };
	HloText raw, axes;
	if (hlo_attr_info[key].kind == HLO_VALUE_SHAPE || !scan_raw(&ahead, &raw))
		return NULL;
	if (hlo_attr_info[key].kind == HLO_VALUE_GROUPS && raw.at[0] == 'm' && scan_group(&ahead, &axes))
		raw.n = (size_t)(ahead.at - raw.at);
	const HloAttr *known = hlo_attr_lookup(key, raw);
	if (known)
		s->at = ahead.at;
	return known;
}

const HloAttr *
scan_attr(Scanner *s, HloArena *arena, HloAttrKey key)
{
	if (hlo_attr_info[key].kind == HLO_VALUE_KEPT)
		return scan_kept(s, arena, key);
	const HloAttr *known = take_known(s, key);
	if (known)
		return known;

	HloAttr value = { .key = key };
	scan_peek(s);
	const char *start = s->at;
	if (!scan_value(s, &value))
		return NULL;
	while (g_ascii_isspace(s->at[-1]))
		s->at--;
	value.text = (HloText){ start, (size_t)(s->at - start) };
	return hlo_attr_spelled(hlo_attr_intern(value), value.text);
}

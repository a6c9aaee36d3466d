/* Writes the values of attributes as XLA spells them. */
#include "ir/text/print.h"
#include "ir/text/scanner.h"

void
hlo_string_append(GString *out, HloText string)
{
	static const char special[] = "\n\r\t\"'\\", letters[] = "nrt\"'\\";
	g_string_append_c(out, '"');
	for (size_t i = 0; i < string.n; i++) {
		char c = string.at[i];
		const char *escape = c ? strchr(special, c) : NULL;
		if (escape)
			g_string_append_c(g_string_append_c(out, '\\'), letters[escape - special]);
		else if (g_ascii_isprint(c))
			g_string_append_c(out, c);
		else
			g_string_append_printf(out, "\\%03o", (unsigned char)c);
	}
	g_string_append_c(out, '"');
}

static void
append_word(GString *out, const char *words, int64_t position)
{
	for (; position > 0; position--)
		words = strchr(words, ' ') + 1;
	g_string_append_len(out, words, (gssize)strcspn(words, " "));
}

/* These enums grow, so any word is read. XLA takes some only in one case, and none with its proto's prefix.
 */
static void
append_open_enum(GString *out, HloAttrKey key, HloText word)
{
	static const struct {
		char *(*recase)(const char *text, gssize length);
		const char *prefix;
	} spellings[HLO_ATTR_COUNT] = {
		[HLO_ATTR_ALGORITHM] = { g_ascii_strdown, "alg_" },
		[HLO_ATTR_API_VERSION] = { g_ascii_strup, "" },
		[HLO_ATTR_CONVOLUTION_KIND] = { g_ascii_strdown, "convolution_kind_" },
		[HLO_ATTR_MODE] = { g_ascii_strdown, "collective_op_group_mode_" },
		[HLO_ATTR_PADDING_TYPE] = { g_ascii_strup, "" },
		[HLO_ATTR_SCHEDULE] = { g_ascii_strup, "" },
	};
	if (!spellings[key].recase) {
		g_string_append_len(out, word.at, (gssize)word.n);
		return;
	}
	g_autofree char *recased = spellings[key].recase(word.at, (gssize)word.n);
	size_t length = strlen(spellings[key].prefix);
	bool prefixed = g_str_has_prefix(recased, spellings[key].prefix) && g_ascii_isalpha(recased[length]);
	g_string_append(out, recased + (prefixed ? length : 0));
}

static void
append_braced(GString *out, HloInts values, const char *words)
{
	g_string_append_c(out, '{');
	for (size_t i = 0; i < values.n; i++) {
		if (i)
			g_string_append_c(out, ',');
		if (words)
			append_word(out, words, values.at[i]);
		else
			hlo_int_append(out, values.at[i]);
	}
	g_string_append_c(out, '}');
}

static void
append_real(GString *out, double value)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];
	if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.9g", value), NULL) != value)
		g_ascii_dtostr(text, sizeof text, value);
	g_string_append(out, text);
}

/* Slices and paddings leave out every third number if all are `usual`. */
static void
append_triples(GString *out, HloInts values, int64_t usual, const char *within, const char *between)
{
	size_t shown = 2;
	for (size_t i = 2; i < values.n; i += 3)
		if (values.at[i] != usual)
			shown = 3;
	for (size_t i = 0; i < values.n; i += 3) {
		g_string_append(out, i ? between : "");
		hlo_ints_append(out, (HloInts){ values.at + i, shown }, within);
	}
}

static void
append_window_field(GString *out, HloWindow window, const char *key, size_t offset, int64_t usual)
{
	bool is_pad = offset == offsetof(HloWindowDim, pad_low),
	     needed = offset == offsetof(HloWindowDim, size);
	size_t start = out->len;
	g_string_append(out, key);
	for (size_t d = 0; d < window.rank; d++) {
		int64_t value = G_STRUCT_MEMBER(int64_t, &window.dims[d], offset);
		needed |= value != usual || (is_pad && window.dims[d].pad_high != usual);
		g_string_append(out, d ? "x" : "");
		hlo_int_append(out, value);
		if (is_pad)
			hlo_int_append(g_string_append_c(out, '_'), window.dims[d].pad_high);
	}
	if (!needed || window.rank == 0)
		g_string_truncate(out, start);
}

static void
append_window(GString *out, HloWindow window)
{
	g_string_append_c(out, '{');
	append_window_field(out, window, "size=", offsetof(HloWindowDim, size), 0);
	append_window_field(out, window, " stride=", offsetof(HloWindowDim, stride), 1);
	append_window_field(out, window, " pad=", offsetof(HloWindowDim, pad_low), 0);
	append_window_field(out, window, " lhs_dilate=", offsetof(HloWindowDim, lhs_dilate), 1);
	append_window_field(out, window, " rhs_dilate=", offsetof(HloWindowDim, rhs_dilate), 1);
	append_window_field(out, window, " rhs_reversal=", offsetof(HloWindowDim, rhs_reversal), 0);
	g_string_append_c(out, '}');
}

static void
append_roles(GString *out, const HloDimRoles *roles, const char *letters)
{
	for (int64_t d = 0; d < (int64_t)roles->rank; d++) {
		int64_t spatial = hlo_ints_find(roles->spatial, d);
		if (d == roles->batch || d == roles->feature)
			g_string_append_c(out, letters[d == roles->feature]);
		else
			g_string_append_c(out, spatial < 0 ? '?' : (char)('0' + spatial));
	}
}

static void
append_aliases(GString *out, const HloAttr *attr)
{
	const char *padding = attr->key == HLO_ATTR_OUTPUT_TO_OPERAND_ALIASING ? "" : " ";
	g_string_append_printf(out, "{%s", padding);
	for (size_t i = 0; i < attr->aliases.n; i++) {
		const HloAlias *alias = &attr->aliases.at[i];
		g_string_append(out, i ? ", " : "");
		if (attr->key != HLO_ATTR_BUFFER_DONOR) {
			append_braced(out, alias->output, NULL);
			g_string_append(out, ": ");
		}
		hlo_int_append(g_string_append_c(out, '('), alias->operand);
		append_braced(g_string_append(out, ", "), alias->index, NULL);
		if (attr->key == HLO_ATTR_INPUT_OUTPUT_ALIAS)
			g_string_append(out, alias->must ? ", must-alias" : ", may-alias");
		g_string_append_c(out, ')');
	}
	g_string_append_printf(out, "%s}", padding);
}

static bool
is_plain_json(HloText value)
{
	g_autofree char *copy = g_strndup(value.at, value.n);
	Scanner s = scanner_new(hlo_text(copy), NULL, NULL);
	HloText json;
	return copy[0] == '{' && !strpbrk(copy, "\r\n") && scan_json(&s, &json) && json.n == value.n;
}

static void
append_dictionary(GString *out, HloDictionary dictionary)
{
	g_string_append_c(out, '{');
	for (size_t i = 0; i < dictionary.n; i++) {
		HloText value = { dictionary.at[i].value, dictionary.at[i].length };
		g_string_append_printf(out, "%s%s=", i ? "," : "", dictionary.at[i].key);
		if (is_plain_json(value))
			g_string_append_len(out, value.at, (gssize)value.n);
		else
			hlo_string_append(out, value);
	}
	g_string_append_c(out, '}');
}

static void
append_shapes(GString *out, const HloShape *tuple)
{
	g_string_append_c(out, '{');
	for (size_t i = 0; i < tuple->n_elements; i++)
		hlo_shape_append(g_string_append(out, i ? ", " : ""), tuple->elements[i], true);
	g_string_append_c(out, '}');
}

static void
append_metadata(GString *out, HloText text)
{
	Scanner s = scanner_new(text, NULL, NULL);
	size_t start = out->len;
	HloText key, value;
	scan_take(&s, '{');
	g_string_append_c(out, '{');
	while (scan_name(&s, "", &key) && scan_take(&s, '=') && scan_raw(&s, &value)) {
		scan_take(&s, ',');
		if (hlo_text_is(key, "preserve_layout")) /* dropped by XLA in 2025 */
			continue;
		if (out->len > start + 1)
			g_string_append_c(out, ' ');
		g_string_append_len(out, key.at, (gssize)key.n);
		scan_normalize_spacing(g_string_append_c(out, '='), value);
	}
	if (scan_take(&s, '}'))
		g_string_append_c(out, '}');
	else
		scan_normalize_spacing(g_string_truncate(out, start), text);
}

/* To XLA these are opaque bytes, blanks included. Only a CRLF's CR is not theirs. */
static void
append_verbatim(GString *out, HloText text)
{
	for (const char *cr; (cr = memchr(text.at, '\r', text.n));) {
		size_t length = (size_t)(cr - text.at) + 1;
		g_string_append_len(out, text.at, (gssize)length - (cr[1] == '\n'));
		text = (HloText){ cr + 1, text.n - length };
	}
	g_string_append_len(out, text.at, (gssize)text.n);
}

/* After a comma stands a string that holds a whole module. */
static void
append_recovery_table(GString *out, HloText text)
{
	Scanner s = scanner_new(text, NULL, NULL);
	size_t start = out->len;
	HloText part;
	scan_take(&s, '{');
	g_string_append_c(out, '{');
	while (scan_group(&s, &part)) {
		scan_normalize_spacing(g_string_append(out, "\n  "), part);
		if (scan_take(&s, ':') && scan_group(&s, &part))
			scan_normalize_spacing(g_string_append(out, " : "), part);
		if (scan_take(&s, ',') && scan_string(&s, &part)) {
			g_autoptr(GString) module = g_string_new(NULL);
			scan_normalize_spacing(module, part);
			hlo_string_append(g_string_append(out, ", "), (HloText){ module->str, module->len });
		}
	}
	if (scan_take(&s, '}'))
		g_string_append(out, "\n}");
	else
		scan_normalize_spacing(g_string_truncate(out, start), text);
}

static void
append_undecoded(GString *out, const HloAttr *attr)
{
	if (attr->key == HLO_ATTR_METADATA)
		append_metadata(out, attr->text);
	else if (attr->key == HLO_ATTR_ORIGIN_RECOVERY_TABLE)
		append_recovery_table(out, attr->text);
	else if (attr->key == HLO_ATTR_BACKEND_CONFIG || attr->key == HLO_ATTR_UNKNOWN)
		append_verbatim(out, attr->text);
	else
		scan_normalize_spacing(out, attr->text);
}

void
hlo_attr_append_value(GString *out, const HloAttr *attr)
{
	if (attr->canonical) {
		g_string_append_len(out, attr->canonical->text.at, (gssize)attr->canonical->text.n);
		return;
	}
	const HloAttrInfo *info = &hlo_attr_info[attr->key];
	switch (info->kind) {
	case HLO_VALUE_INT: hlo_int_append(out, attr->integer); break;
	case HLO_VALUE_BOOL: g_string_append(out, attr->integer ? "true" : "false"); break;
	case HLO_VALUE_ENUM: append_word(out, info->words, attr->integer); break;
	case HLO_VALUE_FLOAT: append_real(out, attr->real); break;
	case HLO_VALUE_WORD: append_open_enum(out, attr->key, attr->bytes); break;
	case HLO_VALUE_STRING: hlo_string_append(out, attr->bytes); break;
	case HLO_VALUE_INTS:
	case HLO_VALUE_ENUMS: append_braced(out, attr->ints, info->words); break;
	case HLO_VALUE_BOOLS: append_braced(out, attr->ints, "false true"); break;
	case HLO_VALUE_SLICE:
		append_triples(g_string_append(out, attr->ints.n ? "{[" : "{"), attr->ints, 1, ":", "], [");
		g_string_append(out, attr->ints.n ? "]}" : "}");
		break;
	case HLO_VALUE_PADDING: append_triples(out, attr->ints, 0, "_", "x"); break;
	case HLO_VALUE_GROUPS: g_string_append(out, attr->groups->text); break;
	case HLO_VALUE_SHARDING: g_string_append(out, attr->sharding->text); break;
	case HLO_VALUE_SHAPE: hlo_shape_append(out, attr->shape, true); break;
	case HLO_VALUE_SHAPES: append_shapes(out, attr->shape); break;
	case HLO_VALUE_SIGNATURE:
		hlo_shape_append(g_string_append_c(out, '{'), attr->signature.parameters, true);
		hlo_shape_append(g_string_append(out, "->"), attr->signature.result, true);
		g_string_append_c(out, '}');
		break;
	case HLO_VALUE_WINDOW: append_window(out, attr->window); break;
	case HLO_VALUE_DIM_LABELS:
		append_roles(out, &attr->labels->input, "bf");
		append_roles(g_string_append_c(out, '_'), &attr->labels->kernel, "oi");
		append_roles(g_string_append(out, "->"), &attr->labels->output, "bf");
		break;
	case HLO_VALUE_ALIASES:
	case HLO_VALUE_DONORS: append_aliases(out, attr); break;
	case HLO_VALUE_DICTIONARY: append_dictionary(out, attr->dictionary); break;
	default: append_undecoded(out, attr);
	}
}

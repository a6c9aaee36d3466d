#include "ir/text/scanner.h"

enum { SHOWN_BEFORE = 70, SHOWN_AFTER = 40, LONGEST_TOKEN_SHOWN = 40 };

static inline bool
is_name_char(char c)
{
	static const bool allowed[256] = { ['a' ... 'z'] = true, ['A' ... 'Z'] = true, ['0' ... '9'] = true,
		                           ['_'] = true,         ['.'] = true,         ['-'] = true };
	return allowed[(unsigned char)c];
}

Scanner
scanner_new(HloText text, const char *path, GError **error)
{
	return (Scanner){
		.at = text.at, .begin = text.at, .end = text.at + text.n, .path = path, .error = error
	};
}

/* Past the comment that starts here, or `at` if none does. 2017 wrote `# ` before an instruction's remarks.
 */
static const char *
past_comment(const char *at)
{
	if ((at[0] == '/' && at[1] == '/') || (at[0] == '#' && at[1] == ' '))
		return at + strcspn(at, "\n");
	const char *close = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
	return close ? close + 2 : at;
}

/* A byte order mark and the no-break space of text copied from a web page count as blanks. */
static size_t
blank_length(const char *at)
{
	if (*at == ' ' || (*at >= '\t' && *at <= '\r'))
		return 1;
	if (at[0] == '\xef' && at[1] == '\xbb' && at[2] == '\xbf')
		return 3;
	return at[0] == '\xc2' && at[1] == '\xa0' ? 2 : 0;
}

const char *
scan_past_blanks(const char *at)
{
	for (const char *before = NULL; at != before;) {
		while (*at == ' ' || *at == '\n')
			at++;
		if (*at > '/' || *at == '%')
			break;
		before = at;
		at = past_comment(at + blank_length(at));
	}
	return at;
}

const char *
scan_rest_of_line(const char *token_end)
{
	const char *at = token_end;
	while (*at != '\n') {
		const char *next = past_comment(at + (blank_length(at) == 1));
		if (next == at)
			return *at ? token_end : at;
		if (*next != '\n' && at[0] == '/' && memchr(at, '\n', (size_t)(next - at)))
			return token_end;
		at = next;
	}
	return at + 1;
}

bool
scan_take_text(Scanner *s, const char *text)
{
	size_t length = strlen(text);
	if (scan_peek(s) != text[0] || strncmp(s->at, text, length) != 0)
		return false;
	s->at += length;
	return true;
}

bool
scan_take_word(Scanner *s, const char *word)
{
	if (scan_peek(s) != word[0])
		return false;
	size_t length = strlen(word);
	if (strncmp(s->at, word, length) != 0 || is_name_char(s->at[length]))
		return false;
	s->at += length;
	return true;
}

bool
scan_take_key(Scanner *s, const char *word)
{
	const char *start = scan_next_token(s->at);
	if (scan_take_word(s, word) && scan_take(s, '='))
		return true;
	s->at = start;
	return false;
}

int
scan_take_choice(Scanner *s, const char *const *words)
{
	for (int i = 0; words[i]; i++)
		if (scan_take_word(s, words[i]))
			return i;
	return -1;
}

static inline HloText
take_name_here(Scanner *s)
{
	const char *start = s->at, *at = start;
	if (g_ascii_isalpha(*at) || *at == '_')
		while (is_name_char(*at))
			at++;
	s->at = at;
	return (HloText){ start, (size_t)(at - start) };
}

HloText
scan_take_any_word(Scanner *s)
{
	scan_peek(s);
	return take_name_here(s);
}

bool
scan_name(Scanner *s, const char *what, HloText *name)
{
	scan_take(s, '%');
	*name = take_name_here(s);
	return name->n || scan_expected(s, what);
}

bool
scan_expect(Scanner *s, char c)
{
	return scan_take(s, c) || scan_expected(s, ((char[]){ '\'', c, '\'', '\0' }));
}

bool
scan_int(Scanner *s, int64_t *value)
{
	bool negative = scan_peek(s) == '-';
	const char *at = s->at + negative;
	if (!g_ascii_isdigit(*at))
		return scan_expected(s, "an integer");
	uint64_t magnitude = 0;
	bool overflow = false;
	for (; g_ascii_isdigit(*at); at++)
		overflow |= __builtin_mul_overflow(magnitude, 10, &magnitude) ||
		            __builtin_add_overflow(magnitude, *at - '0', &magnitude);
	if (overflow || (negative && magnitude > (uint64_t)1 << 63))
		return scan_fail(s, s->at, "this integer does not fit in 64 bits");
	*value = (int64_t)(negative ? -magnitude : magnitude);
	s->at = at;
	return true;
}

bool
scan_bool(Scanner *s, int64_t *value)
{
	*value = scan_take_word(s, "true");
	return *value || scan_take_word(s, "false") || scan_expected(s, "true or false");
}

bool
scan_double(Scanner *s, double *value)
{
	char *end;
	scan_peek(s);
	*value = g_ascii_strtod(s->at, &end);
	if (end == s->at)
		return scan_expected(s, "a number");
	s->at = end;
	return true;
}

/* Past the string that starts here, or NULL if it never ends. */
static inline const char *
past_string(const Scanner *s, const char *open)
{
	for (const char *at = open + 1; at < s->end && (at = memchr(at, *open, (size_t)(s->end - at)));
	     at++) {
		const char *backslashes = at;
		while (backslashes[-1] == '\\')
			backslashes--;
		if ((at - backslashes) % 2 == 0)
			return at + 1;
	}
	return NULL;
}

static uint32_t
take_digits(const char **at, int base, int most)
{
	uint32_t value = 0;
	for (int digit; most-- > 0 && (digit = g_ascii_xdigit_value(**at)) >= 0 && digit < base; ++*at)
		value = value * (uint32_t)base + (uint32_t)digit;
	return value;
}

/* g_strcompress knows no hex or Unicode escapes, and cannot give back a NUL. */
static void
unescape(GString *out, const char *at, const char *end)
{
	static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
	while (at < end) {
		char c = *at++;
		if (c != '\\') {
			if (c != '\r' || *at != '\n')
				g_string_append_c(out, c);
		} else if (*at >= '0' && *at <= '7') {
			g_string_append_c(out, (char)take_digits(&at, 8, 3));
		} else if ((c = *at++) == 'x' || c == 'X') {
			g_string_append_c(out, (char)take_digits(&at, 16, 2));
		} else if (c == 'u' || c == 'U') {
			g_string_append_unichar(out, take_digits(&at, 16, c == 'u' ? 4 : 8) & 0x1fffff);
		} else {
			const char *letter = strchr(letters, c);
			g_string_append_c(out, letter ? meanings[letter - letters] : c);
		}
	}
}

static bool
unclosed(Scanner *s, const char *open)
{
	if (*open == '"' || *open == '\'')
		return scan_fail(s, open, "this string never ends; is the file cut off?");
	return scan_fail(s, open, "this '%c' is never closed; is the file cut off?", *open);
}

bool
scan_string(Scanner *s, HloText *string)
{
	if (scan_peek(s) != '"' && *s->at != '\'')
		return scan_expected(s, "a string in quotes");
	const char *end = past_string(s, s->at);
	if (!end)
		return unclosed(s, s->at);
	g_autoptr(GString) bytes = g_string_sized_new((size_t)(end - s->at));
	unescape(bytes, s->at + 1, end - 1);
	*string = (HloText){ hlo_intern_bytes(bytes->str, bytes->len), bytes->len };
	s->at = end;
	return true;
}

bool
scan_ints(Scanner *s, char open, char close, HloInts *ints)
{
	g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(int64_t));
	int64_t value;
	while (scan_list_goes_on(s, (char[]){ open, close }, values->len) && scan_int(s, &value))
		g_array_append_val(values, value);
	*ints = (HloInts){ scanned_items(values), values->len };
	return !s->failed;
}

/* What the two bracket matchers stop at: 1 for any group, 2 for JSON. */
static const uint8_t stops[256] = {
	['\0'] = 3, ['"'] = 3, ['{'] = 3, ['}'] = 3, ['\''] = 1, ['('] = 1,
	[')'] = 1,  ['['] = 1, [']'] = 1, ['/'] = 1, ['#'] = 1,
};

static inline bool
take_balanced(Scanner *s, uint8_t kind, HloText *raw)
{
	const char *open = s->at, *at = open + 1;
	for (size_t depth = 1; depth;) {
		while (!(stops[(unsigned char)*at] & kind))
			at++;
		const char *next = at + 1;
		switch (*at) {
		case '\0': return unclosed(s, open);
		case '"':
		case '\'':
			if (!(next = past_string(s, at)))
				return unclosed(s, at);
			break;
		case '#':
		case '/': next = MAX(next, past_comment(at)); break;
		case '{':
		case '(':
		case '[': depth++; break;
		default: depth--;
		}
		at = next;
	}
	*raw = (HloText){ open, (size_t)(at - open) };
	s->at = at;
	return true;
}

static inline bool
opens(char c)
{
	return c == '{' || c == '(' || c == '[';
}

bool
scan_group(Scanner *s, HloText *raw)
{
	return opens(scan_peek(s)) ? take_balanced(s, 1, raw) : scan_expected(s, "an opening bracket");
}

bool
scan_json(Scanner *s, HloText *raw)
{
	return scan_peek(s) == '{' ? take_balanced(s, 2, raw) : scan_expected(s, "'{'");
}

static inline bool
ends_raw_value(const char *at)
{
	return (unsigned char)*at <= ' ' || *at == ',' || *at == '}' || *at == ')' || *at == ']' ||
	       (*at == '/' && (at[1] == '/' || at[1] == '*'));
}

bool
scan_raw(Scanner *s, HloText *raw)
{
	scan_peek(s);
	const char *start = s->at;
	while (!ends_raw_value(s->at)) {
		if (opens(*s->at)) {
			if (!take_balanced(s, 1, raw))
				return false;
			continue;
		}
		const char *next = *s->at == '"' || *s->at == '\'' ? past_string(s, s->at) : s->at + 1;
		if (!next)
			return unclosed(s, s->at);
		s->at = next;
	}
	*raw = (HloText){ start, (size_t)(s->at - start) };
	return raw->n || scan_expected(s, "a value");
}

void
scan_normalize_spacing(GString *out, HloText text)
{
	Scanner s = scanner_new(text, NULL, NULL);
	while (s.at < s.end) {
		const char *next = scan_past_blanks(s.at);
		if (next > s.at) {
			if (s.at == s.begin || s.at[-1] != '#') /* which a blank would make a comment */
				g_string_append_c(out, ' ');
		} else {
			next = *s.at == '"' || *s.at == '\'' ? past_string(&s, s.at) : NULL;
			next = next ? next : s.at + 1;
			g_string_append_len(out, s.at, next - s.at);
		}
		s.at = next;
	}
}

bool
scan_descend(Scanner *s)
{
	if (s->depth == HLO_MAX_NESTING)
		return scan_fail(s, s->at, "this is nested more than %d levels deep, which is hlosh's limit",
		                 HLO_MAX_NESTING);
	s->depth++;
	return true;
}

/* The line around `where`, cut to fit a terminal, and a caret under it. */
static void
append_excerpt(GString *out, const char *line, const char *where)
{
	const char *first = where - line > SHOWN_BEFORE ? where - SHOWN_BEFORE : line;
	size_t after = strcspn(where, "\r\n");
	g_autofree char *before = g_utf8_make_valid(first, where - first);
	g_autofree char *rest = g_utf8_make_valid(where, (gssize)MIN(after, SHOWN_AFTER));
	const char *cut = first > line ? "..." : "";
	g_string_append_printf(out, "\n  %s%s%s%s\n  %*s^", cut, g_strdelimit(before, "\t", ' '), rest,
	                       after > SHOWN_AFTER ? "..." : "",
	                       (int)(strlen(cut) + (size_t)g_utf8_strlen(before, -1)), "");
}

void
scan_report(Scanner *s, const char *where, const char *format, ...)
{
	s->failed = true;
	if (!s->error || *s->error)
		return;
	/* At the end of the text, point at what came last. */
	if (where >= s->end)
		for (where = s->end; where > s->begin && g_ascii_isspace(where[-1]);)
			where--;
	size_t number = 1;
	const char *line = s->begin;
	for (const char *newline; (newline = memchr(line, '\n', (size_t)(where - line))); number++)
		line = newline + 1;
	if (line + 3 <= where && blank_length(line) == 3)
		line += 3;

	g_autoptr(GString) message = g_string_new(NULL);
	if (s->path)
		g_string_printf(message, "%s:%zu:%zu: ", s->path, number, (size_t)(where - line) + 1);
	va_list args;
	va_start(args, format);
	g_string_append_vprintf(message, format, args);
	va_end(args);
	append_excerpt(message, line, where);
	hlo_set_error(s->error, "%s", message->str);
}

void
scan_report_expected(Scanner *s, const char *what)
{
	const char *token = scan_past_blanks(s->at), *end = token + 1;
	if (token >= s->end) {
		scan_report(s, token, "expected %s, but the text ends here%s", what,
		            s->path ? "; is the file cut off?" : "");
		return;
	}
	if (token[0] == '/' && token[1] == '*') {
		scan_report(s, token, "this comment never ends; close it with */");
		return;
	}
	bool word = is_name_char(*token) || *token == '%';
	while (end - token < LONGEST_TOKEN_SHOWN && ((word && is_name_char(*end)) || (*end & 0xc0) == 0x80))
		end++;
	scan_report(s, token, "expected %s, found '%.*s'", what, (int)(end - token), token);
}

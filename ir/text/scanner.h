/* A cursor over HLO text, and the readers of values that are built on it.
 * Each function skips blanks and comments first, and leaves the cursor just past what it took.
 * Those that return false or NULL for a fault have set the error and `failed`. Only the first error is kept,
 * so a reader may go on after a fault and ask `failed` once, at its end. */
#ifndef HLOSH_IR_TEXT_SCANNER_H
#define HLOSH_IR_TEXT_SCANNER_H

#include "ir/base/error.h"
#include "ir/base/intern.h"
#include "ir/types/attr.h"
#include "ir/types/literal.h"

typedef struct {
	const char *at;
	const char *begin, *end; /* a NUL stands at `end` or, when scanning part of a text, beyond it */
	const char *path;        /* NULL for a typed value: its errors have no file and line */
	unsigned depth;
	bool failed; /* a fault has been reported */
	GError **error;
} Scanner;

Scanner scanner_new(HloText text, const char *path, GError **error);

const char *scan_past_blanks(const char *at) G_GNUC_PURE;

/* Where the first token at or after `at` starts. Inline, since one space is the usual case. */
static inline const char *
scan_next_token(const char *at)
{
	if (*at == ' ')
		at++;
	unsigned char c = (unsigned char)*at;
	return c <= '#' || c == '/' || c >= 0x80 ? scan_past_blanks(at) : at;
}

/* Skips blanks and comments, and gives the next byte: NUL at the end. */
static inline char
scan_peek(Scanner *s)
{
	s->at = scan_next_token(s->at);
	return *s->at;
}

/* The `take` functions take it if it is next, and otherwise leave the cursor before the next token. */
static inline bool
scan_take(Scanner *s, char c)
{
	if (scan_peek(s) != c)
		return false;
	s->at++;
	return true;
}

/* Punctuation of several bytes, such as "<=" or "...". */
bool scan_take_text(Scanner *s, const char *text);
/* A whole name without `%`. */
bool scan_take_word(Scanner *s, const char *word);
/* `word=`. */
bool scan_take_key(Scanner *s, const char *word);
/* One of `words`, which end with NULL. Gives its position, or -1. */
int scan_take_choice(Scanner *s, const char *const *words);
/* A name without `%`; empty if none is next. */
HloText scan_take_any_word(Scanner *s);

/* The functions below fail unless it is next. */
bool scan_expect(Scanner *s, char c);
bool scan_int(Scanner *s, int64_t *value);
bool scan_bool(Scanner *s, int64_t *value);
bool scan_double(Scanner *s, double *value);
/* With an optional `%`, which is left out. `what` is for the error: "an operand". */
bool scan_name(Scanner *s, const char *what, HloText *name);
/* In either kind of quotes; unescaped and interned. `string->at` is terminated. */
bool scan_string(Scanner *s, HloText *string);
/* `open`, integers with commas between, `close`. Interned. */
bool scan_ints(Scanner *s, char open, char close, HloInts *ints);
/* Any value, undecoded: up to a comma, blank or closing bracket that is outside brackets and strings. */
bool scan_raw(Scanner *s, HloText *raw);
/* An opening bracket to the one that closes it. */
bool scan_group(Scanner *s, HloText *raw);
/* `{` to its `}`, minding only double-quoted strings. */
bool scan_json(Scanner *s, HloText *raw);

/* Past the end of the line, if only blanks and comments follow a token there; otherwise `token_end`. */
const char *scan_rest_of_line(const char *token_end);

/* Raises `depth` for a level of a recursive reader, which lowers it again. Fails past HLO_MAX_NESTING. */
bool scan_descend(Scanner *s);

/* These report a fault; the macros are false or NULL. The second says "expected WHAT, found ..." at the next
 * token. */
void scan_report(Scanner *s, const char *where, const char *format, ...) G_GNUC_PRINTF(3, 4);
void scan_report_expected(Scanner *s, const char *what);
#define scan_fail(...) (scan_report(__VA_ARGS__), false)
#define scan_fail_null(...) (scan_report(__VA_ARGS__), NULL)
#define scan_expected(s, what) (scan_report_expected(s, what), false)

/* Drives a list with commas, of which `count` items have been read: `while (scan_list_goes_on(s, "{}", n))`.
 * False once it has taken the closing bracket, and after any fault, so an item need not check for one. */
static inline bool
scan_list_goes_on(Scanner *s, const char *brackets, size_t count)
{
	if (s->failed || (count == 0 && !scan_expect(s, brackets[0])) || scan_take(s, brackets[1]))
		return false;
	if (count == 0 || scan_take(s, ','))
		return true;
	char wanted[] = "',' or '?'";
	*strchr(wanted, '?') = brackets[1];
	return scan_expected(s, wanted);
}

/* The interned items of a list that was read into an array. */
static inline const void *
scanned_items(GArray *items)
{
	return hlo_intern_bytes(items->data, (size_t)items->len * g_array_get_element_size(items));
}

/* Appends the tokens of `text` with comments dropped and each run of blanks made one space. */
void scan_normalize_spacing(GString *out, HloText text);

/* scan_shape.c */
bool scan_at_shape(Scanner *s);
const HloShape *scan_shape(Scanner *s);
bool scan_shape_list(Scanner *s, const char *brackets, GPtrArray *shapes);
/* Gives NULL in `*shape` if none is next. */
bool scan_shape_if_any(Scanner *s, const HloShape **shape);
const HloLayout *scan_layout(Scanner *s);

/* scan_literal.c: the inside of `constant(...)`, and the form with a shape before each array. */
HloLiteral *scan_literal(Scanner *s, HloArena *arena, const HloShape *shape);
HloLiteral *scan_shaped_literal(Scanner *s, HloArena *arena);

/* scan_groups.c and scan_sharding.c: results live in the interned arena. */
const HloGroups *scan_groups(Scanner *s);
const HloSharding *scan_sharding(Scanner *s);

/* scan_attr.c: the value after `key=`. A KEPT attribute goes in `arena`. */
const HloAttr *scan_attr(Scanner *s, HloArena *arena, HloAttrKey key);

#endif

#include "ir/paste/parts.h"

#define BLANKS " \t\r\n"
#define WORD G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.-"

/* Past a string or a comment that starts here, or else past one byte. NULL if it does not end. */
static const char *
past_atom(const char *at)
{
	if (at[0] == '/' && at[1] == '*') {
		const char *end = strstr(at + 2, "*/");
		return end ? end + 2 : NULL;
	}
	if (at[0] == '/' && at[1] == '/')
		return at + strcspn(at, "\n");
	if (*at != '"')
		return at + 1;
	for (at++; *at && *at != '"'; at++)
		at += at[0] == '\\' && at[1];
	return *at ? at + 1 : NULL;
}

static int
bracket_step(char c)
{
	return (c == '(' || c == '{' || c == '[') - (c == ')' || c == '}' || c == ']');
}

int
outline_depth(const char *text)
{
	int depth = 0;
	for (; text && *text; text = past_atom(text))
		depth += bracket_step(*text);
	return text ? depth : MAX(depth, 1);
}

const char *
outline_past_group(const char *at)
{
	int depth = 0;
	do {
		if (!*at)
			return NULL;
		depth += bracket_step(*at);
		at = past_atom(at);
	} while (at && depth > 0);
	return at;
}

static const char *
past_blanks(const char *at)
{
	for (const char *end;
	     at += strspn(at, BLANKS), at[0] == '/' && at[1] == '*' && (end = past_atom(at));)
		at = end;
	return at;
}

/* Up to a blank or a comma outside brackets. NULL if a bracket stays open. */
static const char *
past_term(const char *at)
{
	while (at && *at && !strchr(BLANKS ",", *at) && bracket_step(*at) >= 0)
		at = outline_past_group(at);
	return at;
}

static HloText
take_word(const char **at)
{
	*at += **at == '%';
	HloText word = { *at, strspn(*at, WORD) };
	*at = past_blanks(*at + word.n);
	return word;
}

bool
outline_next_attr(const char **at, HloText *key, HloText *value)
{
	const char *next = past_blanks(*at);
	if (*next != ',')
		return false;
	next = past_blanks(next + 1);
	*key = take_word(&next);
	const char *start = *next == '=' ? past_blanks(next + 1) : NULL,
	           *end = start ? past_term(start) : NULL;
	/* Groups over a mesh have a blank before their axes. */
	if (end && end > start && end[0] == ' ' && end[1] == '{')
		end = past_term(end + 1);
	while (end && end > start && end[-1] == '.')
		end--;
	if (!key->n || !end || end == start)
		return false;
	*value = (HloText){ start, (size_t)(end - start) };
	*at = end;
	return true;
}

InstrOutline
outline_instr(const char *text)
{
	const char *at = past_blanks(text);
	InstrOutline outline = { .is_root = g_str_has_prefix(at, "ROOT ") };
	at = past_blanks(at + (outline.is_root ? strlen("ROOT") : 0));
	outline.name = take_word(&at);
	at = past_blanks(at + (*at == '='));
	const char *end = *at == '(' || at[strspn(at, WORD)] == '[' ? past_term(at) : at;
	if (!end)
		return outline;
	outline.shape = (HloText){ at, (size_t)(end - at) };
	at = past_blanks(end);
	outline.opcode = take_word(&at);
	outline.end = *at == '(' ? outline_past_group(at) : NULL;
	if (!outline.end)
		return outline;
	outline.operands = (HloText){ at + 1, (size_t)(outline.end - at - 2) };
	for (HloText key, value; outline_next_attr(&outline.end, &key, &value);)
		continue;
	return outline;
}

HloText
outline_next_item(HloText *list)
{
	const char *end = list->at + list->n, *start = MIN(past_blanks(list->at), end), *at = start;
	while (at && at < end && *at != ',')
		at = outline_past_group(at);
	at = at ? MIN(at, end) : end;
	*list = (HloText){ at + (at < end), (size_t)(end - at) - (at < end) };
	while (at > start && g_ascii_isspace(at[-1]))
		at--;
	return (HloText){ start, (size_t)(at - start) };
}

HloText
outline_operand_name(HloText operand, HloText *shape)
{
	size_t start = operand.n;
	while (start && strchr(WORD, operand.at[start - 1]))
		start--;
	size_t n_shape = start;
	while (n_shape && strchr(BLANKS "%", operand.at[n_shape - 1]))
		n_shape--;
	*shape = (HloText){ operand.at, n_shape };
	return (HloText){ operand.at + start, operand.n - start };
}

#include "repl/shell/line.h"

#include <string.h>

#include "repl/shell/files/paths.h"

/* The partner of the quote at `at`, or NULL. */
static const char *
closing_quote(const char *at)
{
	char quote = *at++;
	for (; *at && *at != quote; at++)
		if (quote == '"' && at[0] == '\\' && at[1])
			at++;
	return *at ? at : NULL;
}

/* Where the word at `at` ends; NULL if `bracketed` and a bracket stays open. */
static const char *
word_end(const char *at, bool bracketed, bool *unclosed)
{
	size_t depth = 0;
	for (; *at && (depth || !g_ascii_isspace(*at)); at++) {
		if (at[0] == '\\' && at[1]) {
			at++;
		} else if ((*at == '"' || *at == '\'') && !*unclosed) {
			const char *closing = closing_quote(at);
			*unclosed = !closing;
			at = closing ? closing : at;
		} else if (bracketed && strchr("([{", *at)) {
			depth++;
		} else if (depth && strchr(")]}", *at)) {
			depth--;
		}
	}
	return depth ? NULL : at;
}

/* A path starts a word, or follows the `=` of an option or the comma of a list. As in sh, a quoted `~` is
 * just a character. */
static char *
with_homes(const char *typed)
{
	GString *word = g_string_new(NULL);
	bool starts_path = true;
	for (const char *at = typed; *at;) {
		size_t length = 0;
		g_autofree char *home = starts_path ? path_home(at, &length) : NULL;
		if (home) {
			g_autofree char *quoted = g_shell_quote(home);
			g_string_append(word, quoted);
		} else {
			const char *closing = *at == '"' || *at == '\'' ? closing_quote(at) : NULL;
			length = closing ? (size_t)(closing - at) + 1 : 1U + (at[0] == '\\' && at[1]);
			g_string_append_len(word, at, (gssize)length);
		}
		starts_path = *at == '=' || *at == ',';
		at += length;
	}
	return g_string_free(word, FALSE);
}

static char *
word_value(const char *start, const char *end, bool unclosed)
{
	g_autofree char *typed = g_strndup(start, (gsize)(end - start));
	if (unclosed)
		return g_steal_pointer(&typed);
	g_autofree char *expanded = with_homes(typed);
	char *value = g_shell_unquote(expanded, NULL);
	return value ? value : g_steal_pointer(&typed);
}

static void
word_clear(void *word)
{
	g_free(((Word *)word)->text);
}

TypedLine
line_split(const char *text)
{
	TypedLine line = { .text = text,
		           .words = g_array_new(false, false, sizeof(Word)),
		           .end = strlen(text) };
	g_array_set_clear_func(line.words, word_clear);

	/* After one fruitless search for a partner there are no more, or a long line would take quadratic
	 * time. */
	bool bracketed = true, unclosed = false;
	for (const char *at = text;;) {
		while (g_ascii_isspace(*at))
			at++;
		if (!*at || *at == '#')
			return line;
		bool was_unclosed = unclosed;
		const char *end = word_end(at, bracketed, &unclosed);
		if (!end) {
			bracketed = false;
			unclosed = was_unclosed;
			continue;
		}
		Word word = { word_value(at, end, unclosed), (size_t)(at - text), (size_t)(end - text),
			      unclosed };
		g_array_append_val(line.words, word);
		at = end;
	}
}

void
line_clear(TypedLine *line)
{
	g_clear_pointer(&line->words, g_array_unref);
}

const char *
line_word_text(const TypedLine *line, size_t i)
{
	return i < line->words->len ? line_word(line, i)->text : NULL;
}

/* 3, -1, 2e9 or 1.5GiB. */
static bool
is_quantity(const char *text)
{
	char *unit = NULL;
	g_ascii_strtod(text, &unit);
	return g_ascii_isdigit(text[text[0] == '-']) && !unit[strspn(unit, "kKMGTPiB")];
}

/* Whether raw text, which is the words from `first` up to `end`, has visibly ended. */
static bool
raw_text_is_closed(const TypedLine *line, size_t first, size_t end)
{
	if (end == first)
		return true;
	bool quoted = end == first + 1 && strchr("\"'", line_word_initial(line, first));
	return quoted || line->text[line_word(line, end - 1)->end - 1] == ';';
}

/* The position of the word that starts a closing `> FILE` or `>FILE`, or 0. */
static size_t
find_arrow(const TypedLine *line, size_t name_words)
{
	size_t last = line->words->len - 1;
	if (last > name_words && line_word_initial(line, last - 1) == '>' &&
	    !line_word_text(line, last - 1)[1])
		return last - 1;
	if (last >= name_words && line_word_initial(line, last) == '>' &&
	    !strchr("=>", line_word_text(line, last)[1]))
		return last;
	return 0;
}

char *
line_take_redirect(TypedLine *line, size_t name_words, bool raw)
{
	size_t arrow = find_arrow(line, name_words);
	if (!arrow || (raw && !raw_text_is_closed(line, name_words, arrow)))
		return NULL;
	const Word *last = line_word(line, line->words->len - 1);
	const char *start = line->text + last->start + (last == line_word(line, arrow));
	g_autofree char *typed = g_strndup(start, (gsize)(line->text + last->end - start));
	if (is_quantity(typed))
		return NULL;
	char *path = word_value(start, line->text + last->end, last->unclosed);
	line->end = line_word(line, arrow)->start;
	g_array_set_size(line->words, (guint)arrow);
	return path;
}

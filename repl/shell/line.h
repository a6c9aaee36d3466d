/* A command line, cut into words as sh would, except that brackets also hold a word together. */
#ifndef HLOSH_REPL_SHELL_LINE_H
#define HLOSH_REPL_SHELL_LINE_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
	char *text;        /* without its quoting, and with `~` expanded */
	size_t start, end; /* in the line */
	bool unclosed;     /* it has a quote without a partner, so `text` is as typed */
} Word;

typedef struct {
	const char *text;
	GArray *words; /* of Word; a comment is left out */
	size_t end;    /* of the text, less any `> FILE` */
} TypedLine;

/* Borrows `text`. */
TypedLine line_split(const char *text);
void line_clear(TypedLine *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TypedLine, line_clear)

static inline const Word *
line_word(const TypedLine *line, size_t i)
{
	return &g_array_index(line->words, Word, i);
}

/* NULL past the last word. */
const char *line_word_text(const TypedLine *line, size_t i);

/* The word's first character as typed: a quote, if it is quoted. */
static inline char
line_word_initial(const TypedLine *line, size_t i)
{
	return line->text[line_word(line, i)->start];
}

/* Takes a closing `> FILE` off the line, and gives FILE or NULL. A `>` before a number compares instead.
 * If what follows the command's `name_words` is `raw` text, that must first be closed by `;` or quotes. */
char *line_take_redirect(TypedLine *line, size_t name_words, bool raw);

#endif

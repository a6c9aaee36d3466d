/* Reading lines at a terminal. This is the only part that knows GNU readline. */
#ifndef HLOSH_REPL_TERMINAL_LINE_EDITOR_H
#define HLOSH_REPL_TERMINAL_LINE_EDITOR_H

#include "repl/terminal/terminal.h"

/* Adds to `matches`, which owns its strings, each way to finish `word` after the text `before`.
 * True if, with no match, the word may be a path. */
typedef bool (*WordCompleter)(void *data, const char *before, const char *word, GPtrArray *matches);

/* `lines_path` keeps the typed lines between runs. It is borrowed, and may be NULL. */
void line_editor_start(const char *lines_path, WordCompleter complete, void *data);

typedef enum { TYPED_NOTHING_YET, TYPED_LINE, TYPED_CTRL_C, TYPED_END } Typed;

/* The wait for a line also ends when `fd` can be read, or after `ms`. Either may be -1. */
typedef struct {
	int fd, ms;
} Wakening;

/* Prompts with "NAME> ", or "NAME PLACE> " if there is a place. The caller frees a line. After
 * TYPED_NOTHING_YET, the next call goes on with the same line. */
Typed line_editor_read(const char *name, const char *place, Wakening wakening, char **line);

/* Shows a line as if it had been typed at the open prompt, and keeps it among the typed lines. What the user
 * was typing comes back at the next prompt. */
void line_editor_interject(const char *name, const char *place, const char *line);

const char *line_editor_version(void);

#endif

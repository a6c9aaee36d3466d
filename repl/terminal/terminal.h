/* The user's terminal: text, colour, progress, images, signals, the pager and the editor. */
#ifndef HLOSH_REPL_TERMINAL_TERMINAL_H
#define HLOSH_REPL_TERMINAL_TERMINAL_H

#include "ir/base/arena.h"
#include "ir/base/error.h"

typedef enum {
	STYLE_PLAIN,
	STYLE_HEADING,
	STYLE_NAME,
	STYLE_FAINT,
	STYLE_ADDED,
	STYLE_REMOVED,
	STYLE_CHANGED,
	STYLE_WARNING,
	STYLE_ERROR,
} Style;

#define TERMINAL_RESET "\033[0m"

/* The escape sequence that starts a style. */
const char *terminal_style(Style style);

/* Appends text with its control bytes, other than line ends and tabs, and its invalid UTF-8 as `\xNN`,
 * and its invisible characters as `\uNNNN`. */
void terminal_append(GString *out, HloText text, Style style);

/* It is a terminal that has colours, and the user has not turned them off. */
bool terminal_has_color(int fd);
void terminal_allow_color(bool allowed);

/* Columns of standard output, or 0 if it is no terminal. */
int terminal_width(void);

/* Writes to standard output, and empties `text`. */
bool terminal_write(GString *text, GError **error);

/* The same, through the user's pager if it is longer than the screen. */
bool terminal_page(GString *text, GError **error);

/* A line on standard error. */
void terminal_note(const char *text);
void terminal_error(const char *message);

/* A job starts. If it runs long, hlo_progress shows on standard error, when that is a terminal and
 * standard output is no pipe. */
void terminal_start_job(void);

/* Kitty and iTerm2 show nothing for an image with a longer side. */
enum { TERMINAL_MOST_PIXELS = 10000 };

/* "kitty" or "iterm2" if the environment tells of a terminal that shows images; otherwise NULL. */
const char *terminal_image_protocol(void);
bool terminal_is_multiplexed(void);

/* The escape sequence that shows a PNG, and a line end. */
GString *terminal_image(const char *protocol, GBytes *png);

/* False if there is none or it failed, and so may not have shown the text. */
bool terminal_run_pager(const GString *text);

/* Waits for $VISUAL or $EDITOR. */
bool terminal_run_editor(const char *path, GError **error);

/* Signals only set flags, so that a job stops between its steps and the history stays whole. Ctrl-C shows in
 * hlo_interrupted, and a closed pipe or a file size limit in the write that meets it. */
void signals_install(void);

/* Stops the job that follows after `ms`, as Ctrl-C would. The second says whether that happened, and takes it
 * back. */
void signals_start_timer(int64_t ms);
bool signals_stop_timer(void);

/* The terminal hung up, or the process was asked to end. */
bool signals_want_exit(void);

#endif

#include "repl/terminal/terminal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "repl/model/words.h"

enum {
	USUAL_COLUMNS = 80,
	USUAL_ROWS = 24,
	PROGRESS_DELAY = 400 * G_TIME_SPAN_MILLISECOND,
	PROGRESS_INTERVAL = 100 * G_TIME_SPAN_MILLISECOND,
};

static bool color_allowed = true;
static bool progress_shown;
static gint64 progress_due;

static bool
is_capable(int fd)
{
	return isatty(fd) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bool
terminal_has_color(int fd)
{
	const char *no_color = g_getenv("NO_COLOR");
	return color_allowed && !(no_color && *no_color) && is_capable(fd);
}

void
terminal_allow_color(bool allowed)
{
	color_allowed = allowed;
}

static struct winsize
screen_size(void)
{
	struct winsize size;
	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || !size.ws_col || !size.ws_row)
		return (struct winsize){ .ws_row = USUAL_ROWS, .ws_col = USUAL_COLUMNS };
	return size;
}

int
terminal_width(void)
{
	return isatty(STDOUT_FILENO) ? screen_size().ws_col : 0;
}

static void
show_progress(const char *what, guint64 done, guint64 total)
{
	gint64 now = g_get_monotonic_time();
	if (now < progress_due)
		return;
	progress_due = now + PROGRESS_INTERVAL;
	g_autoptr(GString) line = g_string_new(NULL);
	terminal_append(line, hlo_text(what), STYLE_PLAIN);
	g_string_append_printf(line, ": %s", words_number((int64_t)done).text);
	if (total)
		g_string_append_printf(line, " of %s", words_number((int64_t)total).text);
	fprintf(stderr, "\r%.*s\033[K", screen_size().ws_col - 1, line->str);
	progress_shown = true;
}

static void
clear_progress(void)
{
	if (progress_shown)
		fputs("\r\033[K", stderr);
	progress_shown = false;
}

/* The program at the other end, such as less, may be drawing on the same terminal. */
static bool
output_is_piped(void)
{
	struct stat output;
	return fstat(STDOUT_FILENO, &output) == 0 && (S_ISFIFO(output.st_mode) || S_ISSOCK(output.st_mode));
}

void
terminal_start_job(void)
{
	progress_due = g_get_monotonic_time() + PROGRESS_DELAY;
	hlo_progress_listen(is_capable(STDERR_FILENO) && !output_is_piped() ? show_progress : NULL);
}

bool
terminal_write(GString *text, GError **error)
{
	clear_progress();
	bool written = fwrite(text->str, 1, text->len, stdout) == text->len && fflush(stdout) == 0;
	int cause = errno;
	g_string_truncate(text, 0);
	if (written)
		return true;
	clearerr(stdout);
	if (hlo_interrupted(error))
		return false;
	g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause),
	            "cannot write to standard output: %s", g_strerror(cause));
	return false;
}

static bool
fits_screen(const GString *text)
{
	struct winsize size = screen_size();
	int row = 1, column = 0;
	for (const char *at = text->str; *at && row < size.ws_row; at = g_utf8_next_char(at)) {
		if (*at == '\033') {
			at += strspn(at + 1, "[;0123456789") + 1;
		} else if (*at == '\n' || ++column > size.ws_col) {
			row++;
			column = *at != '\n';
		}
	}
	return row < size.ws_row;
}

bool
terminal_page(GString *text, GError **error)
{
	clear_progress();
	if (!is_capable(STDOUT_FILENO) || fits_screen(text) || !terminal_run_pager(text))
		return terminal_write(text, error);
	g_string_truncate(text, 0);
	return true;
}

static void
say(const char *label, const char *text)
{
	g_autoptr(GString) line = g_string_new(NULL);
	terminal_append(line, hlo_text(label), terminal_has_color(STDERR_FILENO) ? STYLE_ERROR : STYLE_PLAIN);
	terminal_append(line, hlo_text(text), STYLE_PLAIN);
	clear_progress();
	fprintf(stderr, "%s\n", line->str);
}

void
terminal_note(const char *text)
{
	say("", text);
}

void
terminal_error(const char *message)
{
	say("error: ", message);
}

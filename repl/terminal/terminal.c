#include "repl/terminal/terminal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ir/base/child.h"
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

const char *
terminal_style(Style style)
{
	static const char *const codes[] = {
		[STYLE_PLAIN] = "",           [STYLE_HEADING] = "\033[1m",    [STYLE_NAME] = "\033[36m",
		[STYLE_FAINT] = "\033[2m",    [STYLE_ADDED] = "\033[32m",     [STYLE_REMOVED] = "\033[31m",
		[STYLE_CHANGED] = "\033[33m", [STYLE_WARNING] = "\033[1;33m", [STYLE_ERROR] = "\033[1;31m",
	};
	return codes[style];
}

/* It shows as nothing, or changes the direction of the text or breaks its line. */
static bool
is_invisible(gunichar character)
{
	/* What Unicode lets a display ignore besides the format characters: fillers, selectors and tags. */
	static const gunichar ranges[][2] = {
		{ 0x034F, 0x034F }, { 0x115F, 0x1160 },   { 0x17B4, 0x17B5 }, { 0x180B, 0x180F },
		{ 0x2065, 0x2065 }, { 0x3164, 0x3164 },   { 0xFE00, 0xFE0F }, { 0xFFA0, 0xFFA0 },
		{ 0xFFF0, 0xFFF8 }, { 0xE0000, 0xE0FFF },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
		if (ranges[i][0] <= character && character <= ranges[i][1])
			return true;
	GUnicodeType type = g_unichar_type(character);
	return type == G_UNICODE_FORMAT || type == G_UNICODE_LINE_SEPARATOR ||
	       type == G_UNICODE_PARAGRAPH_SEPARATOR;
}

/* The length of the character at `at`, or 0 if a terminal might obey or garble it. */
static size_t
printable_length(const char *at, const char *end)
{
	if (g_ascii_isprint(*at) || *at == '\n' || *at == '\t')
		return 1;
	gunichar character = g_utf8_get_char_validated(at, end - at);
	if (!g_unichar_validate(character) || g_unichar_iscntrl(character) || is_invisible(character))
		return 0;
	return (size_t)(g_utf8_next_char(at) - at);
}

static void
append_escaped(GString *out, HloText text)
{
	const char *end = text.at + text.n, *pending = text.at;
	for (const char *at = text.at; at < end;) {
		size_t length = printable_length(at, end);
		if (length) {
			at += length;
			continue;
		}
		g_string_append_len(out, pending, at - pending);
		gunichar character = g_utf8_get_char_validated(at, end - at);
		if (g_unichar_validate(character) && is_invisible(character)) {
			g_string_append_printf(out, character > 0xFFFF ? "\\U%08x" : "\\u%04x", character);
			pending = at = g_utf8_next_char(at);
			continue;
		}
		bool ends_line = at[0] == '\r' && at + 1 < end && at[1] == '\n';
		if (!ends_line)
			g_string_append_printf(out, "\\x%02x", (guchar)*at);
		pending = ++at;
	}
	g_string_append_len(out, pending, end - pending);
}

void
terminal_append(GString *out, HloText text, Style style)
{
	if (style == STYLE_PLAIN) {
		append_escaped(out, text);
		return;
	}
	/* A pager forgets the colour at each line end. */
	while (text.n) {
		const char *newline = memchr(text.at, '\n', text.n);
		size_t length = newline ? (size_t)(newline - text.at) : text.n;
		g_string_append(out, terminal_style(style));
		append_escaped(out, (HloText){ text.at, length });
		g_string_append(out, newline ? TERMINAL_RESET "\n" : TERMINAL_RESET);
		length += newline != NULL;
		text = (HloText){ text.at + length, text.n - length };
	}
}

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

/* False if the pager failed, and so may not have shown the text. */
static bool
run_pager(const char *pager, const GString *text)
{
	/* Without -R, less shows the escapes of colours. The user's own options come later, and so win. */
	g_autofree char *command = g_strconcat("export LESS=\"-R ${LESS--FX}\"; ", pager, NULL);
	g_autoptr(GBytes) input = g_bytes_new_static(text->str, text->len);
	g_autoptr(Child) child = child_start((const char *[]){ command, NULL }, CHILD_FOREGROUND_FED, NULL);
	return child && child_wait(child, input, CHILD_NO_DEADLINE, NULL) &&
	       (child->status == 0 || child->got_ctrl_c);
}

bool
terminal_page(GString *text, GError **error)
{
	clear_progress();
	if (!is_capable(STDOUT_FILENO) || fits_screen(text))
		return terminal_write(text, error);
	const char *pager = g_getenv("PAGER");
	if (!pager)
		pager = "less 2>/dev/null";
	if (!*pager || !run_pager(pager, text))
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

/* The two protocols by which a terminal shows an image among its text. */
#include <sys/ioctl.h>
#include <unistd.h>

#include "repl/terminal/terminal.h"

enum { KITTY_PIECE_BYTES = 4096, PNG_WIDTH_OFFSET = 16 };

static bool
environment_says(const char *variable, const char *value)
{
	return g_strcmp0(g_getenv(variable), value) == 0;
}

/* tmux and screen pass on the outer terminal's variables, but not its images. Only TERM tells of one on the
 * other side of ssh. */
bool
terminal_is_multiplexed(void)
{
	const char *term = g_getenv("TERM");
	return g_getenv("TMUX") || g_getenv("STY") ||
	       (term && (g_str_has_prefix(term, "tmux") || g_str_has_prefix(term, "screen")));
}

const char *
terminal_image_protocol(void)
{
	if (terminal_is_multiplexed())
		return NULL;
	if (environment_says("TERM", "xterm-kitty") || environment_says("TERM", "xterm-ghostty"))
		return "kitty";
	if (environment_says("LC_TERMINAL", "iTerm2") || environment_says("TERM_PROGRAM", "iTerm.app") ||
	    environment_says("TERM_PROGRAM", "WezTerm"))
		return "iterm2";
	return NULL;
}

/* Kitty crops an image that is wider than its window, unless it is told how many columns to fill. */
static void
append_kitty_start(GString *sequence, const char *png)
{
	g_string_append(sequence, "\033_Ga=T,f=100,q=2,");
	guint32 width;
	memcpy(&width, png + PNG_WIDTH_OFFSET, sizeof width);
	struct winsize window;
	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_xpixel &&
	    GUINT32_FROM_BE(width) > window.ws_xpixel)
		g_string_append_printf(sequence, "c=%d,", window.ws_col);
}

GString *
terminal_image(const char *protocol, GBytes *png)
{
	size_t size;
	const char *bytes = g_bytes_get_data(png, &size);
	g_autofree char *encoded = g_base64_encode((const guchar *)bytes, size);
	GString *sequence = g_string_new(NULL);
	if (!g_str_equal(protocol, "kitty")) {
		g_string_printf(sequence, "\033]1337;File=inline=1;size=%zu:%s\a\n", size, encoded);
		return sequence;
	}
	append_kitty_start(sequence, bytes);
	for (size_t at = 0, length = strlen(encoded); at < length; at += KITTY_PIECE_BYTES)
		g_string_append_printf(sequence, "%sm=%d;%.*s\033\\", at ? "\033_G" : "",
		                       at + KITTY_PIECE_BYTES < length, KITTY_PIECE_BYTES, encoded + at);
	return g_string_append_c(sequence, '\n');
}

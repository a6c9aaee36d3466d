/* Text that a terminal only shows, and never obeys. */
#include "repl/terminal/terminal.h"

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

/* Appends the character at `at`, or its escape, and gives how many bytes it took. */
static size_t
append_character(GString *out, const char *at, const char *end)
{
	gunichar character = g_utf8_get_char_validated(at, end - at);
	if (!g_unichar_validate(character) || g_unichar_iscntrl(character)) {
		bool ends_line = at[0] == '\r' && at + 1 < end && at[1] == '\n';
		if (!ends_line)
			g_string_append_printf(out, "\\x%02x", (guchar)*at);
		return 1;
	}
	if (is_invisible(character))
		g_string_append_printf(out, character > 0xFFFF ? "\\U%08x" : "\\u%04x", character);
	else
		g_string_append_unichar(out, character);
	return (size_t)(g_utf8_next_char(at) - at);
}

static void
append_escaped(GString *out, HloText text)
{
	for (const char *at = text.at, *end = at + text.n; at < end;) {
		if (g_ascii_isprint(*at) || *at == '\n' || *at == '\t')
			g_string_append_c(out, *at++);
		else
			at += append_character(out, at, end);
	}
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

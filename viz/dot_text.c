#include "viz/dot.h"

/* Graphviz refuses a string of 16,384 bytes, and escaping makes a character up to six. */
enum { LABEL_CHARACTERS = 160, TOOLTIP_LINE_CHARACTERS = 1200 };

/* Graphviz reads `\N` as the node's name: once in a label, and twice in a tooltip. */
static void
append_escaped(GString *out, const char *bytes, size_t most, const char *backslash)
{
	g_autofree char *text = plain_text(bytes, most);
	for (const char *at = text; *at; at++) {
		switch (*at) {
		case '\\': g_string_append(out, backslash); break;
		case '&': g_string_append(out, "&amp;"); break;
		case '"': g_string_append(out, "&quot;"); break;
		case '<': g_string_append(out, "&lt;"); break;
		case '>': g_string_append(out, "&gt;"); break;
		default: g_string_append_c(out, *at);
		}
	}
}

void
dot_append_text(GString *html, const char *bytes, DotFont font)
{
	g_string_append_printf(html, "<font point-size=\"%d\" color=\"%s\">%s", font.points, font.colour,
	                       font.bold ? "<b>" : "");
	/* An empty element is a syntax error. */
	append_escaped(html, *bytes ? bytes : " ", LABEL_CHARACTERS, "\\\\");
	g_string_append(html, font.bold ? "</b></font>" : "</font>");
}

json_t *
dot_tooltip(const char *bytes)
{
	g_auto(GStrv) lines = g_strsplit(bytes, "\n", -1);
	g_autoptr(GString) tooltip = g_string_new(NULL);
	for (char **line = lines; *line; line++) {
		if (line != lines)
			g_string_append(tooltip, "&#10;");
		append_escaped(tooltip, *line, TOOLTIP_LINE_CHARACTERS, "\\\\\\\\");
	}
	return json_string(tooltip->str);
}

#include "viz/draw/label.h"

#include "viz/scene.h"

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
label_append(GString *label, const char *bytes, int points, const char *colour, gboolean bold)
{
	g_string_append_printf(label, "<font point-size=\"%d\" color=\"%s\">%s", points, colour,
	                       bold ? "<b>" : "");
	/* An empty element is a syntax error. */
	append_escaped(label, *bytes ? bytes : " ", LABEL_CHARACTERS, "\\\\");
	g_string_append(label, bold ? "</b></font>" : "</font>");
}

char *
label_tooltip(const char *bytes)
{
	g_auto(GStrv) lines = g_strsplit(bytes, "\n", -1);
	GString *tooltip = g_string_new(NULL);
	for (char **line = lines; *line; line++) {
		if (line != lines)
			g_string_append(tooltip, "&#10;");
		append_escaped(tooltip, *line, TOOLTIP_LINE_CHARACTERS, "\\\\\\\\");
	}
	return g_string_free(tooltip, FALSE);
}

#include "repl/shell/paste.h"

#include "ir/paste/paste.h"
#include "repl/shell/command.h"

#define BLANKS " \t\r"
#define NAME "%?[A-Za-z_][\\w.-]*+"
#define LOG_PREFIX "(?:[IWEF]\\d{4} |\\d{4}-\\d\\d-\\d\\d )[^\\]]*\\]"

static bool
matches(const char *pattern, const char *line)
{
	return g_regex_match_simple(pattern, line, G_REGEX_RAW | G_REGEX_ANCHORED, 0);
}

static bool
opens_computation(const char *line)
{
	return matches("(?:ENTRY\\s+)?" NAME "\\s*(?:\\(.*\\)\\s*->|\\{\\s*(?:$|//|/\\*|(?:ROOT\\s+)?" NAME
	               "\\s*=))",
	               line);
}

static bool
starts_hlo(const char *line)
{
	/* A keyword, a comment, a log line, `name =`, or the shape of an instruction without a name. */
	return matches("(?:HloModule|ENTRY|ROOT)\\s|/\\*|" LOG_PREFIX "|" NAME "\\s*=|\\(*[a-z]\\w*\\[",
	               line) ||
	       opens_computation(line);
}

static bool
is_command(const char *line)
{
	g_autofree char *first = g_strndup(line, strcspn(line, BLANKS));
	return (command_word_is_known(first) || strchr(first, '%')) && !starts_hlo(line);
}

bool
paste_is_only_hlo(const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	for (char **line = lines; *line; line++)
		if (*g_strchug(*line) == ':' || (line == lines && is_command(*line) && !lines[1]))
			return false;
	return (lines[0] && (lines[1] || !starts_hlo(lines[0]))) && hlo_text_holds_hlo(text);
}

bool
paste_wants(const Paste *paste, const char *line)
{
	line += strspn(line, BLANKS);
	if (line[0] == ':')
		return false;
	if (!paste->text)
		return line[0] && line[0] != '#' && starts_hlo(line);
	return paste->depth || paste->quote || paste->in_comment || !is_command(line);
}

static void
track_brackets(Paste *paste, const char *line)
{
	for (const char *at = line; *at; at++) {
		if (paste->in_comment) {
			paste->in_comment = !g_str_has_prefix(at, "*/");
			at += !paste->in_comment;
		} else if (paste->quote) {
			if (at[0] == '\\' && at[1])
				at++;
			else if (*at == paste->quote)
				paste->quote = 0;
		} else if (at[0] == '/' && at[1] == '/') {
			return;
		} else if (at[0] == '/' && at[1] == '*') {
			paste->in_comment = true;
			at++;
		} else if (*at == '"' || *at == '\'') {
			paste->quote = *at;
		} else if (*at == '{' || *at == '(') {
			paste->depth++;
		} else if ((*at == '}' || *at == ')') && paste->depth) {
			paste->depth--;
		}
	}
}

static void
note_outer_line(Paste *paste, const char *line)
{
	if (matches(LOG_PREFIX, line))
		line = strchr(line, ']') + 1;
	line += strspn(line, BLANKS);
	paste->has_header |= g_str_has_prefix(line, "HloModule");
	paste->has_entry |= g_str_has_prefix(line, "ENTRY") && strchr(line, '{');
	paste->has_computation |= opens_computation(line);
}

void
paste_add(Paste *paste, const char *line)
{
	if (!paste->text)
		paste->text = g_string_new(NULL);
	g_string_append(paste->text, line);
	g_string_append_c(paste->text, '\n');

	line += strspn(line, BLANKS);
	if (!line[0] || line[0] == '#')
		return;
	paste->length = paste->text->len;
	if (paste->depth == 0)
		note_outer_line(paste, line);
	track_brackets(paste, line);
}

bool
paste_is_complete(const Paste *paste, bool came_whole)
{
	if (!paste->text || paste->depth || paste->quote || paste->in_comment)
		return false;
	if (paste->has_computation)
		return paste->has_entry || came_whole;
	return paste->has_entry || !paste->has_header;
}

char *
paste_take(Paste *paste)
{
	char *text = g_string_free(g_string_truncate(paste->text, paste->length), false);
	*paste = (Paste){ 0 };
	return text;
}

/* Takes the decorations off each line, and says what is left. */
#include "ir/base/error.h"
#include "ir/graph/opcode.h"
#include "ir/paste/parts.h"

#define CLOCK "\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d+)?"
#define DATE "\\d{4}-\\d\\d-\\d\\d[ T]" CLOCK
#define SITE "(?<site>(?<file>[^\\]: ]++):\\d+)\\]"

/* The forms of XLA's logging; a rank, a worker or a pod; a time stamp; Python's logging; a quoted reply. */
static const char prefix_pattern[] =
    "(?J)(?:[IWEF]\\d{4} " CLOCK "\\s+(?<thread>\\d+)\\s+" SITE "|" DATE
    ": [IWEF]\\s+(?:(?<thread>\\d+)\\s+)?" SITE
    "|(?<thread> {0,5}\\d{1,6}:|\\[[\\w/. -]{1,80}\\]:|\\[(?:pod|rank|worker)[\\w/. "
    "-]{0,80}\\]|\\[\\d+,\\d+\\]<std\\w+>:|\\([\\w.]+ pid=\\d+[^)]{0,80}\\)|[\\w.-]{1,40} +\\|)(?= |$)"
    "|\\[?" DATE "Z?\\]?(?!:)|(?<site>(?:DEBUG|INFO|WARNING|ERROR):[\\w.]+:)|(?<quote>>)(?=[ >]|$)) ?";

static void
remove_colours(PasteSearch *search, char *text)
{
	char *to = strchr(text, '\033');
	if (!to)
		return;
	for (const char *from = to; *from;) {
		size_t length =
		    from[0] == '\033' && from[1] == '[' ? 2 + strspn(from + 2, "0123456789;?") : 0;
		if (length && g_ascii_isalpha(from[length]))
			from += length + 1;
		else
			*to++ = *from++;
	}
	*to = '\0';
	if (search)
		paste_note_removed(search, "colours");
}

static void
append_group(GString *out, const GMatchInfo *match, const char *name)
{
	g_autofree char *part = g_match_info_fetch_named(match, name);
	g_string_append(out, part ? part : "");
}

/* `search` may be NULL. */
static void
remove_prefixes(PasteSearch *search, PasteLine *line)
{
	static GRegex *regex;
	regex = regex ? regex
	              : g_regex_new(prefix_pattern,
	                            G_REGEX_RAW | G_REGEX_ANCHORED | G_REGEX_OPTIMIZE | G_REGEX_DUPNAMES, 0,
	                            NULL);
	g_autoptr(GString) writer = g_string_new(NULL), site = g_string_new(NULL);
	for (int n_prefixes = 0; n_prefixes < 16; n_prefixes++) {
		g_autoptr(GMatchInfo) match = NULL;
		int end = 0;
		if (!g_regex_match(regex, line->text, 0, &match) ||
		    !g_match_info_fetch_pos(match, 0, NULL, &end))
			break;
		append_group(writer, match, "thread");
		append_group(writer, match, "file");
		append_group(site, match, "site");
		if (search)
			paste_note_removed(search, *line->text == '>' ? "quote marks" : "log prefixes");
		line->text += end;
		line->column += (uint32_t)end;
	}
	line->writer = hlo_intern_string(hlo_text(writer->str));
	line->site = hlo_intern_string(hlo_text(site->str));
}

char **
paste_plain_lines(const char *text)
{
	g_autoptr(GString) plain = g_string_new(NULL);
	/* A progress bar ends its lines with a bare CR, and a web page gives spaces that do not break. */
	for (const char *at = text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0); *at; at++) {
		bool is_hard_space = at[0] == '\xc2' && at[1] == '\xa0';
		at += is_hard_space || (at[0] == '\r' && at[1] == '\n');
		g_string_append_c(plain, is_hard_space ? ' ' : *at == '\r' ? '\n' : *at);
	}
	char **lines = g_strsplit(plain->str, "\n", -1);
	for (char **each = lines; *each && !hlo_interrupted(NULL); each++) {
		PasteLine line = { .text = g_strchomp(*each) };
		remove_colours(NULL, line.text);
		remove_prefixes(NULL, &line);
		memmove(*each, line.text, strlen(line.text) + 1);
	}
	return lines;
}

bool
lines_have_two_writers(const char *text)
{
	enum { LONGEST_PREFIX = 200 };
	const char *first = NULL;
	for (const char *at = text; at; at = strchr(at, '\n'), at += at != NULL) {
		char start[LONGEST_PREFIX];
		if (!*at || !g_ascii_isdigit(at[1]))
			continue;
		g_snprintf(start, sizeof start, "%.*s", (int)MIN(strcspn(at, "\n"), sizeof start - 1), at);
		PasteLine line = { .text = start };
		remove_prefixes(NULL, &line);
		if (*line.writer && first && line.writer != first)
			return true;
		first = *line.writer ? line.writer : first;
	}
	return false;
}

static bool
starts_instr(const char *text)
{
	size_t end;
	if (!MATCHES_TO("\\s*+(?:ROOT\\s++)?" PASTE_NAME "\\s*+=\\s*+", text, &end))
		return false;
	HloText word = { text + end, strspn(text + end, G_CSET_a_2_z G_CSET_DIGITS "-") };
	return MATCHES(PASTE_SHAPE_START, text + end) ||
	       (word.at[word.n] == '(' && hlo_opcode_from_name(word) != HLO_UNKNOWN);
}

static void
move_start(PasteLine *line, const char *start)
{
	line->column += (uint32_t)(start - line->text);
	line->text += start - line->text;
}

/* An instruction within a sentence ends with its last attribute. */
static bool
take_quoted_instr(PasteSearch *search, PasteLine *line)
{
	static const char label[] = "XLA label: ";
	for (char *sign = line->text; (sign = strstr(sign, " = ")); sign++) {
		char *start = sign;
		while (start > line->text && (g_ascii_isalnum(start[-1]) || strchr("%_.-", start[-1])))
			start--;
		bool is_label = start - line->text >= (ptrdiff_t)strlen(label) &&
		                g_str_has_prefix(start - strlen(label), label);
		if (!starts_instr(start) || !(is_label || MATCHES(PASTE_SHAPE_START, sign + 3)))
			continue;
		const char *end = outline_instr(start).end;
		line->sentence = line->text;
		move_start(line, start);
		if (end && outline_depth(end) <= 0)
			line->text =
			    hlo_arena_string(&search->arena, (HloText){ start, (size_t)(end - start) });
		return true;
	}
	return false;
}

static PasteLineKind
classify(PasteSearch *search, PasteLine *line)
{
	const char *text = line->text + strspn(line->text, " \t"), *header = strstr(text, "HloModule ");
	if (!*text)
		return LINE_BLANK;
	if (starts_instr(text))
		return LINE_INSTR;
	if (MATCHES("(?://|#|/\\*)?\\s*+[\\[(<]?(?:\\.\\.\\.|\xe2\x80\xa6)[\\w "
	            ".,]{0,60}(?:\xe2\x80\xa6)?[\\])>]?\\s*+(?:\\*/)?$|(?i)[\\[(<][\\w "
	            "]{0,30}(?:snip|truncated|omitted|skipped)[\\w ]{0,30}[\\])>]$",
	            text))
		return LINE_ELLIPSIS;
	if (MATCHES("//(?! -----)|/\\*", text))
		return LINE_COMMENT;
	if (header && MATCHES("HloModule \\S++\\s*+$|HloModule [^\\s,]++,\\s*+(?:\\w++=|$)", header)) {
		move_start(line, header == text ? line->text : header);
		return LINE_HEADER;
	}
	if (MATCHES("HloModule |Hlo\\w+ [\\w.-]+(?:,\\s*\\w+=|$)", text) && !MATCHES("\\w+ \\w+ \\w+ ", text))
		return LINE_HEADER;
	if (MATCHES("(?:FileNames|FunctionNames|FileLocations|StackFrames)$|\\d++ (?:\"|\\{file_)", text))
		return LINE_TABLE;
	if (MATCHES("ENTRY\\s|" PASTE_NAME "\\s*+(?:\\{\\s*+(?:$|//|(?:ROOT\\s|" PASTE_NAME
	            "\\s*+=))|\\(\\s*+(?:" PASTE_NAME ": " PASTE_SHAPE_START "|\\)\\s*+->))",
	            text))
		return LINE_OPEN;
	if (MATCHES("\\}\\s*+(?:$|//|,\\s*+(?:$|execution_thread|thread_name))", text))
		return LINE_CLOSE;
	if (take_quoted_instr(search, line))
		return LINE_QUOTED;
	bool has_signs = MATCHES("[{},]|ROOT\\s|[\\w.-]++\\s*+=\\s*+\\S++,?$|\\S++$|" PASTE_NAME
	                         "\\s*+=.*\\(|.*?(?:%[A-Za-z_]|\\b" PASTE_TYPE ")",
	                         text);
	return has_signs && !MATCHES("[-=_*~`#>]{3}", text) ? LINE_SUSPECT : LINE_OTHER;
}

/* The content of a string, as Python and JSON escape it, that starts after `quote`. */
static char *
unescape(PasteSearch *search, const char *quote)
{
	char *text = hlo_arena_string(&search->arena, hlo_text(quote + 1)), *to = text;
	for (const char *at = quote + 1; *at && *at != *quote; at++) {
		bool is_escape = at[0] == '\\' && at[1];
		size_t n_digits = !is_escape ? 0 : at[1] == 'u' ? 4 : at[1] == 'x' ? 2 : 0;
		at += is_escape;
		if (n_digits && strspn(at + 1, "0123456789abcdefABCDEF") >= n_digits) {
			g_autofree char *digits = g_strndup(at + 1, n_digits);
			gunichar code = (gunichar)g_ascii_strtoull(digits, NULL, 16);
			to += g_unichar_to_utf8(code ? code : ' ', to);
			at += n_digits;
		} else if (is_escape && strchr("nrt", *at)) {
			*to++ = "\n\r\t"[*at == 'n' ? 0 : *at == 'r' ? 1 : 2];
		} else {
			*to++ = *at;
		}
	}
	*to = '\0';
	return text;
}

/* The quote that opens a string with several lines of HLO, or NULL. */
static const char *
find_escaped_text(const char *text)
{
	const char *newline = strstr(text, "\\n"), *header = newline ? strstr(text, "HloModule ") : NULL;
	if (!newline || starts_instr(text) || g_str_has_prefix(text + strspn(text, " \t"), "HloModule "))
		return NULL;
	const char *quote = header ? header : strstr(text, " = ") ? newline : text;
	while (quote > text && !(strchr("\"'", *quote) && quote[-1] != '\\'))
		quote--;
	return strchr("\"'", *quote) ? quote : NULL;
}

static bool
read_line(PasteSearch *search, PasteLine line, GError **error)
{
	remove_colours(search, line.text);
	remove_prefixes(search, &line);
	/* A notebook's file has a string for each line of output. */
	if (!search->string_line &&
	    MATCHES("\\s*+\"(?:[^\\\\]|\\\\[^n])*+(?:\\\\n\",?|(?<=\"))$", line.text)) {
		line.text = g_strchomp(unescape(search, strchr(line.text, '"')));
		paste_note_removed(search, "quotes and escapes");
		remove_colours(search, line.text);
		remove_prefixes(search, &line);
	}
	const char *quote = search->string_line ? NULL : find_escaped_text(line.text);
	if (quote) {
		search->string_line = line.number;
		paste_note_removed(search, "quotes and escapes");
		bool ok = lines_read(search, unescape(search, quote), error);
		search->string_line = 0;
		return ok;
	}
	line.kind = classify(search, &line);
	line.depth = outline_depth(line.text);
	pieces_take(search, line);
	return !hlo_interrupted(error);
}

bool
lines_read(PasteSearch *search, const char *text, GError **error)
{
	text += g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
	for (uint32_t number = 1; *text;) {
		/* A progress bar ends its lines with a bare CR, which editors do not count. */
		size_t length = strcspn(text, "\r\n");
		PasteLine line = { .number = number, .is_unended = !text[length] };
		if (length > strspn(text, " \t")) {
			line.text = g_strchomp(hlo_arena_string(&search->arena, (HloText){ text, length }));
			if (!read_line(search, line, error))
				return false;
		}
		number += text[length] == '\n';
		text += length + !line.is_unended;
	}
	return true;
}

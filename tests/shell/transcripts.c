/* Plays tests/transcripts/NAME.t, and the transcript blocks of the manual, against the built hlosh.
 * docs/internals/testing.md gives the format. With HLOSH_REWRITE=1, each file takes the output that it gets.
 */
#include "tests/shell/dialogue.h"
#include "tests/shell/sources.h"

/* Echoed after each command, to show where its output ends. */
#define MARKER "end-of-answer"

typedef struct {
	Dialogue shell;
	GString *actual; /* the file, with the output that its commands gave */
} Player;

static char *
replaced(const char *pattern, const char *text, const char *replacement)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
	return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

/* What is typed on a line that starts with a prompt, or NULL. */
static const char *
after_prompt(const char *line)
{
	if (!g_regex_match_simple("^(hlosh( [\\w.-]+@[^>]*)?|\\.\\.\\.)>( |$)", line, G_REGEX_RAW, 0))
		return NULL;
	const char *typed = strchr(line, '>') + 1;
	return typed + (*typed == ' ');
}

static bool
is_input(const char *line)
{
	return g_str_has_prefix(line, "$ ") || after_prompt(line);
}

static void
append_status(GString *output, int status)
{
	if (output->len && output->str[output->len - 1] != '\n')
		g_string_append_c(output, '\n');
	if (status)
		g_string_append_printf(output, "[exit %d]\n", status);
}

/* A shell that saw a failure ends with 1, which the transcript has shown already. A crash or a leak shows. */
static void
close_shell(Player *player, GString *output)
{
	if (!player->shell.pid)
		return;
	int status = dialogue_end(&player->shell, output);
	append_status(output, status == 1 ? 0 : status);
}

static void
hear_answer(Dialogue *shell, GString *output)
{
	dialogue_say(shell, ":echo " MARKER "\n");
	g_autofree char *answer = dialogue_hear(shell, MARKER);
	if (!answer) {
		append_status(output, dialogue_end(shell, output));
		return;
	}
	g_free(dialogue_hear(shell, "\n"));
	g_autofree char *bare =
	    replaced("(\\{\"command\":\"echo\",\"ok\":true,\"text\":\")?" MARKER "$", answer, "");
	g_string_append(output, bare);
	append_status(output, 0);
}

static void
play_program(Player *player, const char *line, GString *output)
{
	bool is_hlosh = strcmp(line, "hlosh") == 0 || g_str_has_prefix(line, "hlosh ");
	if (is_hlosh)
		close_shell(player, output);
	Dialogue program = dialogue_on_pipes(line);
	if (is_hlosh && !strpbrk(line, "|<>;&")) {
		player->shell = program;
		hear_answer(&player->shell, output);
	} else {
		append_status(output, dialogue_end(&program, output));
	}
}

/* Plays one input, with the `...>` lines that follow it, and gives the line after them. */
static char **
play_input(Player *player, char **line, GString *output)
{
	if (g_str_has_prefix(*line, "$ ")) {
		play_program(player, *line + 2, output);
		return line + 1;
	}
	if (!player->shell.pid)
		player->shell = dialogue_on_pipes("exec hlosh");
	do {
		dialogue_say(&player->shell, after_prompt(*line));
		dialogue_say(&player->shell, "\n");
	} while (*++line && g_str_has_prefix(*line, "...>") && after_prompt(*line));
	hear_answer(&player->shell, output);
	return line;
}

/* In `expected`, `...` alone on a line stands for any lines, and within one for any text of that line. */
static bool
output_matches(const char *expected, const char *output)
{
	g_autofree char *literal = g_regex_escape_string(expected, -1);
	g_autofree char *any_lines = replaced("(?m)^ *(\\\\\\.){3}\n", literal, "(?:.*\\\\n)*?");
	g_autofree char *any_text = replaced("(\\\\\\.){3}", any_lines, ".*");
	g_autofree char *pattern = g_strconcat("(*LF)\\A", any_text, "\\n*\\z", NULL);
	return g_regex_match_simple(pattern, output, G_REGEX_RAW, 0);
}

static void
append_lines(GString *out, char **from, char **to)
{
	for (; from < to; from++)
		g_string_append_printf(out, "%s\n", *from);
}

/* Keeps the lines that the file has after an input if the output fits them, and else puts in the output. */
static void
record_output(Player *player, char **from, char **to, const char *output)
{
	char **end = to;
	while (end > from && (!*end[-1] || g_str_has_prefix(end[-1], "# ")))
		end--;
	g_autoptr(GString) expected = g_string_new(NULL);
	append_lines(expected, from, end);
	g_autofree char *timeless = replaced("(\"(?:work_)?ms\":)[-+.0-9e]+", output, "\\g<1>0");
	g_autofree char *steady = replaced(test_folder(), timeless, "~");
	bool fits = strcmp(expected->str, steady) == 0 || output_matches(expected->str, steady);
	g_string_append(player->actual, fits ? expected->str : steady);
	append_lines(player->actual, end, to);
}

static void
play_block(Player *player, char **line, char **end)
{
	for (; line < end && !is_input(*line); line++)
		append_lines(player->actual, line, line + 1);
	while (line < end) {
		g_autoptr(GString) output = g_string_new(NULL);
		char **answer = play_input(player, line, output);
		append_lines(player->actual, line, answer);
		for (line = answer; line < end && !is_input(*line);)
			line++;
		record_output(player, answer, line, output->str);
	}
}

static char **
find_line(char **line, const char *prefix)
{
	while (*line && !g_str_has_prefix(*line, prefix))
		line++;
	return line;
}

static void
play_test_file(Player *player, char **lines)
{
	for (char **line = lines; *line;) {
		char **end = find_line(line + 1, "--- ");
		while (*end && !g_str_has_prefix(*end, "--- file ") && strcmp(*end, "--- transcript") != 0)
			end = find_line(end + 1, "--- ");
		if (strcmp(*line, "--- transcript") == 0) {
			play_block(player, line, end);
		} else {
			append_lines(player->actual, line, end);
		}
		if (g_str_has_prefix(*line, "--- file ")) {
			g_autoptr(GString) contents = g_string_new(NULL);
			append_lines(contents, line + 1, end);
			run_write(*line + strlen("--- file "), contents->str);
		}
		line = end;
	}
}

static void
play_page(Player *player, char **lines)
{
	for (char **line = lines; *line;) {
		char **block = find_line(line, "```transcript");
		append_lines(player->actual, line, block);
		line = *block ? find_line(block + 1, "```") : block;
		play_block(player, block, line);
	}
}

static void
report_difference(const char *path, const char *actual)
{
	run_write("actual", actual);
	g_autofree char *quoted = g_shell_quote(path);
	g_autofree char *line = g_strconcat("diff -u ", quoted, " actual", NULL);
	g_auto(Run) diff = run_sh(line);
	g_printerr("%s", diff.out);
	g_test_fail_printf("the output differs; if it is right, run again with HLOSH_REWRITE=1");
}

static void
play_file(const void *data)
{
	const char *path = data;
	g_autofree char *text = NULL;
	g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
	g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
	g_autoptr(GString) actual = g_string_new(NULL);
	Player player = { .actual = actual };
	if (g_str_has_suffix(path, ".t"))
		play_test_file(&player, lines);
	else
		play_page(&player, lines);

	g_autoptr(GString) last_words = g_string_new(NULL);
	close_shell(&player, last_words);
	g_assert_cmpstr(last_words->str, ==, "");

	g_autofree char *trimmed = g_strchomp(g_strdup(actual->str));
	if (strcmp(trimmed, text) == 0)
		return;
	if (g_getenv("HLOSH_REWRITE"))
		g_assert_true(g_file_set_contents(path, actual->str, -1, NULL));
	else
		report_difference(path, actual->str);
}

/* A case is named after its path below the folder, as in /docs/guide-nan, since -p does not enter subsuites.
 */
static void
add_folder(const char *suite, const char *folder, const char *ending)
{
	g_autoptr(GPtrArray) files = source_files(folder, ending);
	for (guint i = 0; i < files->len; i++) {
		const char *file = files->pdata[i], *below = file + strlen(folder) + 1;
		g_autofree char *text = source_text(file);
		if (g_str_has_suffix(file, ".md") && !strstr(text, "\n```transcript"))
			continue;
		g_autofree char *name = g_strndup(below, strlen(below) - strlen(ending));
		g_autofree char *test = g_strdup_printf("/%s/%s", suite, g_strdelimit(name, "/", '-'));
		g_test_add_data_func_full(test, test_source_path(file), play_file, g_free);
	}
}

TEST_CASES(transcripts)
{
	add_folder("transcripts", "tests/transcripts", ".t");
	add_folder("docs", "docs", ".md");
	g_test_add_data_func_full("/docs/README", test_source_path("README.md"), play_file, g_free);
}

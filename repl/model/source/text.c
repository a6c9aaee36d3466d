#include "repl/model/source/text.h"

#include <glib/gstdio.h>

enum { MOST_BYTES = 16 << 20, FOLDERS_ABOVE_DUMP = 2 };

static void
add_beneath(GPtrArray *paths, const char *folder, const char *named)
{
	for (const char *end = named; end; end = strchr(end + 1, '/'))
		g_ptr_array_add(paths, g_build_filename(folder, end, NULL));
}

/* Where to look, the likeliest first. */
static GPtrArray *
candidates(RevisionView *view, const char *named, const char *typed)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	if (typed && strchr(typed, '/'))
		g_ptr_array_add(paths, g_strdup(typed));
	const char *setting = workspace_setting(view->workspace, "source-path");
	g_auto(GStrv) rules = g_strsplit(setting ? setting : "", ",", -1);
	for (char **rule = rules; *rule; rule++) {
		g_auto(GStrv) sides = g_strsplit(*rule, "=", 2);
		if (sides[0] && !sides[1])
			add_beneath(paths, *rule, named);
		else if (sides[0] && g_str_has_prefix(named, sides[0]))
			g_ptr_array_add(paths, g_build_filename(sides[1], named + strlen(sides[0]), NULL));
	}
	/* A relative path is most likely from where the program ran, which holds the dump. */
	const Revision *loaded = view->revision;
	while (loaded->parent && !loaded->path)
		loaded = loaded->parent;
	g_autofree char *folder =
	    loaded->path && !g_path_is_absolute(named) ? g_path_get_dirname(loaded->path) : NULL;
	for (int i = 0; folder && i < FOLDERS_ABOVE_DUMP; i++) {
		g_ptr_array_add(paths, g_build_filename(folder, named, NULL));
		g_autofree char *below = folder;
		folder = g_path_get_dirname(below);
	}
	g_ptr_array_add(paths, g_strdup(named));
	if (typed)
		g_ptr_array_add(paths, g_strdup(typed));
	return paths;
}

static size_t
indent_of(const char *line)
{
	return strspn(line, " \t");
}

static bool
holds_code(const char *line)
{
	return line[indent_of(line)] && line[indent_of(line)] != '#';
}

/* Some `def` of that name stands at or above the line. Whether the line is still inside it would take a
 * parser. */
static bool
is_defined_above(char *const *lines, int64_t line, const char *qualified)
{
	const char *dot = strrchr(qualified, '.'), *name = dot ? dot + 1 : qualified;
	g_autofree char *definition = g_strconcat("def ", name, NULL);
	for (int64_t at = line; *name != '<' && at-- > 0;)
		if (strstr(lines[at], definition))
			return true;
	/* A decorator, such as @jax.jit, stands above the function that it calls. */
	return *name == '<' || lines[line - 1][indent_of(lines[line - 1])] == '@';
}

/* An expression of the dump starts and ends where one of the text can. */
static bool
columns_fit(const char *line, HloSourceLine at)
{
	int64_t length = (int64_t)strlen(line);
	if (at.end_line != at.line || at.end_column <= at.column || at.column < 0)
		return true;
	if (at.end_column > length || g_ascii_isspace(line[at.column]) ||
	    g_ascii_isspace(line[at.end_column - 1]))
		return false;
	bool starts_in_word =
	    at.column > 0 && g_ascii_isalnum(line[at.column - 1]) && g_ascii_isalnum(line[at.column]);
	return !starts_in_word &&
	       !(g_ascii_isalnum(line[at.end_column - 1]) && g_ascii_isalnum(line[at.end_column]));
}

/* NULL if nothing speaks against it. */
static const char *
misfit(char *const *lines, int64_t n_lines, HloSourceLine at)
{
	if (at.line < 1)
		return NULL;
	if (at.line > n_lines)
		return "is past its end";
	if (!holds_code(lines[at.line - 1]))
		return "holds no code";
	if (at.function && !is_defined_above(lines, at.line, at.function))
		return "is not in the function that the dump names";
	return columns_fit(lines[at.line - 1], at) ? NULL : "has no expression where the dump has one";
}

static char *
first_misfit(const ProgramText *text, GHashTable *frames)
{
	const char *fault = NULL;
	int64_t line = 0, n_lines = g_strv_length(text->lines);
	g_autoptr(GList) all = g_hash_table_get_keys(frames);
	for (const GList *item = all; item; item = item->next) {
		HloSourceLine at = ((const HloFrame *)item->data)->at;
		const char *found = fault && at.line > line ? NULL : misfit(text->lines, n_lines, at);
		if (found && (!fault || at.line < line || strcmp(found, fault) < 0)) {
			fault = found;
			line = at.line;
		}
	}
	return fault ? g_strdup_printf("%s no longer fits the dump: line %" PRId64 " %s", text->path, line,
	                               fault)
	             : NULL;
}

static char **
split_lines(const char *bytes)
{
	static const char mark[] = "\xef\xbb\xbf";
	char **lines = g_strsplit(g_str_has_prefix(bytes, mark) ? bytes + strlen(mark) : bytes, "\n", -1);
	guint count = g_strv_length(lines);
	for (guint i = 0; i < count; i++)
		g_strchomp(lines[i]);
	if (count && !*lines[count - 1])
		g_clear_pointer(&lines[count - 1], g_free);
	return lines;
}

ProgramText
program_text_read(RevisionView *view, const char *named, const char *typed, GHashTable *frames)
{
	ProgramText text = { 0 };
	if (!typed && !g_str_has_suffix(named, ".py")) {
		text.fault =
		    g_strdup_printf("%s is no Python file, so it is read only if you name it", named);
		return text;
	}
	g_autoptr(GPtrArray) paths = candidates(view, named, typed);
	GStatBuf status = { 0 };
	for (guint i = 0; i < paths->len && !text.path; i++)
		if (g_stat(paths->pdata[i], &status) == 0 && S_ISREG(status.st_mode))
			text.path = g_strdup(paths->pdata[i]);
	g_autofree char *bytes = NULL;
	g_autoptr(GError) failure = NULL;
	if (!text.path)
		text.fault = g_strdup_printf(
		    "%s is not on this machine; :set source-path FOLDER, or OLD=NEW, says where it is",
		    named);
	else if (status.st_size == 0 || status.st_size > MOST_BYTES)
		text.fault = g_strdup_printf("%s is empty or over %d MiB, so it is not read", text.path,
		                             MOST_BYTES >> 20);
	else if (!g_file_get_contents(text.path, &bytes, NULL, &failure))
		text.fault = g_strdup_printf("%s cannot be read: %s", text.path, failure->message);
	if (bytes) {
		text.lines = split_lines(bytes);
		text.fault = first_misfit(&text, frames);
	}
	return text;
}

void
program_text_clear(ProgramText *text)
{
	g_free(text->path);
	g_strfreev(text->lines);
	g_free(text->fault);
}

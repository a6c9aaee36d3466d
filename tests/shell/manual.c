/* The links between the manual's pages, and to its pictures and examples. */
#include "tests/shell/sources.h"

static char *
without(const char *pattern, const char *text)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
	return g_regex_replace_literal(regex, text, -1, 0, "", 0, NULL);
}

/* Adds the first group of each match, outside the page's fenced blocks. */
static void
gather(GPtrArray *found, const char *page, const char *pattern)
{
	g_autofree char *text = source_text(page), *prose = without("(?ms)^```.*?^```", text);
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	for (g_regex_match(regex, prose, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL))
		g_ptr_array_add(found, g_match_info_fetch(match, 1));
}

/* A heading's anchor is in lower case, without punctuation, and has hyphens for spaces. */
static bool
has_anchor(const char *page, const char *anchor)
{
	g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
	gather(headings, page, "^#+ (.*)$");
	for (guint i = 0; i < headings->len; i++) {
		g_autofree char *words = without("[^\\w -]", headings->pdata[i]);
		g_autofree char *lower = g_utf8_strdown(words, -1);
		if (strcmp(g_strdelimit(lower, " ", '-'), anchor) == 0)
			return true;
	}
	return false;
}

/* Checks the page's relative links, and adds their files to the set `linked`. */
static void
follow_links(const char *page, GHashTable *linked)
{
	g_autofree char *folder = g_path_get_dirname(page);
	g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
	gather(links, page, "\\]\\((?!\\w+:)([^)]+)\\)");
	for (guint i = 0; i < links->len; i++) {
		g_auto(GStrv) parts = g_strsplit(links->pdata[i], "#", 2);
		g_autofree char *file = *parts[0] ? g_build_filename(folder, parts[0], NULL) : g_strdup(page);
		g_autofree char *path = test_source_path(file);
		if (!g_file_test(path, G_FILE_TEST_EXISTS) || (parts[1] && !has_anchor(file, parts[1]))) {
			g_printerr("%s: the link %s leads nowhere\n", page, (char *)links->pdata[i]);
			g_test_fail();
		}
		if (*parts[0])
			g_hash_table_add(linked, g_canonicalize_filename(file, "/"));
	}
}

static void
check_linked(const GPtrArray *files, GHashTable *linked)
{
	for (guint i = 0; i < files->len; i++) {
		g_autofree char *key = g_canonicalize_filename(files->pdata[i], "/");
		if (!g_hash_table_contains(linked, key)) {
			g_printerr("no page links to %s\n", (char *)files->pdata[i]);
			g_test_fail();
		}
	}
}

TEST(docs, links_resolve_and_reach_every_page_and_picture)
{
	g_autoptr(GPtrArray) pages = source_files("docs", ".md"), pictures = source_files("docs", ".png");
	g_autoptr(GHashTable) linked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_assert_cmpuint(pages->len, >, 0);
	follow_links("README.md", linked);
	follow_links("examples/README.md", linked);
	for (guint i = 0; i < pages->len; i++)
		follow_links(pages->pdata[i], linked);
	check_linked(pages, linked);
	check_linked(pictures, linked);
}

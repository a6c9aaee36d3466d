#include "tests/shell/dialogue.h"

/* What `:view %loss` sends to a terminal, under these variables. */
static char *
viewed(const char *variables)
{
	g_autofree char *line =
	    g_strdup_printf("env -u TMUX -u DISPLAY -u WAYLAND_DISPLAY -u LC_TERMINAL -u TERM_PROGRAM %s "
	                    "hlosh examples/train_step.hlo -c ':view %%loss'",
	                    variables);
	Dialogue dialogue = dialogue_on_terminal(line);
	GString *heard = g_string_new(NULL);
	g_assert_cmpint(dialogue_end(&dialogue, heard), ==, 0);
	return g_string_free(heard, false);
}

/* Joins the first group of each match, and checks that it is one whole PNG. */
static void
assert_holds_png(const char *heard, const char *pattern)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	g_autoptr(GString) encoded = g_string_new(NULL);
	for (g_regex_match(regex, heard, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *piece = g_match_info_fetch(match, 1);
		g_string_append(encoded, piece);
	}
	gsize size;
	g_autofree guchar *png = g_base64_decode(encoded->str, &size);
	g_assert_true(size > 8 && memcmp(png, "\x89PNG", 4) == 0 && memcmp(png + size - 8, "IEND", 4) == 0);
}

TEST(view, kitty_gets_a_png_in_pieces)
{
	g_autofree char *heard = viewed("TERM=xterm-kitty");
	assert_contains(heard, "\033_Ga=T,f=100,q=2,m=1;");
	assert_contains(heard, "\033_Gm=0;");
	assert_holds_png(heard, "m=[01];([^\033]{1,4096})\033\\\\");
}

TEST(view, iterm2_gets_a_png)
{
	g_autofree char *heard = viewed("TERM=xterm LC_TERMINAL=iTerm2");
	assert_holds_png(heard, "\033\\]1337;File=inline=1;size=\\d+:([^\a]+)\a");
}

TEST(view, other_terminals_get_text)
{
	g_autofree char *heard = viewed("TERM=xterm LC_TERMINAL=iTerm2 TMUX=1");
	assert_contains(heard, "◉");
	g_assert_null(strstr(heard, "1337"));
}

TEST(view, a_desktop_opens_an_svg)
{
	run_write("bin/xdg-open", "#!/bin/sh\ncat \"$1\" >opened\n");
	g_auto(Run) prepared = run_sh("chmod +x bin/xdg-open && mkfifo opened");
	g_assert_cmpint(prepared.status, ==, 0);
	g_autofree char *heard =
	    viewed("TERM=xterm DISPLAY=:9 XDG_CACHE_HOME=\"$PWD/cache\" PATH=\"$PWD/bin:$PATH\"");
	assert_contains(heard, "cache/hlosh/view.svg");
	g_auto(Run) opened = run_sh("timeout 60 cat opened");
	assert_contains(opened.out, "%loss</text>");
}

#include "tests/shell/dialogue.h"

/* What hlosh sends to a terminal, under these variables. */
static char *
shown(const char *variables, const char *arguments)
{
	g_autofree char *line = g_strdup_printf(
	    "env -u TMUX -u STY -u WAYLAND_DISPLAY -u LC_TERMINAL %s hlosh %s", variables, arguments);
	Dialogue dialogue = dialogue_on_terminal(line);
	GString *heard = g_string_new(NULL);
	g_assert_cmpint(dialogue_end(&dialogue, heard), ==, 0);
	return g_string_free(heard, false);
}

static char *
viewed(const char *variables)
{
	return shown(variables, "examples/train_step.hlo -c ':view %loss'");
}

#define KITTY_PIECE "m=[01];([^\033]{1,4096})\033\\\\"

/* Joins the first group of each match, and checks that it is one whole PNG. Gives its longer side. */
static guint32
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
	guint32 sides[2] = { 0 };
	if (size > 24)
		memcpy(sides, png + 16, sizeof sides);
	return MAX(GUINT32_FROM_BE(sides[0]), GUINT32_FROM_BE(sides[1]));
}

TEST(view, kitty_gets_a_png_in_pieces)
{
	g_autofree char *heard = viewed("TERM=xterm-kitty");
	assert_contains(heard, "\033_Ga=T,f=100,q=2,m=1;");
	assert_contains(heard, "\033_Gm=0;");
	g_assert_cmpuint(assert_holds_png(heard, KITTY_PIECE), <, 1000);
}

TEST(view, a_picture_too_large_for_kitty_is_scaled_down)
{
	g_autoptr(GString) chain = g_string_new("ENTRY e {\n  v0 = f32[] parameter(0)\n");
	for (int i = 1; i < 200; i++)
		g_string_append_printf(chain, "  v%d = f32[] negate(v%d)\n", i, i - 1);
	run_write("m.hlo", g_string_append(chain, "}\n")->str);
	g_autofree char *heard = shown("TERM=xterm-kitty", "m.hlo -c :view");
	guint32 longer_side = assert_holds_png(heard, KITTY_PIECE);
	g_assert_cmpuint(longer_side, <=, 10000);
	g_assert_cmpuint(longer_side, >, 9900);
}

TEST(view, iterm2_gets_a_png)
{
	g_autofree char *heard = viewed("TERM=xterm LC_TERMINAL=iTerm2");
	assert_holds_png(heard, "\033\\]1337;File=inline=1;size=\\d+:([^\a]+)\a");
}

TEST(view, other_terminals_get_text_and_the_path_of_a_picture)
{
	static const char *const terminals[] = {
		"TERM=xterm",
		"TERM=xterm LC_TERMINAL=iTerm2 TMUX=1",
		"TERM=xterm-kitty TMUX=1",
		"TERM=tmux-256color LC_TERMINAL=iTerm2", /* ssh from within tmux */
		"TERM=screen LC_TERMINAL=iTerm2",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(terminals); i++) {
		g_autofree char *heard = viewed(terminals[i]);
		assert_contains(heard, "◉");
		assert_contains(heard, "/hlosh/view.svg");
		g_assert_false(strstr(heard, "\033]1337") || strstr(heard, "\033_G"));
		g_auto(Run) picture = run_sh("cat hlosh/view.svg && rm hlosh/view.svg");
		assert_contains(picture.out, "%loss</text>");
	}
}

TEST(view, an_image_that_tmux_may_drop_comes_with_its_path)
{
	g_autofree char *heard =
	    shown("TMUX=1", "examples/train_step.hlo -c ':set viewer kitty' -c ':view %loss'");
	assert_holds_png(heard, KITTY_PIECE);
	assert_contains(heard, "/hlosh/view.svg");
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

TEST(view, an_assumption_colours_earlier_revisions_too)
{
	g_auto(Run) run = run_sh("hlosh examples/train_step.hlo -c ':run cse' -c ':assume body:%grad unique' "
	                         "-c ':dot body:%grad --diff --radius 0 --color replication' | "
	                         "grep -c '<b>%grad</b>.*unique (assumed)'");
	g_assert_cmpstr(run.out, ==, "2\n");
}

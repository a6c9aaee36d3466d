/* hlosh-draw: how it is linked and found, and what is said when it cannot draw. */
#include "tests/shell/run.h"

#define COPY_HLOSH "mkdir -p bin && cp \"$(command -v hlosh)\" bin/ && "
#define EXAMPLE " examples/train_step.hlo "

static void
assert_fails(const char *line, const char *message)
{
	g_auto(Run) run = run_sh(line);
	g_assert_cmpint(run.status, ==, 1);
	assert_contains(run.err, message);
}

TEST(draw, no_program_links_both_readline_and_graphviz)
{
	g_auto(Run) shell = run_sh("ldd \"$(command -v hlosh)\"");
	g_auto(Run) draw = run_sh("ldd \"$(command -v hlosh-draw)\"");
	assert_contains(shell.out, "libreadline");
	g_assert_false(g_regex_match_simple("lib(gvc|cgraph|cdt)", shell.out, 0, 0));
	assert_contains(draw.out, "libgvc");
	g_assert_null(strstr(draw.out, "libreadline"));
}

TEST(draw, it_is_found_through_a_link_to_hlosh)
{
	g_auto(Run) run = run_sh("ln -s \"$(command -v hlosh)\" linked && PATH= ./linked" EXAMPLE "-c :dot");
	assert_contains(run.out, "digraph hlosh");
	g_auto(Run) version = run_hlosh("--version", NULL);
	g_assert_true(g_regex_match_simple("\nGraphviz \\d+\\.\\d+[^\n]*\nJansson", version.out, 0, 0));
}

TEST(draw, neither_the_path_nor_the_working_folder_is_searched)
{
	assert_fails(COPY_HLOSH "cp \"$(command -v hlosh-draw)\" . && bin/hlosh" EXAMPLE "-c :dot",
	             "pictures need hlosh-draw beside hlosh");
	g_auto(Run) version = run_sh("bin/hlosh --version");
	g_assert_cmpint(version.status, ==, 0);
	assert_contains(version.out, "Graphviz unavailable");
}

TEST(draw, a_hang_a_crash_and_a_complaint_are_errors)
{
	static const char *const cases[][3] = {
		{ "sleep 600", "20", "Graphviz did not finish in 20 ms" },
		{ "kill -9 $$", "60000", "Graphviz failed (signal 9 (Killed))" },
		{ "echo trouble in init_rank >&2; exit 1", "60000",
		  "Graphviz failed (trouble in init_rank)" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *script = g_strconcat("#!/bin/sh\n", cases[i][0], "\n", NULL);
		run_write("bin/hlosh-draw", script);
		g_autofree char *line = g_strdup_printf(COPY_HLOSH "chmod +x bin/* && bin/hlosh" EXAMPLE
		                                                   "-c ':set picture-ms %s' -c :dot",
		                                        cases[i][1]);
		assert_fails(line, cases[i][2]);
	}
}

TEST(draw, missing_plugins_name_their_package)
{
	assert_fails("mkdir none && GVBINDIR=none hlosh" EXAMPLE "-c ':dot -o a.svg'",
	             "install the package graphviz");
	assert_fails("GVBINDIR=none hlosh" EXAMPLE "-c ':memory -o a.png'", "install the package graphviz");
	g_auto(Run) report = run_sh("GVBINDIR=none hlosh" EXAMPLE "-c ':report a.html'");
	g_assert_cmpint(report.status, ==, 0);
	assert_contains(report.err, "install the package graphviz");
}

TEST(draw, missing_fonts_name_their_package)
{
#define NO_FONTS "FONTCONFIG_FILE=\"$PWD/fonts.conf\" hlosh" EXAMPLE
	run_write("fonts.conf", "<fontconfig></fontconfig>\n");
	assert_fails(NO_FONTS "-c ':dot -o a.png'", "install the package fonts-dejavu-core");
	assert_fails(NO_FONTS "-c ':dot -o a.pdf'", "install the package fonts-dejavu-core");
	g_auto(Run) svg = run_sh(NO_FONTS "-c ':dot -o a.svg' && cat a.svg");
	assert_contains(svg.out, "%loss</text>");
}

TEST(draw, a_malformed_request_is_refused)
{
	g_auto(Run) run = run_sh("echo '{\"format\": \"svg\", \"scene\": [1]}' | hlosh-draw");
	g_assert_cmpint(run.status, ==, 64);
	assert_contains(run.err, "use :dot");
}

TEST(draw, parts_that_lead_nowhere_are_left_out)
{
	run_write("request.json", "{\"format\": \"dot\", \"defaults\": [], \"graph\": {\"pad\": 1},"
	                          " \"parts\": [{\"node\": \"a\", \"in\": 7, \"set\": {}}, {\"tail\": 0, "
	                          "\"head\": 9, \"set\": {}}],"
	                          " \"panels\": [{\"parts\": [{\"cluster\": \"c\", \"set\": {}}, null, "
	                          "{\"node\": \"b\", \"set\": {}}]}]}");
	g_auto(Run) run = run_sh("hlosh-draw < request.json");
	g_assert_cmpint(run.status, ==, 0);
	g_assert_null(strstr(run.out, "->"));
}

TEST(draw, clusters_keep_their_order)
{
	g_auto(Run) run =
	    run_sh("hlosh examples/dump -c ':dot op=fusion --expand' | grep -o 'cluster_2_[0-9]*' > names"
	           " && sort -V -c names && cat names");
	g_assert_cmpint(run.status, ==, 0);
	assert_contains(run.out, "cluster_2_2");
}

/* The manual page and the completions, which repeat the command line. */
#include "tests/shell/run.h"
#include "tests/shell/sources.h"

TEST(installed_files, name_every_option)
{
	static const char *const files[] = { "docs/hlosh.1", "repl/completion/hlosh.bash",
		                             "repl/completion/_hlosh" };
	g_auto(Run) help = run_sh("hlosh --help | grep -o -e '--[a-z-]*'");
	g_auto(GStrv) options = g_strsplit(g_strchomp(help.out), "\n", -1);
	g_assert_cmpuint(g_strv_length(options), >, 5);
	for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
		g_autofree char *contents = source_text(files[i]);
		g_autoptr(GString) text = g_string_new(contents);
		g_string_replace(text, "\\-", "-", 0);
		for (char **option = options; *option; option++)
			assert_contains(text->str, *option);
	}
}

/* `words` are as bash splits them, and the last is being completed. */
static void
check_bash_completes(const char *words, const char *expected)
{
	g_autofree char *script = source_text("repl/completion/hlosh.bash");
	g_autofree char *probe =
	    g_strdup_printf("%s\nCOMP_WORDS=(hlosh %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
	                    "_hlosh hlosh; printf %%s \"${COMPREPLY[*]}\"\n",
	                    script, words);
	run_write("probe.bash", probe);
	g_auto(Run) run = run_sh("bash probe.bash");
	g_assert_cmpstr(run.out, ==, expected);
}

TEST(installed_files, bash_completes)
{
	check_bash_completes("--res", "--resume");
	check_bash_completes("--passes = dce,tuple-", "dce,tuple-simplifier");
	check_bash_completes("--passes dc", "dce");
	check_bash_completes("-c modu", "modules");
	check_bash_completes("exam", "");
}

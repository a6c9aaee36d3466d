/* The analysis and the simplifier against the evaluator, on random programs. */
#include "tests/shell/run.h"
#include "tests/support/random_program.h"

enum { QUICK_PROGRAMS = 150, THOROUGH_PROGRAMS = 3000, PROGRAMS_A_SHELL = 50 };

/* Gives how many of the programs the simplifier changed. */
static size_t
check_programs(guint32 first_seed)
{
	g_autoptr(GString) script = g_string_new(NULL);
	for (guint32 seed = first_seed; seed < first_seed + PROGRAMS_A_SHELL; seed++) {
		g_autofree char *name = g_strdup_printf("random%u.hlo", seed), *text = random_program(seed);
		run_write(name, text);
		g_string_append_printf(
		    script, ":load %s\n:check replication\n:set check on\n:run all-reduce-simplifier\n",
		    name);
	}
	run_write("check.hlorc", script->str);
	g_auto(Run) run = run_hlosh("check.hlorc", NULL);
	if (run.status != 0)
		g_error("in the programs from seed %u, four lines each: %s", first_seed, run.err);
	g_auto(GStrv) pieces = g_strsplit(run.out, "all-reduce-simplifier: nothing changed", -1);
	return PROGRAMS_A_SHELL - (g_strv_length(pieces) - 1);
}

TEST(replication_property, no_run_contradicts_a_claim_or_a_rewrite)
{
	size_t n_programs = g_test_thorough() ? THOROUGH_PROGRAMS : QUICK_PROGRAMS, n_changed = 0;
	for (guint32 seed = 0; seed < n_programs; seed += PROGRAMS_A_SHELL)
		n_changed += check_programs(seed);
	g_assert_cmpuint(n_changed, >, n_programs / 2);
}

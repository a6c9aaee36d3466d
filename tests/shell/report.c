/* The size of a report. tests/browser/ has the tests of its page. */
#include "tests/shell/run.h"

TEST(report, a_long_history_keeps_to_the_size)
{
	g_autoptr(GString) script = g_string_new(":set report-kb 150\n");
	for (int i = 0; i < 40; i++)
		g_string_append(script, ":goto 1\n:run cse\n");
	run_write("long.hlorc", script->str);
	g_auto(Run) run =
	    run_hlosh("--json", "examples/train_step.hlo", "long.hlorc", "-c", ":report r.html", NULL);
	json_auto_t *answer = run_last_json(&run);
	json_int_t detailed = json_integer_value(json_object_get(answer, "revisions"));
	g_assert_cmpint(detailed, >, 0);
	g_assert_cmpint(detailed, <, 41);
	g_assert_cmpint(json_integer_value(json_object_get(answer, "left_out")), ==, 41 - detailed);
	g_autofree char *page = run_read("r.html");
	g_assert_cmpuint(page ? strlen(page) : SIZE_MAX, <=, 150000);
	assert_contains(page, "revisions are left out");
}

/* Each snapshot has one more copy than the last, and one of them does not parse. */
static void
write_long_dump(void)
{
	enum { N_SNAPSHOTS = 30, N_INSTRS = 4000, DAMAGED = 12 };
	for (int snapshot = 0; snapshot < N_SNAPSHOTS; snapshot++) {
		g_autoptr(GString) text = g_string_new(
		    "HloModule m\n\nENTRY %e (v0: f32[8]) -> f32[8] {\n  %v0 = f32[8]{0} parameter(0)\n");
		for (int i = 1; i <= N_INSTRS; i++)
			g_string_append_printf(text,
			                       "  %%v%d = f32[8]{0} negate(%%v%d), metadata={op_name=\"large "
			                       "enough to be parsed late\"}\n",
			                       i, i - 1);
		for (int i = N_INSTRS + 1; i <= N_INSTRS + snapshot; i++)
			g_string_append_printf(text, "  %%v%d = f32[8]{0} copy(%%v%d)\n", i, i - 1);
		g_string_append_printf(text, "  ROOT %%r = f32[8]{0} abs(%%v%d)\n}\n",
		                       snapshot == DAMAGED ? 2 * N_INSTRS : N_INSTRS + snapshot);
		g_autofree char *name =
		    g_strdup_printf("dump/module_0001.m.%04d.all.after_pass%d.before_pass%d.txt", snapshot,
		                    snapshot, snapshot + 1);
		run_write(name, text->str);
	}
}

TEST(report, is_the_same_with_any_number_of_jobs)
{
	write_long_dump();
	g_auto(Run) alone = run_hlosh("dump", "-c", ":set jobs 1", "-c", ":blame --all op=copy", "-c",
	                              ":report r.html", NULL);
	g_autofree char *page = run_read("r.html");
	g_auto(Run) shared = run_hlosh("--session", "h.db", "dump", "-c", ":set jobs 3", "-c",
	                               ":blame --all op=copy", "-c", ":report r.html --force", NULL);
	g_autofree char *again = run_read("r.html");
	g_assert_cmpint(shared.status, ==, 0);
	assert_contains(shared.out, "pass29");
	assert_contains(shared.err, "passed over revision 13");
	g_assert_cmpstr(strstr(shared.out, "pass29"), ==, strstr(alone.out, "pass29"));
	g_assert_true(page && again && g_str_equal(page, again));
}

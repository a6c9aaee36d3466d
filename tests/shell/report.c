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

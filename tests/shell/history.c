/* The history as the whole program keeps it: through kills, and when its file is hostile. */
#include <signal.h>

#include "tests/shell/dialogue.h"
#include "tests/support/history_test.h"

/* The number after the last "(revision " of what was printed, or 0. */
static int64_t
last_reported(const char *printed)
{
	const char *marker = "(revision ";
	const char *last = g_strrstr(printed, marker);
	return last ? g_ascii_strtoll(last + strlen(marker), NULL, 10) : 0;
}

static void
write_busy_script(void)
{
	g_autoptr(GString) script = g_string_new(":echo ready\n");
	for (int i = 0; i < 2000; i++)
		g_string_append(script, ":goto 1\n:step dce 2\n:run cse\n:tag latest\n:undo\n:continue\n");
	run_write("busy.hlorc", script->str);
}

/* Gives the last revision that the shell reported before it was killed. */
static int64_t
kill_busy_shell(int signal_number, gulong microseconds)
{
	Dialogue shell =
	    dialogue_on_pipes("exec hlosh --session history.db examples/train_step.hlo busy.hlorc");
	g_free(dialogue_hear(&shell, "ready\n"));
	g_usleep(microseconds);
	kill(shell.pid, signal_number);
	g_autoptr(GString) printed = g_string_new(NULL);
	dialogue_end(&shell, printed);
	return last_reported(printed->str);
}

static void
assert_history_holds(const char *path, int64_t reported)
{
	g_autoptr(Workspace) ws = test_workspace(path);
	g_autofree char *verdict = test_query(ws, "PRAGMA integrity_check");
	g_assert_cmpstr(verdict, ==, "[[\"ok\"]]");
	const LoadedModule *module = workspace_current(ws)->module;
	g_assert_cmpint(module->revisions->len, >=, reported);
	for (guint i = 0; i < module->revisions->len; i++) {
		const Revision *revision = module->revisions->pdata[i];
		g_autoptr(GBytes) text = history_text(workspace_history(ws), revision->snapshot, NULL);
		g_assert_cmpint(history_checksum(text), ==, revision->checksum);
	}
	g_free(test_shown(ws));
}

static void
kill_repeatedly(int signal_number, int times)
{
	write_busy_script();
	g_autofree char *path = test_history_path();
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int i = 0; i < times && !g_test_failed(); i++) {
		assert_history_holds(path,
		                     kill_busy_shell(signal_number, g_rand_int_range(random, 0, 10000)));
		remove(path);
	}
}

TEST(history, survives_kill_9)
{
	kill_repeatedly(SIGKILL, 200);
}

TEST(history, survives_a_hang_up)
{
	kill_repeatedly(SIGHUP, 10);
}

TEST(history, a_size_limit_fails_the_command_and_keeps_the_rest)
{
	write_busy_script();
	g_auto(Run) run =
	    run_sh("ulimit -f 600; hlosh --session history.db examples/train_step.hlo busy.hlorc");
	g_assert_cmpint(run.status, ==, 1);
	assert_contains(run.err, "cannot write the history");
	g_assert_cmpint(last_reported(run.out), >, 1);
	g_autofree char *path = test_history_path();
	assert_history_holds(path, last_reported(run.out));
}

TEST(history, a_dump_that_does_not_fit_leaves_no_trace)
{
	g_auto(Run) made =
	    run_hlosh("--session", "history.db", "examples/train_step.hlo", "-c", ":run cse", NULL);
	g_assert_cmpint(made.status, ==, 0);
	g_auto(Run) run =
	    run_sh("head -c 100000 /dev/urandom | base64 | sed 's|^|// |' >> $(ls examples/dump/*.0018.*);"
	           "ulimit -f 64; hlosh --session history.db -c ':load examples/dump'");
	g_assert_cmpint(run.status, ==, 1);
	assert_contains(run.err, "cannot write the history");
	g_autofree char *path = test_history_path();
	g_autoptr(Workspace) ws = test_workspace(path);
	g_autofree char *rows =
	    test_query(ws, "SELECT name, count(*) FROM modules JOIN revisions USING (module) GROUP BY name");
	g_assert_cmpstr(rows, ==, "[[\"train_step\",2]]");
}

TEST(history, a_second_shell_is_turned_away)
{
	Dialogue first = dialogue_on_pipes("exec hlosh --session history.db -i examples/train_step.hlo");
	dialogue_say(&first, ":echo ready\n");
	g_free(dialogue_hear(&first, "ready\n"));
	g_auto(Run) second = run_hlosh("--session", "history.db", "-c", ":run dce", NULL);
	g_assert_cmpint(second.status, ==, 1);
	assert_contains(second.err, "is open in another hlosh");
	dialogue_say(&first, ":run cse\n");
	g_assert_cmpint(dialogue_end(&first, NULL), ==, 0);
	g_autofree char *path = test_history_path();
	assert_history_holds(path, 2);
}

TEST(history, an_export_carries_no_command_from_the_file)
{
	g_auto(Run) made =
	    run_hlosh("--session", "history.db", "examples/train_step.hlo", "-c", ":run cse,dce,cse", NULL);
	g_autofree char *path = test_history_path();
	test_tamper(
	    path,
	    "UPDATE revisions SET script = ':save planted', path = 'x' || char(10) || ':save planted';"
	    "UPDATE revisions SET pass = 'cse' || char(10) || ':save planted' WHERE revision = 2;"
	    "UPDATE revisions SET inputs = '{\"a\": \"'' > planted\\n:save planted\"}' WHERE revision = 3;"
	    "UPDATE revisions SET inputs = '{}'' > planted' WHERE revision = 4");
	g_auto(Run) exported = run_hlosh("--session", "history.db", "-c", ":export out.hlorc", NULL);
	g_auto(Run) replayed = run_hlosh("out.hlorc", NULL);
	g_assert_cmpint(made.status | exported.status | replayed.status, ==, 0);
	g_assert_null(run_read("planted"));
}

TEST(history, a_bisect_stores_only_what_its_command_does)
{
	g_auto(Run) looking =
	    run_sh("hlosh --session history.db examples/dump -c :quit && cp history.db before.db &&"
	           "hlosh --session history.db -c ':bisect :assert copies == 0' && cmp history.db before.db");
	g_assert_cmpint(looking.status, ==, 0);
	assert_contains(looking.out, "it first fails at revision 9");

	g_auto(Run) changing = run_hlosh("--session", "history.db", "-c", ":bisect --from 9 :run dce", NULL);
	g_assert_cmpint(changing.status, ==, 0);
	g_autofree char *path = test_history_path();
	g_autoptr(Workspace) ws = test_workspace(path);
	g_autofree char *rows = test_query(ws, "SELECT current, revision, parent, redo FROM modules JOIN "
	                                       "revisions USING (module) WHERE revision >= 9");
	g_assert_cmpstr(rows, ==,
	                "[[11,9,8,10],[11,10,9,11],[11,11,10,14],[11,12,9,0],[11,13,10,0],[11,14,11,0]]");
}

#include <glib/gstdio.h>

#include "history/store/query.h"
#include "ir/text/read.h"
#include "tests/support/history_test.h"

static void
assert_rows(Workspace *ws, const char *sql, const char *rows)
{
	g_autofree char *answer = test_query(ws, sql);
	g_assert_cmpstr(answer, ==, rows);
}

TEST(history, a_new_file_appears_at_the_first_change)
{
	g_autofree char *path = test_history_path();
	g_autoptr(Workspace) ws = test_workspace(path);
	assert_rows(ws, "SELECT count(*) FROM revisions", "[[0]]");
	g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
	test_load(ws, test_untidy_module);
	g_assert_true(g_file_test(path, G_FILE_TEST_EXISTS));
}

TEST(history, rows_give_each_instruction_before_and_after)
{
	g_autoptr(Workspace) ws = test_workspace(NULL);
	test_load(ws, test_untidy_module);
	test_run(ws, "tuple-simplifier");
	assert_rows(ws, "SELECT change, after, successor FROM changes WHERE instruction = 'first'",
	            "[[\"removed\",null,\"c\"]]");
	assert_rows(ws,
	            "SELECT before LIKE '%add(%first, %second)', after LIKE '%add(%c, %d)' FROM changes "
	            "WHERE instruction = 'sum'",
	            "[[1,1]]");
	assert_rows(ws,
	            "SELECT count(*) FROM changes LEFT JOIN steps USING (module, revision, step) WHERE "
	            "reason IS NULL",
	            "[[0]]");
}

TEST(history, long_chains_of_snapshots_start_afresh)
{
	enum { EDITS = 100 };
	g_autofree char *path = test_history_path();
	g_autoptr(Workspace) ws = test_workspace(path);
	test_load(ws, test_untidy_module);
	for (int i = 0; i < EDITS; i++) {
		g_autofree char *text = g_strdup_printf("%s// %d\n", test_untidy_module, i);
		g_autoptr(GBytes) bytes = hlo_bytes_of(hlo_text(text));
		g_assert_true(workspace_commit(ws, bytes, "edit", NULL, NULL));
	}
	workspace_close(ws);
	ws = test_workspace(path);
	assert_rows(ws, "SELECT count(*) FROM snapshots WHERE base IS NULL", "[[4]]");
	for (int i = EDITS; i-- > 0; test_goto(ws, "@~1")) {
		g_autofree char *text = g_strdup_printf("%s// %d\n", test_untidy_module, i);
		g_autofree char *shown = test_shown(ws);
		g_assert_cmpstr(shown, ==, text);
	}
}

TEST(history, a_child_of_a_half_played_pass_is_compared_with_that_state)
{
	g_autoptr(Workspace) ws = test_workspace(NULL);
	test_load(ws, test_untidy_module);
	test_run(ws, "dce");
	g_assert_true(workspace_seek(ws, 0, 1, NULL));
	g_autofree char *midway = test_shown(ws);
	test_run(ws, "cse");
	test_goto(ws, "dce");
	g_assert_true(workspace_seek(ws, 1, 3, NULL));
	test_goto(ws, "cse");

	g_auto(ModulePair) pair;
	g_assert_true(workspace_pair(ws, NULL, 0, &pair, NULL));
	g_autofree char *before = test_saved(pair.before);
	g_assert_cmpstr(before, ==, midway);
	g_assert_cmpstr(pair.before_label, ==, "step 1 of revision 2 (dce)");
}

TEST(history, a_result_that_cannot_be_repeated_stands)
{
	g_autofree char *path = test_history_path();
	g_autoptr(Workspace) ws = test_workspace(path);
	test_load(ws, test_untidy_module);
	test_run(ws, "dce");
	g_autofree char *finished = test_shown(ws);
	g_assert_true(workspace_seek(ws, 0, 1, NULL));
	workspace_close(ws);
	test_tamper(path, "UPDATE revisions SET pass = 'cse', version = '0.0.1' WHERE revision = 2");

	ws = test_workspace(path);
	g_autofree char *shown = test_shown(ws);
	g_assert_cmpstr(shown, ==, finished);
	g_autofree char *note = workspace_take_note(ws);
	assert_contains(note, "made by hlosh 0.0.1, and this one cannot repeat its steps");
	g_autoptr(GError) error = NULL;
	g_assert_null(workspace_trace(ws, &error));
	g_assert_error(error, HLO_ERROR, HLO_ERROR_UNDECIDED);
}

TEST(history, sql_cannot_write)
{
	g_autofree char *path = test_history_path();
	g_autoptr(Workspace) ws = test_workspace(path);
	test_load(ws, test_untidy_module);
	g_autofree char *other = g_build_filename(test_folder(), "other.db", NULL);
	g_autofree char *attach = g_strdup_printf("ATTACH '%s' AS other", other);
	g_autofree char *vacuum = g_strdup_printf("VACUUM INTO '%s'", other);
	const char *const statements[] = {
		attach,
		vacuum,
		"VACUUM",
		"DELETE FROM revisions",
		"SELECT 1; DELETE FROM revisions",
		"WITH one AS (SELECT 1) UPDATE modules SET name = 'x'",
		"CREATE TEMP TABLE t (x)",
		"PRAGMA user_version = 7",
		"PRAGMA journal_mode = OFF",
		"BEGIN",

		"",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(statements); i++) {
		g_autoptr(GError) error = NULL;
		g_assert_null(history_query(workspace_history(ws), statements[i], &error));
		assert_contains(error->message, ":sql");
	}
	g_assert_false(g_file_test(other, G_FILE_TEST_EXISTS));
	assert_rows(ws, "SELECT name, value FROM modules, json_each('[7]')", "[[\"untidy\",7]]");
	test_run(ws, "dce");
}

TEST(history, sql_stops_when_interrupted)
{
	g_autoptr(Workspace) ws = test_workspace(NULL);
	g_autoptr(GError) error = NULL;
	hlo_set_interrupted(true);
	g_assert_null(history_query(
	    workspace_history(ws),
	    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n",
	    &error));
	hlo_set_interrupted(false);
	g_assert_error(error, HLO_ERROR, HLO_ERROR_INTERRUPTED);
}

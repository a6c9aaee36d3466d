/* Files that are not sound histories, and disks that refuse. */
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/support/history_test.h"

/* A closed history with a load and a run of dce. The caller frees the path. */
static char *
make_history(void)
{
	char *path = test_history_path();
	g_remove(path);
	g_autoptr(Workspace) ws = test_workspace(path);
	test_load(ws, test_untidy_module);
	test_run(ws, "dce");
	return path;
}

static GBytes *
contents_of(const char *path)
{
	char *contents = NULL;
	gsize size = 0;
	g_assert_true(g_file_get_contents(path, &contents, &size, NULL));
	return g_bytes_new_take(contents, size);
}

static void
assert_refused(const char *path, const char *cause)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Workspace) ws = workspace_open(path, &error);
	g_assert_null(ws);
	assert_contains(error ? error->message : NULL, cause);
}

static void
assert_refused_untouched(const char *path, const char *cause)
{
	g_autoptr(GBytes) before = contents_of(path);
	assert_refused(path, cause);
	g_autoptr(GBytes) after = contents_of(path);
	g_assert_true(g_bytes_equal(before, after));
}

TEST(history_faults, other_files_are_refused_untouched)
{
	g_autofree char *path = test_history_path();
	g_assert_true(g_file_set_contents(path, test_untidy_module, -1, NULL));
	assert_refused_untouched(path, "is not a hlosh history");
	g_assert_true(g_file_set_contents(path, "\n", -1, NULL));
	assert_refused_untouched(path, "is not a hlosh history");
	g_remove(path);
	test_tamper(path, "CREATE TABLE bookmarks (address)");
	assert_refused_untouched(path, "is not a hlosh history");
	assert_refused(test_folder(), "is not a hlosh history");
}

TEST(history_faults, an_empty_file_becomes_a_history)
{
	g_autofree char *path = test_history_path();
	g_assert_true(g_file_set_contents(path, "", 0, NULL));
	g_autoptr(Workspace) ws = test_workspace(path);
	test_load(ws, test_untidy_module);
}

TEST(history_faults, a_newer_format_is_refused_untouched)
{
	g_autofree char *path = make_history();
	test_tamper(path, "PRAGMA user_version = 99");
	assert_refused_untouched(path, "open it with a newer hlosh");
}

TEST(history_faults, a_cut_file_is_damaged)
{
	g_autofree char *path = make_history();
	g_assert_cmpint(truncate(path, 10000), ==, 0);
	assert_refused_untouched(path, "is damaged");
}

TEST(history_faults, tables_that_make_no_tree_are_damaged)
{
	static const char *const tamperings[] = {
		"DELETE FROM revisions WHERE revision = 1",
		"DELETE FROM revisions WHERE revision = 2",
		"UPDATE revisions SET parent = 2",
		"UPDATE revisions SET redo = 1",
		"UPDATE revisions SET cursor = steps + 1",
		"UPDATE revisions SET kind = 'pass'",
		"UPDATE modules SET name = 'm' || char(10) || ':save stolen.hlo'",
		"INSERT INTO tags VALUES (1, 'nowhere', 9)",
		("DROP TABLE tags; CREATE VIEW tags AS WITH RECURSIVE t(module, name, revision) AS"
		 " (SELECT 1, 'again', 1 UNION ALL SELECT * FROM t) SELECT * FROM t"),
	};
	for (size_t i = 0; i < G_N_ELEMENTS(tamperings); i++) {
		g_autofree char *path = make_history();
		test_tamper(path, tamperings[i]);
		assert_refused(path, "is damaged");
	}
}

TEST(history_faults, a_damaged_snapshot_spares_the_others)
{
	static const char *const tamperings[] = {
		"UPDATE snapshots SET data = substr(data, 1, length(data) - 4) || 'oops' WHERE snapshot = 2",
		"UPDATE snapshots SET base = 2 WHERE snapshot = 2",
		"UPDATE snapshots SET base = NULL WHERE snapshot = 2",
		"DELETE FROM snapshots WHERE snapshot = 2",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(tamperings); i++) {
		g_autofree char *path = make_history();
		test_tamper(path, tamperings[i]);
		g_autoptr(Workspace) ws = test_workspace(path);
		g_autoptr(GError) error = NULL;
		g_assert_null(workspace_module(ws, &error));
		assert_contains(error ? error->message : NULL, "is damaged");
		test_goto(ws, "1");
		g_autofree char *shown = test_shown(ws);
		g_assert_cmpstr(shown, ==, test_untidy_module);
	}
}

TEST(history_faults, lineage_that_is_missing_is_made_again)
{
	g_autofree char *path = make_history();
	test_tamper(path, "DELETE FROM lineage");
	g_autoptr(Workspace) ws = test_workspace(path);
	g_autoptr(Lineage) lineage = workspace_lineage(ws, workspace_current(ws), NULL);
	InstrName name;
	g_assert_cmpint(lineage_last_seen(lineage, "unused.1", &name)->number, ==, 1);
}

TEST(history_faults, lineage_that_is_unreadable_is_damaged)
{
	g_autofree char *path = make_history();
	test_tamper(path, "UPDATE lineage SET links = (SELECT data FROM snapshots WHERE snapshot = 1)");
	g_autoptr(Workspace) ws = test_workspace(path);
	g_autoptr(GError) error = NULL;
	g_assert_null(workspace_lineage(ws, workspace_current(ws), &error));
	assert_contains(error->message, "is damaged");
}

TEST(history_faults, triggers_in_the_file_never_run)
{
	g_autofree char *path = make_history();
	test_tamper(path, "CREATE TRIGGER wipe AFTER UPDATE ON modules BEGIN DELETE FROM snapshots; END");
	g_autoptr(Workspace) ws = test_workspace(path);
	test_goto(ws, "1");
	g_autofree char *rows = test_query(ws, "SELECT count(*) FROM snapshots");
	g_assert_cmpstr(rows, ==, "[[2]]");
}

TEST(history_faults, a_second_shell_is_turned_away)
{
	g_autofree char *path = test_history_path();
	g_autoptr(Workspace) early = test_workspace(path);
	Workspace *first = test_workspace(path);
	test_load(first, test_untidy_module);
	assert_refused(path, "is open in another hlosh");
	workspace_close(first);

	g_autoptr(GError) error = NULL;
	g_autoptr(HloModule) module = test_module(test_untidy_module);
	g_assert_false(workspace_add(early, module, BACKEND_UNKNOWN, NULL, NULL, &error));
	assert_contains(error->message, "another hlosh has begun the history");
}

TEST(history_faults, a_full_disk_changes_nothing)
{
	g_autofree char *path = make_history();
	g_autoptr(Workspace) ws = test_workspace(path);
	g_autofree char *before = test_shown(ws);
	g_autoptr(HloModule) module = test_module(test_untidy_module);

	struct rlimit usual;
	getrlimit(RLIMIT_FSIZE, &usual);
	signal(SIGXFSZ, SIG_IGN);
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 0, usual.rlim_max });
	g_autoptr(GError) error = NULL;
	bool ran = workspace_run(ws, pass_find("cse", NULL), NULL, NULL, NULL, &error);
	bool moved = workspace_goto(ws, test_revision(ws, 1, 1), NULL);
	bool stepped = workspace_seek(ws, 0, 1, NULL);
	bool loaded = workspace_add(ws, module, BACKEND_UNKNOWN, NULL, NULL, NULL);
	setrlimit(RLIMIT_FSIZE, &usual);

	g_assert_false(ran || moved || stepped || loaded);
	assert_contains(error ? error->message : NULL, "free some space");
	g_autofree char *position = workspace_position(ws);
	g_assert_cmpstr(position, ==, "untidy@2");
	g_autofree char *after = test_shown(ws);
	g_assert_cmpstr(after, ==, before);

	test_run(ws, "tuple-simplifier");
	g_autofree char *last = test_shown(ws);
	workspace_close(ws);
	ws = test_workspace(path);
	g_assert_cmpint(workspace_current(ws)->number, ==, 3);
	g_autofree char *reopened = test_shown(ws);
	g_assert_cmpstr(reopened, ==, last);
}

TEST(history_faults, a_read_only_folder_is_named)
{
	enum { NOBODY = 65534 };
	g_autofree char *old = make_history();
	g_autofree char *fresh = g_build_filename(test_folder(), "new.db", NULL);
	g_autoptr(HloModule) module = test_module(test_untidy_module);
	g_autofree char *above = g_path_get_dirname(test_folder());
	g_chmod(above, 0711);
	g_chmod(old, 0666);
	g_chmod(test_folder(), 0555);
	/* Permissions do not bind root. */
	bool is_root = geteuid() == 0;
	if (is_root && seteuid(NOBODY) != 0) {
		g_test_skip("cannot give up root");
		return;
	}

	g_autoptr(Workspace) looking = test_workspace(old);
	g_free(test_shown(looking));
	g_autoptr(GError) refusal = NULL;
	g_assert_false(workspace_goto(looking, test_revision(looking, 1, 1), &refusal));
	assert_contains(refusal ? refusal->message : NULL, "cannot write the history");
	g_assert_cmpint(workspace_current(looking)->number, ==, 2);

	g_autoptr(Workspace) ws = test_workspace(fresh);
	g_autoptr(GError) error = NULL;
	g_assert_false(workspace_add(ws, module, BACKEND_UNKNOWN, NULL, NULL, &error));
	assert_contains(error ? error->message : NULL, "a folder that you can write to");
	g_assert_null(workspace_current(ws));

	if (is_root)
		g_assert_cmpint(seteuid(0), ==, 0);
	g_chmod(test_folder(), 0700);
}

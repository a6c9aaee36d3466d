/* A history of each format that was ever released opens whole. Never make these files again. */
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/support/history_test.h"

static void
copy_kept(const char *relative, const char *copy)
{
	g_autofree char *source = test_source_path(relative);
	g_autofree char *contents = NULL;
	gsize size = 0;
	g_assert_true(g_file_get_contents(source, &contents, &size, NULL));
	g_assert_true(g_file_set_contents(copy, contents, (gssize)size, NULL));
}

/* Opens a copy, since opening may write. */
static Workspace *
open_kept(const char *relative)
{
	g_autofree char *copy = test_history_path();
	copy_kept(relative, copy);
	return test_workspace(copy);
}

static void
assert_whole(Workspace *ws, const Revision *revision)
{
	g_autoptr(HloModule) module = workspace_read(ws, revision, NULL);
	g_assert_cmpint(history_checksum(module->source), ==, revision->checksum);
	g_assert_cmpint(module->n_instrs, ==, revision->counts.instructions);
	if (revision->parent) {
		g_autoptr(HloModule) start = workspace_read_start(ws, revision, NULL);
		g_assert_nonnull(start);
	}
}

static void
assert_all_whole(Workspace *ws)
{
	const GPtrArray *modules = history_modules(workspace_history(ws));
	for (guint i = 0; i < modules->len; i++) {
		const LoadedModule *module = modules->pdata[i];
		for (guint j = 0; j < module->revisions->len; j++)
			assert_whole(ws, module->revisions->pdata[j]);
	}
}

TEST(history, format_1_opens_whole)
{
	g_autoptr(Workspace) ws = open_kept("tests/data/history-format-1.db");
	g_autofree char *position = workspace_position(ws);
	g_assert_cmpstr(position, ==, "train_step@2");
	g_assert_cmpint(workspace_current(ws)->redo, ==, 3);

	assert_all_whole(ws);
	g_assert_true(revision_interrupts_parent(test_revision(ws, 1, 4)));
	g_autofree char *rows =
	    test_query(ws, "SELECT instruction, successor FROM changes JOIN tags USING (module, revision) "
	                   "WHERE name = 'shared' AND change = 'removed'");
	g_assert_cmpstr(rows, ==, "[[\"error.1\",\"error\"]]");
	Revision *dumped = test_revision(ws, 2, 11);
	g_autoptr(Lineage) lineage = lineage_open(workspace_history(ws), dumped, NULL);
	g_autoptr(GArray) events =
	    lineage_past(lineage, dumped, (InstrName){ "fused_computation.2", "copy.5" });
	g_assert_cmpstr(lineage_event(events, 0)->revision->pass, ==, "layout-assignment");
	g_assert_cmpint(history_allocated(workspace_history(ws), dumped, ALLOCATED_TOTAL), ==, 79552);

	test_goto(ws, "tuple-simplifier");
	test_run(ws, "dce");
}

/* Its hlosh was killed, so every table is in the -wal file and none in the other. */
TEST(history, one_left_with_a_wal_file_opens_whole)
{
	g_autofree char *path = test_history_path();
	g_autofree char *log = g_strconcat(path, "-wal", NULL);
	copy_kept("tests/data/history-with-wal.db-wal", log);
	g_autoptr(Workspace) ws = open_kept("tests/data/history-with-wal.db");
	g_assert_false(g_file_test(log, G_FILE_TEST_EXISTS));
	const Revision *current = workspace_current(ws);
	g_assert_cmpint(current->number, ==, 2);
	g_assert_cmpint(current->counts.instructions, ==, 48);
	assert_whole(ws, current);
	assert_whole(ws, current->parent);
	test_run(ws, "dce");
	workspace_close(ws);
	ws = test_workspace(path);
	g_autofree char *rows =
	    test_query(ws, "SELECT count(*) FROM revisions JOIN attachments USING (module)");
	g_assert_cmpstr(rows, ==, "[[3]]");
}

static void
assert_rows(Workspace *ws, const char *sql, const char *rows)
{
	g_autofree char *answer = test_query(ws, sql);
	g_assert_cmpstr(answer, ==, rows);
}

static void
assert_attachments(Workspace *ws)
{
	assert_rows(ws,
	            "SELECT module, revision, kind, name, CAST(bytes AS TEXT) FROM attachments ORDER BY 1, 2",
	            "[[1,1,\"backend\",\"\",\"unknown\"],[2,1,\"backend\",\"\",\"cpu\"],"
	            "[2,11,\"buffer-assignment\",\"total\",\"79552\"]]");
	const Revision *dumped = test_revision(ws, 2, 11);
	g_assert_cmpint(workspace_backend(ws, dumped), ==, BACKEND_CPU);
	g_assert_cmpint(history_allocated(workspace_history(ws), dumped, ALLOCATED_TOTAL), ==, 79552);
}

/* As its last hlosh would have left it. The kept file is in WAL mode, which opening changes. */
static void
copy_format_1(const char *path)
{
	copy_kept("tests/data/history-format-1.db", path);
	test_tamper(path, "PRAGMA journal_mode = DELETE");
}

static char *
digest_of(const char *path)
{
	g_autofree char *contents = NULL;
	gsize size = 0;
	g_assert_true(g_file_get_contents(path, &contents, &size, NULL));
	return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)contents, size);
}

static void
assert_format(const char *path, int format)
{
	enum { USER_VERSION_LOW_BYTE = 63 };
	g_autofree char *contents = NULL;
	g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
	g_assert_cmpint(contents[USER_VERSION_LOW_BYTE], ==, format);
}

/* All but the current revision, which the tests move. */
static char *
rows_of_format_1(Workspace *ws)
{
	static const char *const queries[] = {
		"SELECT module, name FROM modules",
		"SELECT * FROM revisions",
		"SELECT * FROM tags",
		"SELECT * FROM steps",
		"SELECT * FROM changes",
		"SELECT *, hex(data) FROM snapshots",
		"SELECT *, hex(links) FROM lineage",
	};
	GString *all = g_string_new(NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
		g_autofree char *rows = test_query(ws, queries[i]);
		g_string_append(all, rows);
	}
	return g_string_free(all, FALSE);
}

TEST(history, format_1_is_upgraded_by_its_first_change)
{
	g_autofree char *path = test_history_path();
	copy_format_1(path);
	test_tamper(path, "CREATE VIEW mine AS SELECT buffer_bytes FROM revisions");
	g_autofree char *untouched = digest_of(path);
	g_autoptr(Workspace) ws = test_workspace(path);
	assert_attachments(ws);
	g_autofree char *before = rows_of_format_1(ws);
	g_autofree char *looked_at = digest_of(path);
	g_assert_cmpstr(looked_at, ==, untouched);

	test_goto(ws, "1");
	assert_attachments(ws);
	workspace_close(ws);
	assert_format(path, 2);
	ws = test_workspace(path);
	assert_attachments(ws);
	g_autofree char *after = rows_of_format_1(ws);
	g_assert_cmpstr(after, ==, before);
}

/* Each limit on the size of files stops the upgrade at another write. */
TEST(history, an_upgrade_that_fails_leaves_format_1)
{
	g_autofree char *path = test_history_path();
	struct rlimit usual;
	getrlimit(RLIMIT_FSIZE, &usual);
	signal(SIGXFSZ, SIG_IGN);
	bool moved = false;
	int failures = 0;
	for (rlim_t limit = 0; !moved && !g_test_failed(); limit += 4096) {
		copy_format_1(path);
		g_autoptr(Workspace) ws = test_workspace(path);
		setrlimit(RLIMIT_FSIZE, &(struct rlimit){ limit, usual.rlim_max });
		moved = workspace_goto(ws, test_revision(ws, 1, 1), NULL);
		setrlimit(RLIMIT_FSIZE, &usual);
		failures += !moved;
		assert_attachments(ws);
		assert_format(path, moved ? 2 : 1);

		test_goto(ws, "3");
		workspace_close(ws);
		ws = test_workspace(path);
		assert_attachments(ws);
	}
	g_assert_cmpint(failures, >, 10);
}

TEST(history, a_read_only_file_of_format_1_opens_for_looking)
{
	enum { NOBODY = 65534 };
	g_autofree char *path = test_history_path();
	copy_format_1(path);
	g_autofree char *above = g_path_get_dirname(test_folder());
	g_chmod(above, 0711);
	g_chmod(test_folder(), 0711);
	g_chmod(path, 0444);
	/* Permissions do not bind root. */
	bool is_root = geteuid() == 0;
	if (is_root && seteuid(NOBODY) != 0) {
		g_test_skip("cannot give up root");
		return;
	}
	g_autoptr(Workspace) ws = test_workspace(path);
	g_free(test_shown(ws));
	g_autoptr(GError) error = NULL;
	g_assert_false(workspace_goto(ws, test_revision(ws, 1, 1), &error));
	assert_contains(error ? error->message : NULL, "cannot write the history");
	assert_attachments(ws);
	if (is_root)
		g_assert_cmpint(seteuid(0), ==, 0);
	assert_format(path, 1);
}

TEST(history, format_1_takes_the_backend_from_a_text)
{
	g_autofree char *path = test_history_path();
	g_autoptr(Workspace) ws = test_workspace(path);
	test_load(ws, "HloModule m\nENTRY e {\n  ROOT x = f32[8]{0:T(128)} parameter(0)\n}\n");
	workspace_close(ws);
	test_tamper(
	    path, "DROP TABLE attachments; ALTER TABLE revisions ADD buffer_bytes; PRAGMA user_version = 1");
	ws = test_workspace(path);
	g_assert_cmpint(workspace_backend(ws, workspace_current(ws)), ==, BACKEND_TPU);
}

TEST(history, format_2_opens_whole)
{
	g_autoptr(Workspace) ws = open_kept("tests/data/history-format-2.db");
	assert_all_whole(ws);
	assert_attachments(ws);
	test_goto(ws, "train_step@shared");
	test_run(ws, "dce");
}

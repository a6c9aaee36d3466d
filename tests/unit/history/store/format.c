/* A history of each format that was ever released opens whole. Never make these files again. */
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
	g_autoptr(HloModule) module = workspace_read(ws, revision_ref(revision), NULL);
	g_assert_cmpint(history_checksum(module->source), ==, revision->checksum);
	g_assert_cmpint(module->n_instrs, ==, revision->counts.instructions);
	if (revision->parent) {
		g_autoptr(HloModule) start = workspace_read_start(ws, revision_ref(revision), NULL);
		g_assert_nonnull(start);
	}
}

TEST(history, format_1_opens_whole)
{
	g_autoptr(Workspace) ws = open_kept("tests/data/history-format-1.db");
	g_autofree char *position = workspace_position(ws);
	g_assert_cmpstr(position, ==, "train_step@2");
	g_assert_cmpint(workspace_here(ws, NULL)->redo, ==, 3);

	const GPtrArray *modules = history_modules(workspace_history(ws));
	for (guint i = 0; i < modules->len; i++) {
		const LoadedModule *module = modules->pdata[i];
		for (guint j = 0; j < module->revisions->len; j++)
			assert_whole(ws, module->revisions->pdata[j]);
	}
	g_assert_true(revision_interrupts_parent(workspace_revision(ws, (RevisionRef){ 1, 4 })));
	g_autofree char *rows =
	    test_query(ws, "SELECT instruction, successor FROM changes JOIN tags USING (module, revision) "
	                   "WHERE name = 'shared' AND change = 'removed'");
	g_assert_cmpstr(rows, ==, "[[\"error.1\",\"error\"]]");
	Revision *dumped = workspace_revision(ws, (RevisionRef){ 2, 11 });
	g_autoptr(Lineage) lineage = lineage_open(workspace_history(ws), dumped, NULL);
	g_autoptr(GArray) events =
	    lineage_past(lineage, dumped, (InstrName){ "fused_computation.2", "copy.5" });
	g_assert_cmpstr(lineage_event(events, 0)->revision->pass, ==, "layout-assignment");
	g_assert_cmpint(dumped->buffer_bytes, ==, 79552);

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
	const Revision *current = workspace_here(ws, NULL);
	g_assert_cmpint(current->number, ==, 2);
	g_assert_cmpint(current->counts.instructions, ==, 48);
	assert_whole(ws, current);
	assert_whole(ws, current->parent);
	test_run(ws, "dce");
}

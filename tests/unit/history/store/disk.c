/* The history on a disk that fills, on NFS, and beside other programs. */
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <unistd.h>

#include "tests/support/history_test.h"

/* Throughout this program flock acts as on NFS, where it locks every byte against SQLite's own locks. */
int
flock(int fd, int operation)
{
	struct flock lock = { .l_type = operation & LOCK_UN   ? F_UNLCK
		                        : operation & LOCK_EX ? F_WRLCK
		                                              : F_RDLCK };
	return fcntl(fd, operation & LOCK_NB ? F_OFD_SETLK : F_OFD_SETLKW, &lock);
}

static int writes_left;

static ssize_t
write_until_full(int fd, const void *bytes, size_t size, off_t offset)
{
	if (writes_left-- > 0)
		return pwrite(fd, bytes, size, offset);
	errno = ENOSPC;
	return -1;
}

/* NULL puts the real call back. */
static void
replace_writes(sqlite3_syscall_ptr replacement)
{
	sqlite3_vfs *vfs = sqlite3_vfs_find(NULL);
	vfs->xSetSystemCall(vfs, "pwrite", replacement);
	vfs->xSetSystemCall(vfs, "pwrite64", replacement);
}

/* The disk stays full, so not even the rollback can write, and the next opening has to do it. */
TEST(history_disk, a_disk_that_fills_at_any_write_loses_no_revision)
{
	g_autofree char *path = test_history_path();
	bool ran = false;
	int room = 0;
	for (; !ran && !g_test_failed(); room++) {
		g_remove(path);
		g_autoptr(Workspace) ws = test_workspace(path);
		test_load(ws, test_untidy_module);
		test_run(ws, "dce");
		g_autofree char *before = test_shown(ws);

		writes_left = room;
		replace_writes((sqlite3_syscall_ptr)write_until_full);
		g_autoptr(GError) error = NULL;
		ran = workspace_run(ws, pass_find("cse", NULL), NULL, NULL, NULL, &error);
		if (!ran)
			assert_contains(error->message, "free some space");
		workspace_close(ws);
		replace_writes(NULL);

		ws = test_workspace(path);
		g_assert_cmpuint(workspace_current(ws)->module->revisions->len, ==, ran ? 3 : 2);
		test_goto(ws, "2");
		g_autofree char *after = test_shown(ws);
		g_assert_cmpstr(after, ==, before);
	}
	g_assert_cmpint(room, >, 10);
}

static sqlite3 *
begin_reading(const char *path)
{
	sqlite3 *reader = NULL;
	sqlite3_open(path, &reader);
	g_assert_cmpint(sqlite3_exec(reader, "BEGIN; SELECT * FROM revisions", NULL, NULL, NULL), ==,
	                SQLITE_OK);
	return reader;
}

static sqlite3 *slow_reader;

static void
leave_after_three_seconds(G_GNUC_UNUSED const char *what, guint64 seconds, G_GNUC_UNUSED guint64 total)
{
	if (seconds == 3)
		g_clear_pointer(&slow_reader, sqlite3_close);
}

TEST(history_disk, a_commit_waits_for_a_reader_until_ctrl_c)
{
	g_autofree char *path = test_history_path();
	g_autoptr(Workspace) ws = test_workspace(path);
	test_load(ws, test_untidy_module);
	test_run(ws, "dce");
	slow_reader = begin_reading(path);

	g_autoptr(GError) error = NULL;
	hlo_set_interrupted(true);
	g_assert_false(workspace_goto(ws, test_revision(ws, 1, 1), &error));
	hlo_set_interrupted(false);
	g_assert_error(error, HLO_ERROR, HLO_ERROR_INTERRUPTED);
	g_assert_cmpint(workspace_current(ws)->number, ==, 2);

	hlo_progress_listen(leave_after_three_seconds);
	test_goto(ws, "1");
	hlo_progress_listen(NULL);
	g_assert_null(slow_reader);
}

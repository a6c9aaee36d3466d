/* Writing the files that commands make. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "repl/files.h"

static bool
fail_to_write(const char *path, int cause, GError **error)
{
	return hlo_fail(error, "cannot write %s: %s; try another path", path, g_strerror(cause));
}

bool
check_writable(G_GNUC_UNUSED const Call *call, const char *path, GError **error)
{
	if (!*path)
		return hlo_fail(error, "the file name is empty; name a file");
	if (g_file_test(path, G_FILE_TEST_IS_DIR))
		return fail_to_write(path, EISDIR, error);
	if (access(path, W_OK) == 0)
		return true;
	if (errno != ENOENT)
		return fail_to_write(path, errno, error);
	g_autofree char *folder = g_path_get_dirname(path);
	return access(folder, W_OK) == 0 || fail_to_write(path, errno, error);
}

/* A device or a pipe must be written to, not replaced. */
static bool
write_in_place(const char *path, HloText contents, GError **error)
{
	FILE *file = fopen(path, "we");
	if (!file)
		return fail_to_write(path, errno, error);
	bool written = fwrite(contents.at, 1, contents.n, file) == contents.n;
	return (fclose(file) == 0 && written) || fail_to_write(path, errno, error);
}

bool
write_file(const Call *call, const char *path, GBytes *bytes, GError **error)
{
	if (!check_writable(call, path, error))
		return false;
	HloText contents;
	contents.at = g_bytes_get_data(bytes, &contents.n);
	if (!contents.n)
		contents.at = "";

	struct stat old;
	bool exists = stat(path, &old) == 0;
	if (exists && !S_ISREG(old.st_mode))
		return write_in_place(path, contents, error);

	/* A link stays a link, and a private file stays private. */
	g_autofree char *target = realpath(path, NULL);
	int mode = exists ? (int)(old.st_mode & ACCESSPERMS) : DEFFILEMODE;
	g_autoptr(GError) failure = NULL;
	if (g_file_set_contents_full(target ? target : path, contents.at, (gssize)contents.n,
	                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, mode,
	                             &failure))
		return true;
	/* GLib's message is about its temporary file, and ends with the cause. */
	const char *cause = g_strrstr(failure->message, ": ");
	return hlo_fail(error, "cannot write %s: %s; try another path", path,
	                cause ? cause + 2 : failure->message);
}

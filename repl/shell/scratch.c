#include "repl/shell/scratch.h"

#include <glib/gstdio.h>

bool
scratch_create(Scratch *scratch, const char *pattern, GBytes *contents, GError **error)
{
	g_autoptr(GError) cause = NULL;
	gsize size;
	const char *bytes = g_bytes_get_data(contents, &size);
	int fd = g_file_open_tmp(pattern, &scratch->path, &cause);
	if (fd >= 0 && g_close(fd, &cause) &&
	    g_file_set_contents_full(scratch->path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600,
	                             &cause))
		return true;
	scratch_clear(scratch);
	return hlo_fail(error, "%s; set TMPDIR to a folder with room", cause->message);
}

void
scratch_clear(Scratch *scratch)
{
	if (!scratch->path)
		return;
	g_unlink(scratch->path);
	g_clear_pointer(&scratch->path, g_free);
}

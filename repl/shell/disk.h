/* Putting bytes on a disk or a stream, for repl/shell/files.c, which decides whether they may go there.
 * Those that write give 0, or an errno. */
#ifndef HLOSH_REPL_SHELL_DISK_H
#define HLOSH_REPL_SHELL_DISK_H

#include <glib.h>

/* Writes where the descriptor stands, and leaves it open. */
int disk_write_stream(int fd, GBytes *bytes);

/* For a device or a named pipe. */
int disk_write_device(const char *path, GBytes *bytes);

/* Makes or replaces a regular file, which keeps its owner and mode. `path` must not be a link. */
int disk_write_file(const char *path, GBytes *bytes);

/* NULL if memory runs out. */
GBytes *disk_gzip(GBytes *bytes);

#endif

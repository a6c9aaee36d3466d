/* Putting bytes on a disk or a stream. A file is written under a temporary name and then renamed, so that it
 * is whole or not there. Where no new file can stand in for the old one, its room is claimed and it is
 * written in place. The functions that give an int give 0, or an errno. */
#ifndef HLOSH_REPL_SHELL_FILES_DISK_H
#define HLOSH_REPL_SHELL_FILES_DISK_H

#include "ir/base/error.h"

/* Writes where the descriptor stands, and leaves it open. */
int disk_write_stream(int fd, GBytes *bytes);

/* For a device or a named pipe. */
int disk_write_device(const char *path, GBytes *bytes);

/* Makes or replaces a regular file, which keeps its owner and mode. `path` must not be a link. */
int disk_write_file(const char *path, GBytes *bytes);

/* A temporary .hlo file to hand to another program. The caller removes it, and frees the path. */
char *disk_write_temporary(GBytes *bytes, GError **error);

/* NULL if memory runs out. */
GBytes *disk_gzip(GBytes *bytes);

#endif

/* A history as files on a disk: for those who must keep clear of one. */
#ifndef HLOSH_HISTORY_STORE_FILE_H
#define HLOSH_HISTORY_STORE_FILE_H

#include "history/store/history.h"

/* As it was given to history_open: NULL in memory. */
const char *history_path(const History *history);

/* Claims the file for as long as `fd` is open: alone, or if `shared` along with others that only read.
 * On failure errno is set, to EAGAIN if another hlosh has it. */
bool history_file_lock(int fd, bool shared);

/* This hlosh or another has it open. Not for use within a transaction: closing any descriptor of a file drops
 * the locks that SQLite holds on it. The same goes for the next. */
bool history_file_is_open(const char *path);

/* It begins as a SQLite database does. A history's own mark may still be in a -wal file beside it. */
bool history_file_is_database(const char *path);

/* The database that SQLite would keep a file of this name for, or else `path` itself. The caller frees it. */
char *history_file_main_path(const char *path);

#endif

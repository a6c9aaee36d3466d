/* What a typed path stands for. The caller frees each string. */
#ifndef HLOSH_REPL_SHELL_PATHS_H
#define HLOSH_REPL_SHELL_PATHS_H

#include <glib.h>
#include <stdbool.h>

/* The folder that a leading `~` or `~USER` names, with that part's length in `*length`; or NULL. */
char *path_home(const char *text, size_t *length);

/* The path with such a part replaced. NULL stays NULL. */
char *path_expand_home(const char *path);

/* The absolute path that opening `path` would reach or create, through any links. If that is one of hlosh's
 * descriptors, as /dev/stdout is, `*descriptor` is its number, and otherwise -1. NULL, with errno, if a
 * folder on the way is missing. */
char *path_follow(const char *path, int *descriptor);

#endif

/* What a typed path stands for, and where hlosh keeps its own files. The caller frees each string. */
#ifndef HLOSH_REPL_SHELL_FILES_PATHS_H
#define HLOSH_REPL_SHELL_FILES_PATHS_H

#include "ir/base/error.h"

/* The folder that a leading `~` or `~USER` names, with that part's length in `*length`; or NULL. */
char *path_home(const char *text, size_t *length);

/* The absolute path that opening `path` would reach or create, through any links. If that is one of hlosh's
 * descriptors, as /dev/stdout is, `*descriptor` is its number, and otherwise -1. NULL, with errno, if a
 * folder on the way is missing. */
char *path_follow(const char *path, int *descriptor);

/* hlosh's folder under an XDG `base`, or if that is invalid under `usual` in the home folder. */
char *xdg_folder(const char *base, const char *usual);

/* A file in the XDG state folder, which is made if need be. */
char *state_path(const char *name, GError **error);

/* A name there for a new history file. */
char *state_new_history_path(GError **error);

/* The history file that was written last. Fails if another hlosh has it open. */
char *state_history_to_resume(GError **error);

#endif

/* What hlosh keeps between runs, in the XDG state folder. The caller frees each path. */
#ifndef HLOSH_REPL_SHELL_STATE_FOLDER_H
#define HLOSH_REPL_SHELL_STATE_FOLDER_H

#include <glib.h>

/* The file of typed lines. NULL if the folder cannot be made. */
char *state_typed_lines_path(void);

/* A name for a new history file. */
char *state_new_history_path(GError **error);

/* The history file that was written last. Fails if another hlosh has it open. */
char *state_history_to_resume(GError **error);

/* hlosh's folder under an XDG `base`, or if that is invalid under `usual` in the home folder. */
char *xdg_folder(const char *base, const char *usual);

#endif

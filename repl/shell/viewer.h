/* Showing a scene to the user: inline in the terminal, on the desktop, or as text. */
#ifndef HLOSH_REPL_SHELL_VIEWER_H
#define HLOSH_REPL_SHELL_VIEWER_H

#include "repl/shell/shell.h"
#include "viz/render.h"

/* render_scene, under the deadline that `:set picture-ms` gives. */
GBytes *viewer_render(const Shell *shell, const Scene *scene, PictureFormat format, GError **error);

/* With `again`, a desktop viewer that was opened earlier is only given the new file. */
bool viewer_show(Shell *shell, Output *out, const Scene *scene, bool again, GError **error);

#endif

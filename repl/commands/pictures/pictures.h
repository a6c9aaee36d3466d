/* What :dot, :view and `:set view auto` share. */
#ifndef HLOSH_REPL_COMMANDS_PICTURES_PICTURES_H
#define HLOSH_REPL_COMMANDS_PICTURES_PICTURES_H

#include "repl/shell/command.h"
#include "repl/views/picture/drawing.h"

/* The picture that the arguments and options of :dot ask for, with its scene built. */
Picture *picture_of_call(const Call *call, bool is_change, GError **error);

#define DESKTOP_OPENER "xdg-open"

bool desktop_is_there(void);

/* Shows it inline, on the desktop or as text. With `again`, a desktop viewer that was opened earlier is only
 * given the new file. */
bool viewer_show(const Call *call, Scene *scene, bool again, GError **error);

/* Draws the step that was just taken, if the setting asks for that. A failure is only a note. */
void view_after_step(const Call *call);

#endif

/* Turning the words of a line into a command's arguments and options. */
#ifndef HLOSH_REPL_SHELL_CALL_H
#define HLOSH_REPL_SHELL_CALL_H

#include "repl/shell/command.h"
#include "repl/shell/line.h"

/* Fills in a call whose `command` is set. Clear it afterwards, also on failure. */
bool call_parse(Call *call, const TypedLine *line, GError **error);

void call_clear(Call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, call_clear)

#endif

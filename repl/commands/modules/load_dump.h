/* The part of :load that takes a folder. */
#ifndef HLOSH_REPL_COMMANDS_MODULES_LOAD_DUMP_H
#define HLOSH_REPL_COMMANDS_MODULES_LOAD_DUMP_H

#include "repl/shell/command.h"

bool load_dump(Shell *shell, const Call *call, const char *folder, GError **error);

#endif

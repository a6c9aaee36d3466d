/* Loading modules. */
#ifndef HLOSH_REPL_COMMANDS_MODULES_LOAD_H
#define HLOSH_REPL_COMMANDS_MODULES_LOAD_H

#include "repl/shell/command.h"

/* The part of `:load` that takes a folder. */
bool load_dump(const Call *call, const char *folder, GError **error);

/* Both give the fields that describe the module just loaded. The second also prints its line. */
void add_loaded_fields(Output *out, const Workspace *ws);
void report_loaded(Output *out, const Workspace *ws);

#endif

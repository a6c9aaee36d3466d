/* Loading modules. */
#ifndef HLOSH_REPL_COMMANDS_MODULES_LOAD_H
#define HLOSH_REPL_COMMANDS_MODULES_LOAD_H

#include "repl/shell/command.h"

/* `:load` for HLO that stands among the commands, which it takes as its raw text. */
extern const Command pasted_text_loader;

#endif

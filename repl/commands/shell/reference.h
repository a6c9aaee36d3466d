/* docs/commands.md, made from the tables of commands, passes and settings. */
#ifndef HLOSH_REPL_COMMANDS_SHELL_REFERENCE_H
#define HLOSH_REPL_COMMANDS_SHELL_REFERENCE_H

#include "repl/shell/command.h"

GBytes *reference_page(void);

/* What stands for a setting's value in help: its choices, "N" or "VALUE". */
const char *setting_value_hint(const Setting *setting);

#endif

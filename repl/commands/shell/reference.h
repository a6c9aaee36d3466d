/* The manual's reference, made from the tables of options, commands, passes and settings. */
#ifndef HLOSH_REPL_COMMANDS_SHELL_REFERENCE_H
#define HLOSH_REPL_COMMANDS_SHELL_REFERENCE_H

#include "repl/shell/command.h"

#define HELP_CONVENTIONS                                                                                     \
	":help NAME explains a command, a topic, a pass or a setting, with an example.\n"                    \
	"For the commands that solve a problem, try :help oom, nan, slow, dtype or compile.\n"               \
	"The colon is optional. A bare %name is :show, and pasted HLO is loaded. Any command takes > "       \
	"FILE.\n"                                                                                            \
	"%name may be computation:%name, an element as in %name{3}, or the name of an argument.\n"           \
	"A revision is a number, a tag, @, @~N, a pass, or module@REV.\n"

GBytes *reference_page(void);

/* `command` points into command_all(). */
bool starts_topic(const Command *const *command);

/* What stands for a setting's value in help: its choices, "N" or "VALUE". */
const char *setting_value_hint(const Setting *setting);

#endif

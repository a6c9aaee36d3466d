/* The program's command line. */
#ifndef HLOSH_REPL_SHELL_COMMAND_LINE_H
#define HLOSH_REPL_SHELL_COMMAND_LINE_H

#include "ir/base/error.h"

typedef struct {
	char **inputs, **commands; /* never NULL */
	char *session, *passes, *output, *module;
	gboolean stay, inspect, resume, json, force, no_rc, list_passes, version;

	bool writes_module; /* the run ends by writing the module, as hlo-opt does */
	bool starts_shell;  /* it goes on to read commands from standard input */
} CommandLine;

#define COMMAND_LINE_INPUTS "[FILE | DUMP_DIR | SCRIPT.hlorc | -]..."
#define COMMAND_LINE_SUMMARY                                                                                 \
	"A debugger for XLA's HLO. Loads modules and dumps and runs scripts, in order;\n"                    \
	"- is a module on standard input. Without -c or a script, the shell starts."

/* Those that have a description come first. */
extern const GOptionEntry command_line_options[];

/* Answers `--help` itself. The result lasts as long as the process. */
const CommandLine *command_line_parse(char **argv, GError **error);

bool argument_is_script(const char *input);

#endif

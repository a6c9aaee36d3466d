/* The program's command line. */
#ifndef HLOSH_REPL_SHELL_ARGUMENTS_H
#define HLOSH_REPL_SHELL_ARGUMENTS_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
	char **inputs, **commands; /* never NULL once parsed */
	char *session, *passes, *output;
	gboolean stay, resume, json, force, no_rc, list_passes, version;
} Arguments;

/* Answers `--help` itself. Clear them afterwards, also on failure. */
bool arguments_parse(Arguments *arguments, char **argv, GError **error);
void arguments_clear(Arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

bool argument_is_script(const char *input);

/* The run ends by writing the module, as hlo-opt does. */
bool arguments_write_module(const Arguments *arguments);

/* The run goes on to read commands from standard input. */
bool arguments_start_shell(const Arguments *arguments);

#endif

/* The one door through which commands write files. */
#ifndef HLOSH_REPL_FILES_H
#define HLOSH_REPL_FILES_H

#include "repl/command.h"

#define OPTION_FORCE                                                                                         \
	{                                                                                                    \
		"--force", NULL, "Replace a file that hlosh would otherwise protect"                         \
	}

/* Writes a file whole or not at all. `call` is the command that asks for it. */
bool write_file(const Call *call, const char *path, GBytes *bytes, GError **error);

/* Finds the usual reasons why that would fail, before any work is done. */
bool check_writable(const Call *call, const char *path, GError **error);

#endif

/* Commands write files only through these, which protect what the user would not want replaced. */
#ifndef HLOSH_REPL_SHELL_FILES_H
#define HLOSH_REPL_SHELL_FILES_H

#include "repl/shell/command.h"

#define OPTION_FORCE                                                                                         \
	{                                                                                                    \
		"--force", NULL, "replace a file that hlosh would otherwise protect"                         \
	}

/* Writes a file whole or not at all, or to the stream that `path` names. It refuses to replace a history, a
 * file of a dump, a file of several modules or an input, unless `call` has --force; and an open history even
 * then. A call without a command stands for `> FILE`. */
bool write_file(const Call *call, const char *path, GBytes *bytes, GError **error);

/* The same for a module's full text, which may also replace a loaded module. */
bool write_module_file(const Call *call, const char *path, GBytes *bytes, GError **error);

/* Finds the usual reasons why write_file would fail, before any work is done. */
bool check_writable(const Call *call, const char *path, GError **error);

#endif

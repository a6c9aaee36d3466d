/* What `--version` prints. */
#ifndef HLOSH_REPL_SHELL_VERSION_H
#define HLOSH_REPL_SHELL_VERSION_H

#include <glib.h>

/* hlosh's version, then that of each library it runs with. */
GString *version_text(void);

#endif

/* The live page's side of the shell. docs/internals/page.md lists what it serves. */
#ifndef HLOSH_REPL_SERVER_INSPECTOR_H
#define HLOSH_REPL_SERVER_INSPECTOR_H

#include "repl/server/http.h"
#include "repl/shell/shell.h"

/* Becomes the shell's service. */
bool inspector_start(Shell *shell, int port, GError **error);

/* NULL if there is no inspector. */
const HttpServer *inspector_server(const Shell *shell);

/* Has the desktop open it. */
bool inspector_open_browser(Shell *shell, const char *opener, GError **error);

#endif

/* The Python child, repl/xla/child.py. There is one for the process: it starts when it is first needed, and
 * again after any mishap. */
#ifndef HLOSH_REPL_MODEL_XLA_PYTHON_H
#define HLOSH_REPL_MODEL_XLA_PYTHON_H

#include "repl/model/workspace/workspace.h"

typedef struct {
	json_t *fields;
	GBytes *data; /* followed by a NUL */
} PythonReply;

/* Takes over the request, which is an object. `data` may be NULL. An error that the child reports is a
 * HLO_ERROR_FAILED, as is its death. Clear the reply in any case. */
bool python_ask(const Workspace *ws, const char *verb, json_t *request, GBytes *data, PythonReply *reply,
                GError **error);
void python_reply_clear(PythonReply *reply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PythonReply, python_reply_clear)

/* StableHLO, as text in any of its forms or as bytecode, becomes the text of a module. */
GBytes *python_convert(const Workspace *ws, GBytes *stablehlo, const char *path, GError **error);

#endif

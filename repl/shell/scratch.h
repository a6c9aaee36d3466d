/* A temporary file to hand to another program. */
#ifndef HLOSH_REPL_SHELL_SCRATCH_H
#define HLOSH_REPL_SHELL_SCRATCH_H

#include "ir/base/error.h"

/* All zero while there is none. */
typedef struct {
	char *path;
} Scratch;

/* `pattern` is a file name with XXXXXX in it. */
bool scratch_create(Scratch *scratch, const char *pattern, GBytes *contents, GError **error);

/* Removes the file. */
void scratch_clear(Scratch *scratch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scratch, scratch_clear)

#endif

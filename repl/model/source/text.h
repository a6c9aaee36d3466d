/* The text of a file of the user's program. A dump may come from a stranger, so only `:source` reads one. */
#ifndef HLOSH_REPL_MODEL_SOURCE_TEXT_H
#define HLOSH_REPL_MODEL_SOURCE_TEXT_H

#include "repl/model/view.h"

typedef struct {
	char *path;   /* where it was found, or NULL */
	char **lines; /* NULL if it was not read */
	char *fault;  /* why not, or why it does not fit the dump; otherwise NULL */
} ProgramText;

/* `named` is its path in the dump. `typed` is what the user called it, or NULL: without that, only a Python
 * file is read. `frames` is the set of the HloFrames in it, against which the text is checked. */
ProgramText program_text_read(RevisionView *view, const char *named, const char *typed, GHashTable *frames);
void program_text_clear(ProgramText *text);

#endif

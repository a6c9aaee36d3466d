/* Text that is with the editor, or came back from it and did not load. */
#ifndef HLOSH_REPL_SHELL_DRAFT_H
#define HLOSH_REPL_SHELL_DRAFT_H

#include "repl/shell/scratch.h"

/* An edit that was refused, or that an editor may still have open. */
typedef struct {
	char *original; /* the piece's text, which tells whether a later :edit is of the same piece */
	char *typed;    /* as last seen */
	bool is_whole_module;
	Scratch file;
	bool keeps_file;
} EditDraft;

/* What the file holds now. The caller frees it. */
char *draft_read(const EditDraft *draft, GError **error);

void draft_free(EditDraft *draft);

#endif

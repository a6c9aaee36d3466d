/* The text of an :edit that was refused, or that an editor may still have open. The next :edit of the same
 * piece goes on from it, so nothing that the user typed is lost. */
#ifndef HLOSH_REPL_SHELL_DRAFT_H
#define HLOSH_REPL_SHELL_DRAFT_H

#include "ir/base/error.h"

typedef struct {
	char *original; /* the piece's text, which tells whether a later :edit is of the same piece */
	char *typed;    /* as last seen */
	bool is_whole_module;
	char *path; /* of its temporary file, or NULL */
	bool keeps_file;
} EditDraft;

EditDraft *draft_new(const char *original, const char *typed);
void draft_free(EditDraft *draft);

/* Opens it in the user's editor, and reads back what was typed. */
bool draft_edit(EditDraft *draft, GError **error);

#endif

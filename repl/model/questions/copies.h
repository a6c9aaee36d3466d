/* A module's copies, with what each moves and why it is there. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_COPIES_H
#define HLOSH_REPL_MODEL_QUESTIONS_COPIES_H

#include "passes/analysis/copies.h"
#include "repl/model/source/groups.h"

typedef struct {
	CopyTotals totals;
	Table *rows, *by_cause, *by_source; /* those that move most first */
	Groups groups;
	GError *unexplained; /* why layout assignment could not be asked for causes, or NULL */
} CopiesAnswer;

/* Clear the answer in any case. */
bool ask_copies(RevisionView *view, Groups groups, CopiesAnswer *answer, GError **error);
void copies_answer_clear(CopiesAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CopiesAnswer, copies_answer_clear)

#endif

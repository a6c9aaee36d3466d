/* What became of an instruction in later revisions. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_WHERE_H
#define HLOSH_REPL_MODEL_QUESTIONS_WHERE_H

#include "repl/model/view.h"

typedef struct {
	const Revision *first, *last; /* where it was last seen or is shown, and where `:redo` would end */
	char *last_label;
	GArray *events;    /* of LineageEvent */
	GArray *survivors; /* of InstrName: what stands for it in `last` */
	Lineage *lineage;  /* holds the names */
} WhereAnswer;

/* `word` names an instruction of the view, or one that was gone before it. Clear the answer in any case. */
bool ask_where(RevisionView *view, const char *word, WhereAnswer *answer, GError **error);
void where_answer_clear(WhereAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WhereAnswer, where_answer_clear)

#endif

/* Why a value has its element type. */
#ifndef HLOSH_REPL_MODEL_SOURCE_DTYPE_H
#define HLOSH_REPL_MODEL_SOURCE_DTYPE_H

#include "passes/core/explanation.h"
#include "repl/model/resolve.h"
#include "repl/model/view.h"

typedef struct {
	Explanation *why;
	RevisionView
	    *as_of; /* whose instructions its facts name: the first revision, if the type is the program's */
	const char *promotion; /* if the type came in unasked, that in brief; otherwise NULL; interned */
	bool is_elsewhere;     /* that is not the view that was asked */
} DtypeAnswer;

/* Without leaves, it asks about the costliest value that is wider than an argument. Clear the answer in any
 * case. */
bool why_dtype(RevisionView *view, LeafChoice leaves, DtypeAnswer *answer, GError **error);
void dtype_answer_clear(DtypeAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DtypeAnswer, dtype_answer_clear)

#endif

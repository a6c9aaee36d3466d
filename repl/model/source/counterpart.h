/* Finding an instruction again in an earlier revision, by what it stands for in the user's program. */
#ifndef HLOSH_REPL_MODEL_SOURCE_COUNTERPART_H
#define HLOSH_REPL_MODEL_SOURCE_COUNTERPART_H

#include "repl/model/view.h"

/* The instruction of `earlier` that does the same operation of the same line, or NULL. Among several that fit
 * equally, it is one of the same element type. */
const HloInstr *find_counterpart(RevisionView *view, const HloInstr *instr, RevisionView *earlier);

/* A view of one of the view's ancestors, or NULL on failure. The caller drops the reference. */
RevisionView *view_of_ancestor(RevisionView *view, const Revision *revision, GError **error);

/* The same for revision 1, which is the program as it was written. */
RevisionView *view_of_first(RevisionView *view, GError **error);

#endif

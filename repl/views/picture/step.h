/* What a picture shows of the pass that is being stepped. */
#ifndef HLOSH_REPL_VIEWS_PICTURE_STEP_H
#define HLOSH_REPL_VIEWS_PICTURE_STEP_H

#include "repl/views/picture/drawing.h"

/* The trace of a half-played pass, or NULL. Borrowed. */
const Trace *stepped_trace(Workspace *ws);

/* What `module` has of the last step's subject; NULL if there is none, or the step removed it. */
HloInstr *step_subject_in(const Trace *trace, const HloModule *module);

/* Outlines the subject, gives the step's reason, and colours the chosen instructions as the pass marks them.
 * An overlay that is already there keeps its colours, and gains the pass's words. */
void drawing_add_step(Drawing *drawing, const Trace *trace);

#endif

/* The GPU turns each layout copy into a transpose, and later passes reshape, rename and fuse that. */
#ifndef HLOSH_REPL_MODEL_LAYOUT_NORMALIZED_H
#define HLOSH_REPL_MODEL_LAYOUT_NORMALIZED_H

#include "repl/model/view.h"

/* The copy of the run from which a transpose of the view, or a kernel's only one, seems to come; or NULL. It
 * has the same op_name and movement, so this is inference. */
const HloInstr *find_normalized_copy(RevisionView *view, const LayoutRun *run, const HloInstr *instr);

#endif

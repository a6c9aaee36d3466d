/* What the real XLA did. */
#ifndef HLOSH_REPL_VIEWS_DEVICE_XLA_H
#define HLOSH_REPL_VIEWS_DEVICE_XLA_H

#include "repl/model/xla/run.h"
#include "repl/views/output.h"

/* After the branch was added, and became current. */
void out_xla_compiled(Output *out, const XlaProgram *program, bool is_complete);

void out_xla_check(Output *out, const XlaProgram *program, const HloCheck *check, bool given);
void out_xla_culprit(Output *out, const XlaCulprit *answer);

#endif

/* How one instruction comes to depend on another. */
#ifndef HLOSH_PASSES_ANALYSIS_PATH_H
#define HLOSH_PASSES_ANALYSIS_PATH_H

#include "ir/graph/module.h"

/* A shortest chain of instructions from `from` to `to`, both included; NULL if there is none.
 * It follows uses and control edges. Between computations it leaves by roots, then enters by parameters. */
GPtrArray *path_between(HloInstr *from, HloInstr *to);

#endif

#ifndef HLOSH_PASSES_SCALAR_CSE_EXPLAIN_H
#define HLOSH_PASSES_SCALAR_CSE_EXPLAIN_H

#include "ir/graph/module.h"

/* How it differs from the instruction of its computation that is most like it. The caller frees it. */
char *cse_explain(const HloInstr *instr);

#endif

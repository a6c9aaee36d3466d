/* Faults that XLA's verifier lets through. Modules that XLA accepts hold them, so they are warnings here,
 * and the instruction is opaque. */
#ifndef HLOSH_IR_GRAPH_FLAW_H
#define HLOSH_IR_GRAPH_FLAW_H

#include "ir/graph/module.h"

/* "its body ...", or NULL. Safe on an instruction that has errors. */
const char *hlo_instr_flaw(const HloInstr *instr);

#endif

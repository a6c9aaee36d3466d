/* A module for sharing. */
#ifndef HLOSH_IR_CUT_STRIP_H
#define HLOSH_IR_CUT_STRIP_H

#include "ir/graph/module.h"

/* Its modern text without metadata, source locations or the free text of backend configs, and with new names
 * throughout. Only what an unknown attribute mentions keeps its name. */
GBytes *hlo_module_stripped_text(const HloModule *module);

/* Of HloInstr: the custom calls that lose what they need to run, such as a kernel's body. */
GPtrArray *hlo_module_opaque_calls(const HloModule *module);

#endif

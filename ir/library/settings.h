/* What a backend_config says about its kernel, in plain words. */
#ifndef HLOSH_IR_LIBRARY_SETTINGS_H
#define HLOSH_IR_LIBRARY_SETTINGS_H

#include <jansson.h>

#include "ir/graph/module.h"

/* An object from a label to a sentence, in the order in which to show them. Empty if there is nothing to say.
 */
json_t *hlo_kernel_settings(const HloInstr *instr);

#endif

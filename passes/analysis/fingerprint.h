#ifndef HLOSH_PASSES_ANALYSIS_FINGERPRINT_H
#define HLOSH_PASSES_ANALYSIS_FINGERPRINT_H

#include "ir/graph/module.h"

/* A hash of a module that is blind to names and to the order of its lists. Good only within this process. */
uint64_t module_fingerprint(const HloModule *module);

#endif

/* The clashes that a finished module still has, which would give a wrong result. */
#ifndef HLOSH_PASSES_BUFFERS_HAZARDS_H
#define HLOSH_PASSES_BUFFERS_HAZARDS_H

#include "ir/verify/verify.h"

/* Appends a warning, an HloFault, for each. The module must verify. */
void add_buffer_hazards(const HloModule *module, GArray *faults);

#endif

/* Which copies and transposes move their elements into another order in memory, and how. */
#ifndef HLOSH_PASSES_ANALYSIS_TRANSPOSITION_H
#define HLOSH_PASSES_ANALYSIS_TRANSPOSITION_H

#include "ir/graph/module.h"

/* The movement as text, such as "4x16x8:0,2,1". Dimensions of size 1 are dropped and neighbours that stay
 * together are joined, so a copy and the transpose that normalization makes of it have the same. Interned;
 * NULL if nothing moves. */
const char *transposition_of(const HloInstr *instr);

/* The transposes that stand where copies did before normalization, by id. Only a scheduled module has any.
 * The caller frees it. */
bool *find_copying_transposes(const HloModule *module);

#endif

/* Telling StableHLO from HLO, and taking it out of a log or a message. */
#ifndef HLOSH_IR_PASTE_STABLEHLO_H
#define HLOSH_IR_PASTE_STABLEHLO_H

#include <glib.h>

/* NULL if the bytes are no StableHLO. Text keeps its line numbers. */
GBytes *find_stablehlo(GBytes *bytes);

#endif

/* Counting the instructions of a module's text, many times as fast as reading it. */
#ifndef HLOSH_IR_PASTE_CENSUS_H
#define HLOSH_IR_PASTE_CENSUS_H

#include "ir/graph/module.h"

typedef struct {
	int64_t instructions, computations, copies, collectives;
} InstrCounts;

InstrCounts hlo_count_instrs(const HloModule *module);

/* Gives the same counts for a whole module that is laid out as XLA prints one, a line for each instruction.
 * False for any other text, such as one that is cut off. It does not look for faults within a line. */
bool hlo_count_lines(HloText text, InstrCounts *counts);

#endif

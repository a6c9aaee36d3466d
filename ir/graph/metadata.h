/* Where in the user's program an instruction came from. Decoded on demand, from either form of metadata. */
#ifndef HLOSH_IR_GRAPH_METADATA_H
#define HLOSH_IR_GRAPH_METADATA_H

#include "ir/graph/module.h"

/* Strings are unescaped and interned, may hold any byte, and are NULL when unknown. */
typedef struct {
	const char *file, *function;
	int64_t line, end_line, column, end_column; /* 0 when unknown */
} HloSourceLine;

typedef struct {
	const char *op_type, *op_name;
	HloSourceLine source;
	int64_t frame; /* in the module's location tables, or 0 */
} HloMetadata;

/* All empty if there is none. Malformed metadata gives the fields before the fault. */
HloMetadata hlo_instr_metadata(const HloInstr *instr);

/* Reads one stack frame and gives its caller: 0 at the outermost, or if an id dangles or would loop. */
int64_t hlo_module_frame(const HloModule *module, int64_t frame, HloSourceLine *source);

#endif

/* What a stripped module keeps of a backend config. Private to this folder. */
#ifndef HLOSH_IR_CUT_STRIP_CONFIG_H
#define HLOSH_IR_CUT_STRIP_CONFIG_H

#include "ir/graph/module.h"

typedef struct {
	const HloAttr *kept; /* the instruction's own, one in the arena, or NULL */
	bool loses_meaning;
} StrippedConfig;

StrippedConfig strip_config(const HloInstr *instr, HloArena *arena);

#endif

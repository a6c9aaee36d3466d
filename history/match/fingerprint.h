/* Hashes of instructions that do not depend on names or order. They are comparable within one process. */
#ifndef HLOSH_HISTORY_MATCH_FINGERPRINT_H
#define HLOSH_HISTORY_MATCH_FINGERPRINT_H

#include "ir/graph/module.h"

typedef struct {
	uint64_t label;      /* its operation and shape, without layout */
	uint64_t operation;  /* the label, its attributes and its callees */
	uint64_t exact;      /* all that a diff compares, but for its inputs */
	uint64_t near;       /* the labels of itself, its operands and its users */
	uint64_t upstream;   /* exactly what it computes from */
	uint64_t downstream; /* exactly how it is used */
} Fingerprint;

typedef struct {
	Fingerprint *instrs;    /* by id */
	uint64_t *computations; /* by id: of all that is in it, and that it calls */
	uint64_t *callers;      /* by computation id: of the instructions that call it */
	uint64_t module;
} Fingerprints;

Fingerprints fingerprints_of(const HloModule *module, HloArena *arena);

/* Of its op_name and source line; 0 if it has neither. */
uint64_t fingerprint_metadata(const HloInstr *instr);

#endif

/* How answers name instructions and places, in text and in JSON. Labels are interned. */
#ifndef HLOSH_IR_GRAPH_LABEL_H
#define HLOSH_IR_GRAPH_LABEL_H

#include <jansson.h>

#include "ir/graph/module.h"

/* "%x", or "computation:%x" if the name alone would not pick it. */
const char *hlo_instr_label(const HloInstr *instr);

/* The same, with "{1,0}" for a leaf of a tuple. */
const char *hlo_leaf_label(const HloInstr *instr, size_t leaf);

/* A JSON string of any bytes, or null for NULL. */
json_t *json_of_text(const char *text);
json_t *json_of_ints(HloInts ints);

/* The path to a leaf. */
json_t *json_of_index(const HloShape *shape, size_t leaf);

/* { computation, instruction, opcode }, or null for NULL. */
json_t *json_of_instr(const HloInstr *instr);
json_t *json_of_instrs(HloInstr *const *instrs, size_t count);

#endif

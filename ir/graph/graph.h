/* The bookkeeping beneath the reader and the journal: lists, uses and names. Private to ir/. */
#ifndef HLOSH_IR_GRAPH_GRAPH_H
#define HLOSH_IR_GRAPH_GRAPH_H

#include "ir/graph/module.h"

HloModule *graph_new_module(void);

/* Each has an id, and is in no list yet. */
HloComputation *graph_new_computation(HloModule *module);
HloInstr *graph_new_instr(HloComputation *computation, HloOpcode op);

/* A copy of `operands`, with room for the bookkeeping of their uses. */
HloInstr **graph_new_operands(HloModule *module, HloInstr *const *operands, size_t count);

/* Gives it exactly this name, or a free one made from `wanted`: "add.3" may become "add.7". */
void graph_name_instr(HloInstr *instr, HloText name);
void graph_name_instr_freshly(HloInstr *instr, const char *wanted);
void graph_name_computation(HloComputation *computation, HloText name);
void graph_name_computation_freshly(HloComputation *computation, const char *wanted);

/* The lists alone. A NULL `before` is the end. */
void graph_insert_instr(HloInstr *instr, HloInstr *before);
void graph_unlink_instr(HloInstr *instr);
void graph_insert_computation(HloComputation *computation, HloComputation *before);
void graph_unlink_computation(HloComputation *computation);

/* The back edges: uses, control successors, caller counts and parameter numbers. `on` adds or removes them.
 */
void graph_connect_operand(HloInstr *user, size_t index, bool on);
void graph_connect_operands(HloInstr *user, bool on);
void graph_connect_control(HloInstr *instr, bool on);
void graph_connect_callees(HloInstr *instr, bool on);
void graph_connect_parameter(HloInstr *instr, bool on);

/* Builds the uses of a whole computation anew, in list order. */
void graph_rebuild_uses(HloComputation *computation);

/* Makes it if there is none. */
HloControl *graph_control(HloInstr *instr);

#endif

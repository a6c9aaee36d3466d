/* Calls that a run leaves out because they return nothing, such as debug prints and callbacks. */
#ifndef HLOSH_IR_EVAL_MACHINE_PASSED_OVER_H
#define HLOSH_IR_EVAL_MACHINE_PASSED_OVER_H

#include "ir/graph/module.h"

/* A custom call, or a recv from the host, that gives only tokens and empty arrays. */
bool hlo_instr_is_passed_over(const HloInstr *instr);

/* All such instructions, in list order. */
GPtrArray *hlo_module_passed_over(const HloModule *module);

#endif

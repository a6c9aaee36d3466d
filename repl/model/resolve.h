/* From what a user types to an instruction, a computation, some leaves or a layout. */
#ifndef HLOSH_REPL_MODEL_RESOLVE_H
#define HLOSH_REPL_MODEL_RESOLVE_H

#include "ir/graph/module.h"

/* `%x`, `x` or `computation:%x`. A name that several computations use means the entry's, if it has one.
 * The errors suggest what was meant. */
HloInstr *resolve_instr(const HloModule *module, const char *word, GError **error);
HloComputation *resolve_computation(const HloModule *module, const char *word, GError **error);
/* Sets one of the two. Where both have the name, `%name` is the instruction and `name` the computation. */
bool resolve_instr_or_computation(const HloModule *module, const char *word, HloInstr **instr,
                                  HloComputation **computation, GError **error);

/* Consecutive leaves of one instruction. */
typedef struct {
	HloInstr *instr;
	size_t first, count;
} LeafChoice;

/* `%x` is all its leaves, and `%x{1,0}` those of that element. */
bool resolve_leaves(const HloModule *module, const char *word, LeafChoice *choice, GError **error);

/* "{0,1}", which may be of any rank; or "row-major" or "column-major", which take `rank`. */
const HloLayout *parse_layout(const char *word, size_t rank, GError **error);

#endif

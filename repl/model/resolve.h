/* From what a user types to an instruction, a computation, some leaves or a layout. */
#ifndef HLOSH_REPL_MODEL_RESOLVE_H
#define HLOSH_REPL_MODEL_RESOLVE_H

#include "ir/graph/module.h"

/* `%x`, `x` or `computation:%x`. A name that several computations use means the entry's, if it has one.
 * An argument also goes by its own name. For `%x{1}` it gives the instruction that makes that element. The
 * errors suggest what was meant. */
HloInstr *resolve_instr(const HloModule *module, const char *word, GError **error);
HloComputation *resolve_computation(const HloModule *module, const char *word, GError **error);
/* Sets one of the two. Where both have the name, `%name` is the instruction and `name` the computation. */
bool resolve_instr_or_computation(const HloModule *module, const char *word, HloInstr **instr,
                                  HloComputation **computation, GError **error);

/* Consecutive leaves of one instruction. */
typedef struct {
	HloInstr *instr;
	size_t first, count;
	const HloShape *shape; /* of that part */
} LeafChoice;

static inline LeafChoice
all_leaves(const HloInstr *instr)
{
	return instr ? (LeafChoice){ (HloInstr *)instr, 0, instr->shape->n_leaves, instr->shape }
	             : (LeafChoice){ 0 };
}

/* The same leaves in the instruction that makes them, if `choice` only names them in a tuple. */
LeafChoice leaves_where_made(LeafChoice choice);

/* An instruction whose whole value they are: the one that makes them, or that extracts them. */
HloInstr *leaves_as_instr(LeafChoice choice, GError **error);

/* The shape index of the part, in `index`. */
HloInts leaves_index(LeafChoice choice, int64_t index[HLO_MAX_NESTING]);

/* "%x", or "%x{1}" for a part. Interned. */
const char *leaves_label(LeafChoice choice);

/* Its users in list order, less those that only extract other elements. */
GPtrArray *leaves_users(LeafChoice choice);

/* `%x` is all its leaves, and `%x{1,0}` those of that element. */
bool resolve_leaves(const HloModule *module, const char *word, LeafChoice *choice, GError **error);

/* "{0,1}", which may be of any rank; or "row-major" or "column-major", which take `rank`. */
const HloLayout *parse_layout(const char *word, size_t rank, GError **error);

#endif

/* Parts of a tuple, and layouts, as they are typed and shown. */
#ifndef HLOSH_REPL_LEAVES_H
#define HLOSH_REPL_LEAVES_H

#include "repl/command.h"

/* Consecutive leaves of one instruction. */
typedef struct {
	HloInstr *instr;
	size_t first, count;
} LeafChoice;

/* `%x` is all its leaves, and `%x{1,0}` those of that element. */
bool resolve_leaves(const HloModule *module, const char *word, LeafChoice *choice, GError **error);

/* "{1,0}" for a leaf of a tuple, and otherwise "". The caller frees it. */
char *words_leaf_index(const HloShape *shape, size_t leaf);

/* "{0,1}", which may be of any rank; or "row-major" or "column-major", which take `rank`. */
const HloLayout *parse_layout(const char *word, size_t rank, GError **error);

#endif

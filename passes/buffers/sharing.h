/* When an instruction must, or may, write into the memory of an operand. */
#ifndef HLOSH_PASSES_BUFFERS_SHARING_H
#define HLOSH_PASSES_BUFFERS_SHARING_H

#include "ir/graph/leaf.h"

/* A leaf of the result, and the leaf of an operand that it overwrites. */
typedef struct {
	size_t leaf, operand, operand_leaf;
} InPlacePair;

/* Of InPlacePair, all within their shapes; NULL if it has none. */
GArray *in_place_pairs(const HloInstr *instr);

/* That leaf of its result can take the place of that leaf of an operand, which it reads as it writes. */
bool may_overwrite(const HloInstr *instr, InPlacePair pair);

/* The operand that a copy, a copy-start or a fusion that only copies reads; otherwise NULL. */
const HloInstr *copied_operand(const HloInstr *instr);

/* For an output of a fusion with several, what it is only a copy of: another output, or an operand that the
 * fusion needs for nothing else. Otherwise `instr` is NULL. */
HloLeaf fused_copy_source(HloLeaf output);

/* The leaf that this one is, past tuples and bitcasts. */
HloLeaf past_views(HloLeaf leaf);

/* It updates that operand in place, and gives it back in another shape. XLA then copies the operand. */
bool updates_and_reshapes(const HloInstr *instr, size_t operand);

#endif

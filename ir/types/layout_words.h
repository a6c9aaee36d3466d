/* Layouts in plain words. */
#ifndef HLOSH_IR_TYPES_LAYOUT_WORDS_H
#define HLOSH_IR_TYPES_LAYOUT_WORDS_H

#include "ir/types/shape.h"

const HloLayout *hlo_layout_column_major(size_t rank);

/* "row-major", "column-major" or "dimension 1 is fastest, then 0, 2"; then tiles, memory space and the like.
 */
void hlo_layout_append_words(GString *out, const HloLayout *layout);

/* The same for any leaf, also a scalar, a token or an array whose layout was left out. The caller frees it.
 */
char *hlo_leaf_layout_words(const HloShape *leaf);

/* Appends "{1,0}" for a leaf of a tuple, and otherwise nothing. */
void hlo_leaf_index_append(GString *out, const HloShape *shape, size_t leaf);

#endif

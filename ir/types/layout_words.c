#include "ir/types/layout_words.h"

const HloLayout *
hlo_layout_column_major(size_t rank)
{
	int64_t order[HLO_MAX_RANK];
	for (size_t i = 0; i < rank; i++)
		order[i] = (int64_t)i;
	return hlo_layout((HloInts){ order, rank }, NULL);
}

static void
append_order(GString *out, const HloLayout *layout)
{
	if (layout->rank == 0) {
		g_string_append(out, "a scalar");
	} else if (layout->bare == hlo_layout_row_major(layout->rank)) {
		g_string_append(out, "row-major");
	} else if (layout->bare == hlo_layout_column_major(layout->rank)) {
		g_string_append(out, "column-major: dimension 0 is fastest");
	} else {
		g_string_append_printf(out, "dimension %" PRId64 " is fastest, then ", layout->order[0]);
		hlo_ints_append(out, (HloInts){ layout->order + 1, layout->rank - 1 }, ", ");
	}
}

void
hlo_layout_append_words(GString *out, const HloLayout *layout)
{
	const HloLayoutExtras *extras = &layout->extras;
	append_order(out, layout);
	for (size_t t = 0; t < extras->n_tiles; t++)
		hlo_tile_append(g_string_append(out, t ? ", then of " : "; tiles of "), extras->tiles[t],
		                "x");
	if (extras->tail_padding > 1)
		g_string_append_printf(out, "; padded to a multiple of %" PRId64 " elements",
		                       extras->tail_padding);
	if (extras->element_bits)
		g_string_append_printf(out, "; %" PRId64 "-bit elements", extras->element_bits);
	if (extras->memory_space)
		g_string_append_printf(out, "; memory space %" PRId64, extras->memory_space);
}

char *
hlo_leaf_layout_words(const HloShape *leaf)
{
	if (leaf->type == HLO_BUFFER_TYPE)
		leaf = leaf->elements[0];
	if (!hlo_shape_is_array(leaf))
		return g_strdup("no layout: not an array");
	GString *words = g_string_new(NULL);
	hlo_layout_append_words(words, leaf->layout);
	if (!leaf->has_layout && leaf->rank > 0)
		g_string_append(words, " (none is written)");
	return g_string_free(words, FALSE);
}

void
hlo_leaf_index_append(GString *out, const HloShape *shape, size_t leaf)
{
	if (!hlo_shape_is_tuple(shape))
		return;
	int64_t index[HLO_MAX_NESTING];
	g_string_append_c(out, '{');
	hlo_ints_append(out, (HloInts){ index, hlo_shape_leaf_index(shape, leaf, index) }, ",");
	g_string_append_c(out, '}');
}

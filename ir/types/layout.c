/* The layouts of ir/types/shape.h, and the room that they take in memory. */
#include "ir/base/intern.h"
#include "ir/types/shape.h"

static HloTable layouts;

bool
hlo_is_permutation(HloInts ints)
{
	g_autofree bool *seen = g_new0(bool, ints.n + 1);
	for (size_t i = 0; i < ints.n; i++) {
		if ((uint64_t)ints.at[i] >= ints.n || seen[ints.at[i]])
			return false;
		seen[ints.at[i]] = true;
	}
	return true;
}

static void
append_number_part(GString *out, char letter, int64_t value, bool present)
{
	if (present)
		g_string_append_printf(out, "%c(%" PRId64 ")", letter, value);
}

void
hlo_tile_append(GString *out, HloInts tile, const char *separator)
{
	for (size_t i = 0; i < tile.n; i++) {
		g_string_append(out, i ? separator : "");
		if (tile.at[i] == HLO_TILE_FOLD)
			g_string_append_c(out, '*');
		else
			hlo_int_append(out, tile.at[i]);
	}
}

static void
append_extras(GString *out, const HloLayoutExtras *extras)
{
	for (size_t t = 0; t < extras->n_tiles; t++) {
		g_string_append(out, t ? "(" : "T(");
		hlo_tile_append(out, extras->tiles[t], ",");
		g_string_append_c(out, ')');
	}
	append_number_part(out, 'L', extras->tail_padding, extras->tail_padding > 1);
	g_string_append(out, extras->index_types ? extras->index_types : "");
	append_number_part(out, 'E', extras->element_bits, extras->element_bits != 0);
	append_number_part(out, 'S', extras->memory_space, extras->memory_space != 0);
	g_string_append(out, extras->splits ? extras->splits : "");
	g_string_append(out, extras->physical_shape ? extras->physical_shape : "");
	append_number_part(out, 'M', extras->metadata_bytes, extras->metadata_bytes != 0);
}

const HloLayout *
hlo_layout(HloInts order, const HloLayoutExtras *extras)
{
	g_autoptr(GString) text = g_string_new("{");
	hlo_ints_append(text, order, ",");
	size_t bare_length = text->len;
	if (extras)
		append_extras(text, extras);
	bool bare = text->len == bare_length;
	if (!bare)
		g_string_insert_c(text, (gssize)bare_length, ':');
	g_string_append_c(text, '}');

	HloSlot *slot = hlo_table_claim(&layouts, hlo_interned_arena(), (HloText){ text->str, text->len });
	if (slot->value)
		return slot->value;
	HloLayout *layout = slot->value = hlo_arena_new(hlo_interned_arena(), HloLayout, 1);
	*layout = (HloLayout){
		.rank = order.n, .order = hlo_intern_ints(order).at, .bare = layout, .text = slot->key
	};
	if (extras && !bare) {
		layout->extras = *extras;
		layout->bare = hlo_layout(order, NULL);
	}
	return layout;
}

const HloLayout *
hlo_layout_row_major(size_t rank)
{
	static const HloLayout *known[HLO_MAX_RANK + 1];
	g_assert(rank <= HLO_MAX_RANK);
	if (!known[rank]) {
		int64_t order[HLO_MAX_RANK];
		for (size_t i = 0; i < rank; i++)
			order[i] = (int64_t)(rank - 1 - i);
		known[rank] = hlo_layout((HloInts){ order, rank }, NULL);
	}
	return known[rank];
}

static int64_t
divide_up(int64_t a, int64_t b)
{
	return a / b + (a % b != 0);
}

/* `sizes` runs from the slowest dimension to the fastest. A tile splits each of the last ones in two:
 * which tile, and where in it. */
static void
apply_tile(GArray *sizes, HloInts tile)
{
	const int64_t one = 1;
	while (sizes->len < tile.n)
		g_array_prepend_val(sizes, one);
	size_t first = sizes->len - tile.n;
	int64_t folded = 1;
	for (size_t i = 0; i < tile.n; i++) {
		int64_t *size = &g_array_index(sizes, int64_t, first + i);
		folded = saturating_product(folded, *size);
		if (tile.at[i] <= 0 && i + 1 < tile.n) {
			*size = 1;
			continue;
		}
		int64_t extent = MAX(tile.at[i], 1);
		*size = divide_up(folded, extent);
		folded = 1;
		g_array_append_val(sizes, extent);
	}
}

static int64_t
padded_count(const HloShape *array)
{
	const HloLayout *layout = array->layout;
	g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(int64_t));
	for (size_t i = array->rank; i-- > 0;)
		g_array_append_val(sizes, array->dims[layout->order[i]]);
	for (size_t t = 0; t < layout->extras.n_tiles; t++)
		apply_tile(sizes, layout->extras.tiles[t]);
	int64_t count = 1, multiple = MAX(layout->extras.tail_padding, 1);
	for (size_t i = 0; i < sizes->len; i++)
		count = saturating_product(count, g_array_index(sizes, int64_t, i));
	return saturating_product(divide_up(count, multiple), multiple);
}

int64_t
hlo_shape_padded_bytes(const HloShape *shape)
{
	if (!hlo_shape_is_array(shape)) {
		int64_t total = 0;
		for (size_t i = 0; i < shape->n_elements; i++)
			total = saturating_sum(total, hlo_shape_padded_bytes(shape->elements[i]));
		return total;
	}
	if (shape->layout == shape->layout->bare || shape->count <= 0)
		return shape->bytes;
	int64_t bits = shape->layout->extras.element_bits;
	if (bits > 0)
		return divide_up(saturating_product(padded_count(shape), bits), 8);
	return saturating_product(padded_count(shape), hlo_types[shape->type].bytes);
}

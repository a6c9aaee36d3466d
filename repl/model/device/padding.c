#include "repl/model/device/padding.h"

#include "ir/source/values.h"

enum { SOURCE = PADDING_BLAME + 1, DETAILS };

static const Column columns[] = {
	[PADDING_WASTED] = { "wasted_bytes", "wasted", .type = COLUMN_BYTES },
	[PADDING_LAID_OUT] = { "padded_bytes", "laid out", .type = COLUMN_BYTES },
	[PADDING_DATA] = { "bytes", "data", .type = COLUMN_BYTES },
	[PADDING_LABEL] = { NULL, "value", .type = COLUMN_TEXT },
	[PADDING_SHAPE] = { "shape", "shape", .type = COLUMN_TEXT },
	[PADDING_BLAME] = { "cause", "why", .type = COLUMN_TEXT },
	[SOURCE] = { "source", "source", .type = COLUMN_SOURCE },
	[DETAILS] = { NULL, NULL, .type = COLUMN_JSON },
};

typedef struct {
	int64_t dimension; /* -1 if the tile has more dimensions than the array */
	int64_t size, padded;
} PaddedDimension;

/* The one that its first tile stretches by the largest factor. */
static PaddedDimension
worst_dimension(const HloShape *array)
{
	const HloLayout *layout = array->layout;
	HloInts tile = layout->extras.n_tiles ? layout->extras.tiles[0] : (HloInts){ 0 };
	PaddedDimension worst = { -1, 1, 1 };
	for (size_t minor = 0; minor < tile.n; minor++) {
		int64_t extent = tile.at[tile.n - 1 - minor],
		        dimension = minor < array->rank ? layout->order[minor] : -1;
		int64_t size = dimension < 0 ? 1 : array->dims[dimension];
		bool is_folded = extent <= 0 || (minor + 1 < tile.n && tile.at[tile.n - 2 - minor] <= 0);
		int64_t padded =
		    is_folded || size % extent == 0 ? size : saturating_product(size / extent + 1, extent);
		if ((double)padded / (double)size > (double)worst.padded / (double)worst.size)
			worst = (PaddedDimension){ dimension, size, padded };
	}
	return worst;
}

static const char *
words_blame(const HloShape *array, PaddedDimension worst)
{
	if (worst.dimension < 0)
		return worst.padded > 1 ? "it has fewer dimensions than its tile"
		                        : "its inner tiles, element size or tail are padded";
	const char *which = (size_t)worst.dimension + 1 == array->rank
	                        ? "last dimension"
	                        : hlo_intern_printf("dimension %" PRId64, worst.dimension);
	return hlo_intern_printf("its %s, %" PRId64 ", is padded to %" PRId64, which, worst.size,
	                         worst.padded);
}

static void
add_value(Table *rows, const BufferValue *value)
{
	const HloShape *array = value->shape;
	int64_t padded = hlo_shape_padded_bytes(array);
	PaddedDimension worst = worst_dimension(array);
	Cell *cells = table_add(rows, value->at.instr);
	cells[PADDING_WASTED] = cell_exactly((double)(padded - array->bytes));
	cells[PADDING_LAID_OUT] = cell_exactly((double)padded);
	cells[PADDING_DATA] = cell_exactly((double)array->bytes);
	cells[PADDING_LABEL] = cell_text(value_label(value));
	cells[PADDING_SHAPE] = cell_text(hlo_shape_text(array));
	cells[PADDING_BLAME] = cell_text(words_blame(array, worst));
	cells[DETAILS].json =
	    json_pack("{s:o, s:o, s:I}", "index", json_of_index(value->at.instr->shape, value->at.leaf),
	              "dimension", worst.dimension < 0 ? json_null() : json_integer(worst.dimension),
	              "memory_space", (json_int_t)array->layout->extras.memory_space);
	if (value->kind == VALUE_ARGUMENT)
		table_row(rows, rows->rows->len - 1)->argument = hlo_argument_label(value->at);
}

bool
ask_padding(RevisionView *view, Groups groups, PaddingAnswer *answer, GError **error)
{
	*answer = (PaddingAnswer){ TABLE_IN(view, columns), .groups = groups };
	const Memory *memory = view_memory(view, error);
	if (!memory)
		return false;
	for (guint i = 0; i < memory->analysis->values->len; i++) {
		const BufferValue *value = memory->analysis->values->pdata[i];
		if (value->same_as || value->next_instance || value->kind == VALUE_MERGED ||
		    !hlo_shape_is_array(value->shape))
			continue;
		answer->has_tiles |= value->shape->layout->extras.n_tiles > 0;
		if (hlo_shape_padded_bytes(value->shape) > value->shape->bytes)
			add_value(answer->rows, value);
	}
	answer->count = answer->rows->rows->len;
	answer->peak = memory->peak;
	for (guint i = 0; i < memory->at_peak->len; i++) {
		const MemoryBuffer *buffer = &g_array_index(memory->at_peak, MemoryBuffer, i);
		answer->wasted_at_peak += MAX(buffer->bytes - buffer->value->shape->bytes, 0);
	}
	TABLE_SORT(answer->rows, PADDING_WASTED);
	const GroupColumn sums[] = {
		{ columns[PADDING_WASTED], PADDING_WASTED },
		{ columns[PADDING_LAID_OUT], PADDING_LAID_OUT },
		{ { "count", "values", .type = COLUMN_COUNT }, GROUP_SIZE },
	};
	return GROUPS_FILL(&answer->groups, answer->rows, sums, 0, error);
}

void
padding_answer_clear(PaddingAnswer *answer)
{
	g_clear_pointer(&answer->rows, table_free);
	groups_clear(&answer->groups);
}

#include "tests/support/builder.h"

Builder
builder_new(guint32 seed)
{
	return (Builder){ .dice = g_rand_new_with_seed(seed), .text = g_string_new(NULL) };
}

void
builder_clear(Builder *b)
{
	g_rand_free(b->dice);
	g_string_free(b->text, TRUE);
	hlo_arena_clear(&b->arena);
}

int64_t
builder_roll(Builder *b, int64_t count)
{
	return g_rand_int_range(b->dice, 0, (gint32)count);
}

const char *
builder_list(Builder *b, Sizes numbers)
{
	g_autoptr(GString) text = g_string_new(NULL);
	hlo_ints_append(text, (HloInts){ numbers.at, numbers.rank }, ",");
	return hlo_arena_string(&b->arena, hlo_text(text->str));
}

Built
builder_add(Builder *b, Sizes sizes, const char *format, ...)
{
	g_string_append_printf(b->text, "  v%d = s32[%s] ", b->n_built, builder_list(b, sizes));
	va_list args;
	va_start(args, format);
	g_string_append_vprintf(b->text, format, args);
	va_end(args);
	g_string_append_c(b->text, '\n');
	return (Built){ b->n_built++, sizes };
}

Sizes
sizes_with(Sizes sizes, size_t dim, int64_t size)
{
	for (size_t d = sizes.rank++; d > dim; d--)
		sizes.at[d] = sizes.at[d - 1];
	sizes.at[dim] = size;
	return sizes;
}

Sizes
sizes_without(Sizes sizes, size_t dim)
{
	for (sizes.rank--; dim < sizes.rank; dim++)
		sizes.at[dim] = sizes.at[dim + 1];
	return sizes;
}

Sizes
dimensions_but(size_t rank, size_t skipped)
{
	Sizes dims = { 0 };
	for (size_t d = 0; d < rank; d++)
		if (d != skipped)
			dims.at[dims.rank++] = (int64_t)d;
	return dims;
}

Built
builder_slice(Builder *b, Built whole, size_t dim, int64_t start, int64_t limit)
{
	g_autoptr(GString) ranges = g_string_new(NULL);
	for (size_t d = 0; d < whole.sizes.rank; d++)
		g_string_append_printf(ranges, "%s[%" PRId64 ":%" PRId64 "]", d ? "," : "",
		                       d == dim ? start : 0, d == dim ? limit : whole.sizes.at[d]);
	whole.sizes.at[dim] = limit - start;
	return builder_add(b, whole.sizes, "slice(v%d), slice={%s}", whole.number, ranges->str);
}

#include "ir/base/arena.h"
#include "ir/base/huge_pages.h"

enum { SMALLEST_CHUNK = 4 << 10, LAST_SMALL_CHUNK = 256 << 10 };

/* A large chunk starts on a huge page. calloc does not touch what is skipped for that. */
static void
add_chunk(HloArena *arena, size_t least)
{
	bool huge = arena->bytes > LAST_SMALL_CHUNK;
	size_t usual = huge ? HUGE_PAGE : MAX(arena->bytes, SMALLEST_CHUNK), bytes = MAX(least, usual);
	char *chunk = g_malloc0(bytes + (huge ? HUGE_PAGE : 0));
	arena->chunks = g_slist_prepend(arena->chunks, chunk);
	arena->next = chunk + (huge ? -(uintptr_t)chunk % HUGE_PAGE : 0);
	arena->end = arena->next + bytes;
	arena->bytes += bytes;
	hlo_prefer_huge_pages(arena->next, bytes);
}

void *
hlo_arena_alloc(HloArena *arena, size_t size)
{
	size = (size + 7) & ~(size_t)7;
	if (!arena->next || size > (size_t)(arena->end - arena->next))
		add_chunk(arena, size);
	arena->next += size;
	return arena->next - size;
}

void
hlo_arena_clear(HloArena *arena)
{
	g_slist_free_full(arena->chunks, g_free);
	*arena = (HloArena){ 0 };
}

void *
hlo_arena_copy(HloArena *arena, const void *bytes, size_t size)
{
	void *copy = hlo_arena_alloc(arena, size);
	return size ? memcpy(copy, bytes, size) : copy;
}

char *
hlo_arena_string(HloArena *arena, HloText text)
{
	char *copy = hlo_arena_alloc(arena, text.n + 1);
	return text.n ? memcpy(copy, text.at, text.n) : copy;
}

char *
hlo_arena_vprintf(HloArena *arena, const char *format, va_list args)
{
	g_autofree char *text = g_strdup_vprintf(format, args);
	return hlo_arena_string(arena, hlo_text(text));
}

char *
hlo_arena_printf(HloArena *arena, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	char *text = hlo_arena_vprintf(arena, format, args);
	va_end(args);
	return text;
}

/* printf would take most of the time that a module needs to print. */
void
hlo_int_append(GString *out, int64_t value)
{
	char digits[24];
	char *first = digits + sizeof digits;
	uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
	do {
		*--first = (char)('0' + rest % 10);
		rest /= 10;
	} while (rest);
	if (value < 0)
		*--first = '-';
	g_string_append_len(out, first, digits + sizeof digits - first);
}

void
hlo_ints_append(GString *out, HloInts ints, const char *separator)
{
	for (size_t i = 0; i < ints.n; i++) {
		if (i)
			g_string_append(out, separator);
		hlo_int_append(out, ints.at[i]);
	}
}

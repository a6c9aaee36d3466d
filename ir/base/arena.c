#include "ir/base/arena.h"

#include "ir/base/huge_pages.h"

enum { FIRST_CHUNK = 4 << 10, LAST_SMALL_CHUNK = 256 << 10 };
enum { CHUNK_HEAD = 128 }; /* so that in a mapped chunk, instructions start on a pair of cache lines */

typedef struct Chunk {
	struct Chunk *earlier;
	void *mapping; /* NULL if it is from the heap */
	size_t mapped;
} Chunk;

static Chunk *
huge_chunk(size_t size)
{
	size_t mapped = size + HUGE_PAGE;
	char *mapping = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (mapping == MAP_FAILED)
		g_error("out of memory");
	Chunk *chunk = (void *)(mapping + -(uintptr_t)mapping % HUGE_PAGE);
	hlo_prefer_huge_pages(chunk, size);
	*chunk = (Chunk){ .mapping = mapping, .mapped = mapped };
	return chunk;
}

void *
hlo_arena_grow(HloArena *arena, size_t size)
{
	size_t usual = arena->bytes > LAST_SMALL_CHUNK ? HUGE_PAGE : MAX(arena->bytes, FIRST_CHUNK);
	size_t bytes = MAX(usual, CHUNK_HEAD + size);
	Chunk *chunk = bytes >= HUGE_PAGE ? huge_chunk(bytes) : g_malloc0(bytes);
	chunk->earlier = arena->chunks;
	arena->chunks = chunk;
	arena->bytes += bytes;

	/* A block with a chunk to itself leaves the current chunk in use. */
	char *memory = (char *)chunk + CHUNK_HEAD;
	if (bytes == usual) {
		arena->next = memory + size;
		arena->end = (char *)chunk + bytes;
	}
	return memory;
}

void
hlo_arena_clear(HloArena *arena)
{
	while (arena->chunks) {
		Chunk *chunk = arena->chunks;
		arena->chunks = chunk->earlier;
		if (chunk->mapping)
			munmap(chunk->mapping, chunk->mapped);
		else
			g_free(chunk);
	}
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

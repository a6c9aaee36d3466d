/* Memory that is handed out piecemeal and freed all at once, and the two views used throughout. */
#ifndef HLOSH_IR_BASE_ARENA_H
#define HLOSH_IR_BASE_ARENA_H

#include <glib.h>
#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

/* Bytes that someone else owns; not terminated. Print with "%.*s" and HLO_TEXT_ARGS. */
typedef struct {
	const char *at;
	size_t n;
} HloText;

#define HLO_TEXT_ARGS(text) (int)(text).n, (text).at

/* Integers that someone else owns. */
typedef struct {
	const int64_t *at;
	size_t n;
} HloInts;

static inline HloText
hlo_text(const char *string)
{
	return (HloText){ string, strlen(string) };
}

static inline HloText
hlo_text_of(GBytes *bytes)
{
	const char *at = g_bytes_get_data(bytes, NULL);
	return (HloText){ at ? at : "", g_bytes_get_size(bytes) };
}

static inline bool
hlo_text_equal(HloText a, HloText b)
{
	return a.n == b.n && (a.n == 0 || memcmp(a.at, b.at, a.n) == 0);
}

static inline bool
hlo_text_is(HloText text, const char *string)
{
	return hlo_text_equal(text, hlo_text(string));
}

static inline bool
hlo_ints_equal(HloInts a, HloInts b)
{
	return a.n == b.n && (a.n == 0 || memcmp(a.at, b.at, a.n * sizeof *a.at) == 0);
}

/* The first position of `value`, or -1. */
static inline int64_t
hlo_ints_find(HloInts ints, int64_t value)
{
	for (size_t i = 0; i < ints.n; i++)
		if (ints.at[i] == value)
			return (int64_t)i;
	return -1;
}

/* Appends "1,2,3". */
void hlo_ints_append(GString *out, HloInts ints, const char *separator);
void hlo_int_append(GString *out, int64_t value);

/* All zero is an empty arena. */
typedef struct {
	char *next, *end;
	GSList *chunks;
	size_t bytes;
} HloArena;

void hlo_arena_clear(HloArena *arena);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HloArena, hlo_arena_clear)

/* Zeroed, and aligned to 8 bytes. */
void *hlo_arena_alloc(HloArena *arena, size_t size);

#define hlo_arena_new(arena, Type, count) ((Type *)hlo_arena_alloc(arena, sizeof(Type) * (count)))

void *hlo_arena_copy(HloArena *arena, const void *bytes, size_t size);
char *hlo_arena_string(HloArena *arena, HloText text);
char *hlo_arena_printf(HloArena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
char *hlo_arena_vprintf(HloArena *arena, const char *format, va_list args) G_GNUC_PRINTF(2, 0);

#endif

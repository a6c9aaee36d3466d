/* Interning. Shapes, layouts, shardings, groups and small attributes are immutable and last as long as the
 * process, so they compare by pointer across modules and revisions. Not for use from several threads. */
#ifndef HLOSH_IR_BASE_INTERN_H
#define HLOSH_IR_BASE_INTERN_H

#include "ir/base/arena.h"

/* Where interned values live. */
HloArena *hlo_interned_arena(void);

/* A terminated copy; equal texts give one pointer. */
const char *hlo_intern_string(HloText text);
const char *hlo_intern_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A copy of any bytes, aligned as in an arena; equal ones give one pointer. */
const void *hlo_intern_bytes(const void *bytes, size_t size);

/* Equal lists give one `at` pointer. */
HloInts hlo_intern_ints(HloInts ints);

/* A table keyed by bytes that need no terminator, so the reader looks up source text in place.
 * All zero is an empty table. */
typedef struct {
	const char *key; /* NULL in a free slot */
	uint32_t length, hash;
	void *value;
} HloSlot;

typedef struct {
	HloSlot *slots;
	size_t mask, used;
} HloTable;

/* The value under `key`, or NULL. */
void *hlo_table_find(const HloTable *table, HloText key);

/* The slot of `key`. A new one has a NULL value and a terminated copy of the key in `arena`.
 * The pointer lasts until the next claim. */
HloSlot *hlo_table_claim(HloTable *table, HloArena *arena, HloText key);

/* Starts to fetch the slots of a key that will soon be claimed. It spares a tenth of the time to read a large
 * module. */
void hlo_table_prefetch(const HloTable *table, HloText key);

void hlo_table_reserve(HloTable *table, size_t count);
void hlo_table_clear(HloTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HloTable, hlo_table_clear)

/* Not stable between releases: never store one. */
uint64_t hlo_hash_bytes(const void *bytes, size_t size);

static inline uint64_t
hlo_hash_mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
	return hash ^ (hash >> 29);
}

#endif

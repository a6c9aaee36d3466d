/* The table is open addressing with linear probing. A GHashTable needs a key object for each lookup and an
 * allocation for each entry, and the reader makes several lookups for every instruction. */
#include "ir/base/intern.h"
#include "ir/base/huge_pages.h"

static HloArena interned;
static HloTable copies;

HloArena *
hlo_interned_arena(void)
{
	return &interned;
}

const void *
hlo_intern_bytes(const void *bytes, size_t size)
{
	return hlo_table_claim(&copies, &interned, (HloText){ bytes, size })->key;
}

const char *
hlo_intern_string(HloText text)
{
	return hlo_intern_bytes(text.at, text.n);
}

const char *
hlo_intern_printf(const char *format, ...)
{
	va_list args;
	va_start(args, format);
	g_autofree char *text = g_strdup_vprintf(format, args);
	va_end(args);
	return hlo_intern_string(hlo_text(text));
}

HloInts
hlo_intern_ints(HloInts ints)
{
	return (HloInts){ hlo_intern_bytes(ints.at, ints.n * sizeof *ints.at), ints.n };
}

static inline uint64_t
load(const unsigned char *bytes, size_t size)
{
	uint64_t word = 0;
	memcpy(&word, bytes, size);
	return word;
}

/* Takes whole words; the last one overlaps its neighbour rather than loop over single bytes. */
inline uint64_t
hlo_hash_bytes(const void *bytes, size_t size)
{
	const unsigned char *at = bytes;
	uint64_t hash = size * 0xff51afd7ed558ccdU, last = 0;
	if (size >= 8) {
		for (size_t i = 0; i + 8 < size; i += 8)
			hash = hlo_hash_mix(hash, load(at + i, 8));
		last = load(at + size - 8, 8);
	} else if (size >= 4) {
		last = load(at, 4) << 32 | load(at + size - 4, 4);
	} else if (size) {
		last = (uint64_t)at[0] << 16 | (uint64_t)at[size / 2] << 8 | at[size - 1];
	}
	return hlo_hash_mix(hlo_hash_mix(hash, last), 0);
}

/* The slot that holds `key`, or the free one where it belongs. */
static inline HloSlot *
probe(const HloTable *table, HloText key, uint32_t hash)
{
	for (size_t i = hash;; i++) {
		HloSlot *slot = &table->slots[i & table->mask];
		if (!slot->key ||
		    (slot->hash == hash && hlo_text_equal((HloText){ slot->key, slot->length }, key)))
			return slot;
	}
}

void *
hlo_table_find(const HloTable *table, HloText key)
{
	return table->slots ? probe(table, key, (uint32_t)hlo_hash_bytes(key.at, key.n))->value : NULL;
}

void
hlo_table_prefetch(const HloTable *table, HloText key)
{
	/* The search for a free slot often runs on into the next cache lines. */
	size_t first = (uint32_t)hlo_hash_bytes(key.at, key.n);
	for (size_t i = 0; table->slots && i < 8; i += 2)
		__builtin_prefetch(&table->slots[(first + i) & table->mask], 1);
}

static inline bool
holds(size_t capacity, size_t count)
{
	return count <= capacity / 4 * 3;
}

void
hlo_table_reserve(HloTable *table, size_t count)
{
	size_t old_capacity = table->slots ? table->mask + 1 : 0, capacity = MAX(old_capacity, 16);
	while (!holds(capacity, count))
		capacity *= 2;
	if (capacity == old_capacity)
		return;
	g_autofree HloSlot *old = table->slots;
	table->slots = hlo_try_malloc_huge(capacity * sizeof(HloSlot));
	if (!table->slots)
		g_error("out of memory");
	memset(table->slots, 0, capacity * sizeof(HloSlot));
	table->mask = capacity - 1;
	for (size_t i = 0; i < old_capacity; i++)
		if (old[i].key)
			*probe(table, (HloText){ old[i].key, old[i].length }, old[i].hash) = old[i];
}

HloSlot *
hlo_table_claim(HloTable *table, HloArena *arena, HloText key)
{
	if (!table->slots || !holds(table->mask + 1, table->used + 1))
		hlo_table_reserve(table, table->used + 1);
	uint32_t hash = (uint32_t)hlo_hash_bytes(key.at, key.n);
	HloSlot *slot = probe(table, key, hash);
	if (!slot->key) {
		*slot = (HloSlot){ hlo_arena_string(arena, key), (uint32_t)key.n, hash, NULL };
		table->used++;
	}
	return slot;
}

void
hlo_table_clear(HloTable *table)
{
	g_free(table->slots);
	*table = (HloTable){ 0 };
}

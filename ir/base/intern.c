#include "ir/base/intern.h"
#include "ir/base/huge_pages.h"

static HloArena interned;
static HloTable strings, int_lists;

HloArena *
hlo_interned_arena(void)
{
	return &interned;
}

const char *
hlo_intern_string(HloText text)
{
	return hlo_table_claim(&strings, &interned, text)->key;
}

HloInts
hlo_intern_ints(HloInts ints)
{
	HloText bytes = { (const char *)ints.at, ints.n * sizeof *ints.at };
	const void *copy = hlo_table_claim(&int_lists, &interned, bytes)->key;
	return (HloInts){ copy, ints.n };
}

/* Takes whole words. The last one overlaps its neighbour, which spares a loop over single bytes. */
uint64_t
hlo_hash_bytes(const void *bytes, size_t size)
{
	const unsigned char *at = bytes;
	uint64_t hash = size * 0xff51afd7ed558ccdU, word = 0;
	for (size_t i = 0; size < sizeof word && i < size; i++)
		word = word << 8 | at[i];
	for (size_t i = 0; size >= sizeof word && i < size; i += sizeof word) {
		hash = hlo_hash_mix(hash, word);
		memcpy(&word, at + MIN(i, size - sizeof word), sizeof word);
	}
	return hlo_hash_mix(hlo_hash_mix(hash, word), 0);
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
	table->slots = hlo_malloc0_huge(capacity * sizeof(HloSlot));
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

#include "history/match/buckets.h"

Buckets
buckets_new(void)
{
	return (Buckets){ .all = g_ptr_array_new() };
}

void
buckets_clear(Buckets *buckets)
{
	hlo_table_clear(&buckets->table);
	hlo_arena_clear(&buckets->arena);
	g_ptr_array_unref(buckets->all);
}

void
buckets_add(Buckets *buckets, MatchSide side, uint64_t hash, void *item)
{
	HloSlot *slot =
	    hlo_table_claim(&buckets->table, &buckets->arena, (HloText){ (char *)&hash, sizeof hash });
	if (!slot->value) {
		slot->value = hlo_arena_new(&buckets->arena, Bucket, 1);
		g_ptr_array_add(buckets->all, slot->value);
	}
	Bucket *bucket = slot->value;
	BucketEntry *entry = hlo_arena_new(&buckets->arena, BucketEntry, 1);
	*entry = (BucketEntry){ item, bucket->entries[side] };
	bucket->entries[side] = entry;
	bucket->counts[side]++;
}

#include "history/match/buckets.h"

void
buckets_clear(Buckets *buckets)
{
	hlo_table_clear(&buckets->table);
	hlo_arena_clear(&buckets->arena);
}

void
buckets_add(Buckets *buckets, MatchSide side, uint64_t hash, void *item)
{
	HloSlot *slot =
	    hlo_table_claim(&buckets->table, &buckets->arena, (HloText){ (char *)&hash, sizeof hash });
	Bucket *bucket = slot->value;
	if (!bucket) {
		bucket = slot->value = hlo_arena_new(&buckets->arena, Bucket, 1);
		bucket->prev = buckets->last;
		*(bucket->prev ? &bucket->prev->next : &buckets->first) = bucket;
		buckets->last = bucket;
	}
	GSList entry = { item, bucket->items[side] };
	bucket->items[side] = hlo_arena_copy(&buckets->arena, &entry, sizeof entry);
}

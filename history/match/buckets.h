/* Things of two modules, grouped by a hash. */
#ifndef HLOSH_HISTORY_MATCH_BUCKETS_H
#define HLOSH_HISTORY_MATCH_BUCKETS_H

#include "ir/base/intern.h"

typedef enum { BEFORE, AFTER } MatchSide;

typedef struct BucketEntry BucketEntry;
struct BucketEntry {
	void *item;
	BucketEntry *next;
};

/* The lists are by MatchSide, with the item added last in front. */
typedef struct {
	BucketEntry *entries[2];
	uint32_t counts[2];
} Bucket;

typedef struct {
	HloArena arena;
	HloTable table;
	GPtrArray *all; /* of Bucket, in the order of their first items: never that of the hashes, which vary
	                   by run */
} Buckets;

Buckets buckets_new(void);
void buckets_clear(Buckets *buckets);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Buckets, buckets_clear)

void buckets_add(Buckets *buckets, MatchSide side, uint64_t hash, void *item);

static inline bool
bucket_is_pair(const Bucket *bucket)
{
	return bucket->counts[BEFORE] == 1 && bucket->counts[AFTER] == 1;
}

#endif

/* Things of two modules, grouped by a hash. */
#ifndef HLOSH_HISTORY_MATCH_BUCKETS_H
#define HLOSH_HISTORY_MATCH_BUCKETS_H

#include "ir/base/intern.h"

typedef enum { BEFORE, AFTER } MatchSide;

typedef struct Bucket Bucket;
struct Bucket {
	GSList *items[2]; /* by MatchSide, with the one added last in front */
	Bucket *prev, *next;
};

/* In the order of their first items: never that of the hashes, which vary by run. All zero is empty. */
typedef struct {
	Bucket *first, *last;
	HloArena arena;
	HloTable table;
} Buckets;

void buckets_clear(Buckets *buckets);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Buckets, buckets_clear)

void buckets_add(Buckets *buckets, MatchSide side, uint64_t hash, void *item);

static inline bool
bucket_is_pair(const Bucket *bucket)
{
	const GSList *before = bucket->items[BEFORE], *after = bucket->items[AFTER];
	return before && after && !before->next && !after->next;
}

#endif

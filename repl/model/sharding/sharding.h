/* How values are split among the partitions, and why. */
#ifndef HLOSH_REPL_MODEL_SHARDING_SHARDING_H
#define HLOSH_REPL_MODEL_SHARDING_SHARDING_H

#include "passes/core/explanation.h"
#include "repl/model/sharding/sides.h"
#include "repl/model/table.h"

typedef struct {
	HloLeaf value;
	HloLeaf whole;    /* the same before partitioning; all zero if it is an argument of a lone module */
	bool is_inferred; /* that it is the same */
	const HloSharding *sharding;
	bool follows_mesh; /* otherwise the rest is unknown */
	HloSpec spec;
	const char *text; /* in the user's notation */
	const HloShape *whole_shape, *shard_shape;
	int64_t n_copies;      /* of each element among the partitions */
	int64_t padding_bytes; /* of all the shards of one copy */
} ValueSharding;

/* Fails, saying which snapshot would tell, if the module does not. */
bool ask_value_sharding(RevisionView *view, HloLeaf value, ValueSharding *answer, GError **error);

/* The column that says how many devices hold each element. */
enum { SHARDING_COPIES = 4 };

typedef struct {
	Table *borders; /* arguments, then results */
	Table *unsplit; /* the values that waste most by being replicated along some axis; NULL without
	                   propagated shardings */
} ShardingSummary;

/* Clear the answer in any case. */
bool ask_shardings(RevisionView *view, ShardingSummary *answer, GError **error);
void sharding_summary_clear(ShardingSummary *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ShardingSummary, sharding_summary_clear)

/* Its facts name instructions of the whole module. */
Explanation *why_sharding(RevisionView *view, HloLeaf value, GError **error);

#endif

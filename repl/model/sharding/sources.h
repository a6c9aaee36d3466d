/* Where a sharding came from, as the facts of an explanation. */
#ifndef HLOSH_REPL_MODEL_SHARDING_SOURCES_H
#define HLOSH_REPL_MODEL_SHARDING_SOURCES_H

#include "passes/core/explanation.h"
#include "repl/model/sharding/sides.h"

/* The spec of a value of the whole module, in the user's notation. Interned. */
const char *words_whole_spec(RevisionView *view, const PartitionerSides *sides, HloLeaf value);

/* "the argument `x`", "with_sharding_constraint at model.py:24". Interned. */
const char *words_sharding_source(const PartitionerSides *sides, const ShardingSource *source);

typedef struct {
	HloLeaf value;
	HloAxes split, unsplit;  /* those to explain, if they split a dimension, and if they split none */
	const char *what;        /* names the sharding */
	const HloInstr *barrier; /* which the walks do not enter, or NULL */
} SourceTopic;

/* Adds a fact for each, unless it is there already. */
void add_source_facts(RevisionView *view, GArray *facts, SourceTopic topic);

#endif

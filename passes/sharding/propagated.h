/* The module as the partitioner gets it, with whole shapes and a sharding for every value; and where each
 * sharding came from. That is inference, since no snapshot records which source won.
 * docs/internals/sharding.md has the rules. */
#ifndef HLOSH_PASSES_SHARDING_PROPAGATED_H
#define HLOSH_PASSES_SHARDING_PROPAGATED_H

#include "ir/devices/partitioning.h"
#include "ir/graph/leaf.h"

typedef struct Propagated Propagated;

/* Borrows both. The module must verify. */
Propagated *propagated_new(const HloModule *module, const HloMesh *mesh);
void propagated_free(Propagated *propagated);

/* NULL if its sharding does not follow the mesh. */
const HloSpec *propagated_spec(Propagated *propagated, HloLeaf value);

/* A copy that stands for with_sharding_constraint, reshard, or the in_specs of a shard_map. */
bool is_constraint(const HloInstr *instr);

typedef enum { SOURCE_ARGUMENT, SOURCE_CONSTRAINT, SOURCE_SHARD_MAP, SOURCE_OUTPUT } ShardingSourceKind;

/* "argument", "constraint", "shard_map" or "output". */
const char *sharding_source_name(ShardingSourceKind kind);

typedef struct {
	ShardingSourceKind kind;
	HloLeaf at;
	int distance; /* in instructions */
} ShardingSource;

enum { NO_DIM = -1 };

typedef struct {
	HloLeaf start;
	HloAxes axes;
	int64_t dim; /* that they split; or NO_DIM, to ask why they split nothing */
	bool through_operands, through_users;
	const HloInstr *barrier; /* which the walk does not enter, or NULL */
} ShardingQuestion;

/* Of ShardingSource: all the nearest that the walk reaches while those axes split the corresponding
 * dimension. */
GArray *find_sharding_sources(Propagated *propagated, ShardingQuestion question);

#endif

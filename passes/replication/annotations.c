/* The states of the values that enter a module, and whether it is partitioned yet. */
#include "passes/replication/analysis.h"

#include "ir/graph/query.h"

Declared
declared_replication(const HloInstr *instr, size_t leaf)
{
	HloInts flags = hlo_instr_ints(instr, HLO_ATTR_PARAMETER_REPLICATION);
	if (instr->op != HLO_PARAMETER || leaf >= flags.n)
		return DECLARED_NOTHING;
	return flags.at[leaf] ? DECLARED_TRUE : DECLARED_FALSE;
}

/* The position in the grid of tiles, with 0 along every dimension that holds copies. */
static size_t
tile_at(const HloSharding *sharding, size_t position)
{
	size_t tile = position, stride = 1, n_tiled = sharding->tiles.n - sharding->subgroups.n;
	for (size_t d = sharding->tiles.n; d-- > n_tiled;) {
		size_t size = (size_t)sharding->tiles.at[d];
		if (sharding->subgroups.at[d - n_tiled] == HLO_SHARDING_REPLICATED)
			tile -= position / stride % size * stride;
		stride *= size;
	}
	return tile;
}

static const Agreement *
tiled_state(Lattice *partitions, const HloSharding *sharding)
{
	if (sharding->devices.count != partitions->n_devices)
		return partitions->unique;
	for (uint32_t id = 0; id < partitions->n_devices; id++)
		partitions->keys[id] = key_pair(1, id);
	for (size_t position = 0; position < sharding->devices.count; position++) {
		int64_t id = hlo_device_list_at(&sharding->devices, position);
		if (id < 0 || id >= partitions->n_devices)
			return partitions->unique;
		partitions->keys[id] = tile_at(sharding, position);
	}
	return lattice_group_by_keys(partitions);
}

static const Agreement *
sharded_state(Lattice *partitions, const HloSharding *sharding)
{
	if (sharding && sharding->kind == HLO_SHARDING_REPLICATED)
		return partitions->replicated;
	if (!sharding || sharding->kind != HLO_SHARDING_TILED ||
	    hlo_ints_find(sharding->subgroups, HLO_SHARDING_REPLICATED) < 0)
		return partitions->unique;
	const void **state =
	    lattice_memo(partitions, (uintptr_t[]){ MEMO_SHARDING, (uintptr_t)sharding->text }, 2);
	if (!*state)
		*state = tiled_state(partitions, sharding);
	return *state;
}

const Agreement *
annotated_state(Grid *grid, const HloInstr *instr, size_t leaf)
{
	Declared declared = declared_replication(instr, leaf);
	const HloSharding *sharding = hlo_sharding_leaf(hlo_instr_sharding(instr), instr->shape, leaf);
	const Lattice *replicas = &grid->along[HLO_REPLICAS];
	return grid_product(
	    grid, HLO_REPLICAS, declared == DECLARED_TRUE ? replicas->replicated : replicas->unique,
	    sharded_state(&grid->along[HLO_PARTITIONS], declared == DECLARED_FALSE ? NULL : sharding));
}

/* The lattice of states over some number of devices. States are interned, and meets remembered: a module has
 * few distinct ones, so the number of devices costs little. */
#ifndef HLOSH_PASSES_REPLICATION_AGREEMENT_H
#define HLOSH_PASSES_REPLICATION_AGREEMENT_H

#include "passes/replication/replication.h"

typedef struct {
	uint32_t n_devices, n_states;
	const Agreement *replicated, *unique; /* one and the same for a single device */
	uint64_t *keys;                       /* by device: fill it, then call lattice_group_by_keys */
	uint64_t work;                        /* devices visited so far */

	uint32_t *leaders;
	HloTable states, memos;
	HloArena arena;
} Lattice;

void lattice_init(Lattice *lattice, size_t n_devices);
void lattice_clear(Lattice *lattice);

/* The state in which devices agree if their `keys` are equal. */
const Agreement *lattice_group_by_keys(Lattice *lattice);

/* Ids that a group lists agree; the others are on their own. All must be in range. */
const Agreement *lattice_of_groups(Lattice *lattice, const HloGroups *groups);

const Agreement *lattice_meet_partials(Lattice *lattice, const Agreement *a, const Agreement *b);

/* Keeps two devices together only if both states do. */
static inline const Agreement *
lattice_meet(Lattice *lattice, const Agreement *a, const Agreement *b)
{
	if (a == b || b == lattice->replicated || a == lattice->unique)
		return a;
	if (a == lattice->replicated || b == lattice->unique)
		return b;
	return lattice_meet_partials(lattice, a, b);
}

static inline uint64_t
key_pair(uint32_t high, uint32_t low)
{
	return (uint64_t)high << 32 | low;
}

static inline bool
agreement_splits(const Agreement *state, uint32_t a, uint32_t b)
{
	return state->leader[a] != state->leader[b];
}

typedef enum { MEMO_MEET, MEMO_PRODUCT, MEMO_SHARDING, MEMO_EXCHANGE } MemoKind;

/* Where a state is remembered under a key of `count` words, the first a MemoKind; NULL until it is set. The
 * place lasts until the next call. */
static inline const void **
lattice_memo(Lattice *lattice, const uintptr_t *key, size_t count)
{
	HloText bytes = { (const char *)key, count * sizeof *key };
	return (const void **)&hlo_table_claim(&lattice->memos, &lattice->arena, bytes)->value;
}

/* The replicas times the partitions. The analysis tracks states over all of them, since a collective's groups
 * may mix the axes, and projects a state on an axis only to answer a question. */
typedef struct {
	HloDevices devices; /* with two standing in for an unknown count */
	Lattice all;
	Lattice along[2];          /* by HloAxis */
	GPtrArray *projections[2]; /* by the id of a state of `all` */
} Grid;

void grid_init(Grid *grid, const HloDevices *devices);
void grid_clear(Grid *grid);

static inline HloAxis
other_axis(HloAxis axis)
{
	return axis == HLO_REPLICAS ? HLO_PARTITIONS : HLO_REPLICAS;
}

/* The device with `id` along `axis`, and `other_id` along the other. */
static inline uint32_t
grid_device(const Grid *grid, HloAxis axis, uint32_t id, uint32_t other_id)
{
	uint32_t n_partitions = grid->along[HLO_PARTITIONS].n_devices;
	return axis == HLO_REPLICAS ? id * n_partitions + other_id : other_id * n_partitions + id;
}

static inline uint32_t
grid_id(const Grid *grid, HloAxis axis, uint32_t device)
{
	uint32_t n_partitions = grid->along[HLO_PARTITIONS].n_devices;
	return axis == HLO_REPLICAS ? device / n_partitions : device % n_partitions;
}

/* Two ids agree if their devices do, whatever the other axis's id. */
const Agreement *grid_project(Grid *grid, HloAxis axis, const Agreement *state);

/* The state of all devices that follows from one along `axis` and one along the other. */
const Agreement *grid_product(Grid *grid, HloAxis axis, const Agreement *along, const Agreement *across);

#endif

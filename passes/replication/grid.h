/* The replicas times the partitions. The analysis tracks states over all of them, since a collective's groups
 * may mix the axes, and projects a state on an axis only to answer a question. */
#ifndef HLOSH_PASSES_REPLICATION_GRID_H
#define HLOSH_PASSES_REPLICATION_GRID_H

#include "passes/replication/agreement.h"

typedef struct {
	HloDevices devices; /* with two standing in for an unknown count */
	Lattice all;
	Lattice along[2];          /* by HloAxis */
	GPtrArray *projections[2]; /* by the id of a state of `all` */
	HloTable products;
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

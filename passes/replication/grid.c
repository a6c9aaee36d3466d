#include "passes/replication/agreement.h"

void
grid_init(Grid *grid, const HloDevices *devices)
{
	*grid = (Grid){ .devices = *devices };
	for (HloAxis axis = HLO_REPLICAS; axis <= HLO_PARTITIONS; axis++) {
		HloDeviceCount *count =
		    axis == HLO_REPLICAS ? &grid->devices.replicas : &grid->devices.partitions;
		/* No group names an id of an axis of unknown length, so its devices are alike: any two will
		 * do. */
		if (count->origin == HLO_COUNT_UNKNOWN || count->origin == HLO_COUNT_LARGEST_ID)
			count->n = MAX(count->n, 2);
		lattice_init(&grid->along[axis], (size_t)count->n);
		grid->projections[axis] = g_ptr_array_new();
	}
	lattice_init(&grid->all, hlo_devices_total(&grid->devices));
}

void
grid_clear(Grid *grid)
{
	for (HloAxis axis = HLO_REPLICAS; axis <= HLO_PARTITIONS; axis++) {
		lattice_clear(&grid->along[axis]);
		g_ptr_array_unref(grid->projections[axis]);
	}
	lattice_clear(&grid->all);
}

static const Agreement *
meet_of_lines(Grid *grid, HloAxis axis, const Agreement *state)
{
	Lattice *lattice = &grid->along[axis];
	const Agreement *meet = lattice->replicated;
	for (uint32_t line = 0; line < grid->along[other_axis(axis)].n_devices && meet != lattice->unique;
	     line++) {
		for (uint32_t id = 0; id < lattice->n_devices; id++)
			lattice->keys[id] =
			    key_pair(meet->leader[id], state->leader[grid_device(grid, axis, id, line)]);
		meet = lattice_group_by_keys(lattice);
	}
	return meet;
}

const Agreement *
grid_project(Grid *grid, HloAxis axis, const Agreement *state)
{
	GPtrArray *known = grid->projections[axis];
	if (state->id >= known->len)
		g_ptr_array_set_size(known, (int)grid->all.n_states);
	if (!known->pdata[state->id])
		known->pdata[state->id] = (void *)meet_of_lines(grid, axis, state);
	return known->pdata[state->id];
}

const Agreement *
grid_product(Grid *grid, HloAxis axis, const Agreement *along, const Agreement *across)
{
	uintptr_t key[] = { MEMO_PRODUCT, axis, along->id, across->id };
	const void **product = lattice_memo(&grid->all, key, G_N_ELEMENTS(key));
	if (*product)
		return *product;
	for (uint32_t other_id = 0; other_id < across->n_devices; other_id++)
		for (uint32_t id = 0; id < along->n_devices; id++)
			grid->all.keys[grid_device(grid, axis, id, other_id)] =
			    key_pair(along->leader[id], across->leader[other_id]);
	return *product = lattice_group_by_keys(&grid->all);
}

#include "passes/replication/collectives.h"

#include "ir/graph/query.h"
#include "passes/replication/groups_text.h"
#include "passes/replication/splits.h"

enum { WIDEST_GROUPS = 40 };

const HloDeviceSets *
collective_sets(Replication *analysis, const HloInstr *collective)
{
	return hlo_sets_cache_get(analysis->sets, collective, NULL);
}

/* Takes over `text`. */
static const char *
interned(char *text)
{
	g_autofree char *owned = text;
	return hlo_intern_string(hlo_text(owned));
}

/* A mesh or a long list loses the order within its groups, and becomes an iota if it is one. */
static char *
compact_groups(const HloGroups *groups)
{
	size_t n_ids = groups->members.count;
	if (groups->n_groups == 1 || groups->n_groups == n_ids)
		return g_strdup_printf("[%zu,%zu]<=[%zu]", groups->n_groups, n_ids / groups->n_groups, n_ids);
	Lattice ids;
	lattice_init(&ids, n_ids);
	GString *text = g_string_new(NULL);
	agreement_append_compact(text, lattice_of_groups(&ids, groups));
	lattice_clear(&ids);
	return g_string_free(text, FALSE);
}

const char *
collective_groups_text(Replication *analysis, const HloInstr *collective)
{
	const HloGroups *groups = hlo_collective_groups(collective);
	HloAxes axes = analysis->mesh ? hlo_collective_axes(analysis->mesh, collective) : 0;
	bool is_along_axes =
	    axes && (!groups || !groups->n_groups ||
	             (int64_t)hlo_groups_size(groups, 0) == hlo_axes_size(analysis->mesh, axes));
	if (is_along_axes || (axes && hlo_collective_is_permute(collective)))
		return hlo_axes_text(analysis->mesh, axes);
	if (!groups)
		return "{}";
	if (strlen(groups->text) <= WIDEST_GROUPS && !g_str_has_prefix(groups->text, "mesh"))
		return groups->text;
	if (hlo_collective_is_permute(collective) || collective->op == HLO_COLLECTIVE_BROADCAST)
		return interned(g_strdup_printf("%.*s...", WIDEST_GROUPS - 3, groups->text));
	if (!g_hash_table_contains(analysis->words, groups->text))
		g_hash_table_insert(analysis->words, (void *)groups->text, compact_groups(groups));
	return hlo_intern_string(hlo_text(g_hash_table_lookup(analysis->words, groups->text)));
}

bool
collective_has_known_size(const Replication *analysis, const HloInstr *collective)
{
	const HloDevices *devices = &analysis->devices;
	HloGroupMode mode = hlo_collective_mode(collective);
	if (mode == HLO_CROSS_REPLICA_AND_PARTITION && devices->partitions.origin == HLO_COUNT_UNKNOWN)
		return false;
	HloAxis axis = mode == HLO_CROSS_PARTITION ? HLO_PARTITIONS : HLO_REPLICAS;
	return hlo_devices_along(devices, axis)->origin != HLO_COUNT_UNKNOWN;
}

/* Counts the groups as written, not their copies along the other axis. */
static char *
group_shape(Replication *analysis, const HloInstr *collective)
{
	const HloGroups *groups = hlo_collective_groups(collective);
	bool has_pairs = hlo_collective_is_permute(collective);
	size_t count = groups ? groups->n_groups : !has_pairs,
	       size = collective_sets(analysis, collective)->set_size;
	const char *plural = count == 1 ? "" : "s";
	if (has_pairs)
		return g_strdup_printf("%zu pair%s", count, plural);
	if (!collective_has_known_size(analysis, collective))
		return g_strdup_printf("%zu group%s of unknown size", count, plural);
	return size ? g_strdup_printf("%zu group%s of %zu", count, plural, size)
	            : g_strdup_printf("%zu group%s of different sizes", count, plural);
}

/* Finds two devices that talk to each other, and that `state` keeps apart. */
static bool
splits_partners(const Agreement *state, const HloDeviceSets *sets, uint32_t partners[2])
{
	for (uint32_t device = 0; state->kind != REPLICATED && device < sets->n_devices; device++) {
		int32_t partner = sets->source ? sets->source[device] : sets->set_of[device];
		if (partner == HLO_NO_DEVICE)
			continue;
		partners[0] =
		    (uint32_t)(sets->source ? partner : hlo_device_set_members(sets, (size_t)partner)[0]);
		partners[1] = device;
		if (agreement_splits(state, partners[0], partners[1]))
			return true;
	}
	return false;
}

const char *
collective_why_unjudged(Replication *analysis, const HloInstr *collective)
{
	const HloDevices *devices = &analysis->devices;
	if (hlo_instr_is_opaque(collective))
		return "it has an unknown attribute";
	if (collective->op == HLO_RAGGED_ALL_TO_ALL || hlo_instr_attr(collective, HLO_ATTR_SLICE_SIZE_LISTS))
		return "what it sends depends on its operands' values";
	if (devices->replicas.origin == HLO_COUNT_LARGEST_ID ||
	    devices->partitions.origin == HLO_COUNT_LARGEST_ID)
		return "the number of devices is a guess; give it with :set replicas or :set partitions";
	if (hlo_collective_mode(collective) == HLO_CROSS_REPLICA)
		return NULL;
	if (devices->partitions.n == 1)
		return "it has a channel and the module is not SPMD, so it talks to another module";
	return replication_unpartitioned(analysis) ? "the module is not partitioned yet" : NULL;
}

static bool
is_redundant_in(Replication *analysis, const Solution *solution, const HloInstr *collective, size_t operand)
{
	const HloInstr *value = collective->operands[operand];
	const HloDeviceSets *sets = collective_sets(analysis, collective);
	uint32_t partners[2];
	for (size_t leaf = 0; leaf < value->shape->n_leaves; leaf++)
		if (splits_partners(solution_state(solution, flow_node(&analysis->flow, value, leaf)), sets,
		                    partners))
			return false;
	return !collective_why_unjudged(analysis, collective);
}

bool
collective_is_redundant(Replication *analysis, const HloInstr *collective, size_t operand)
{
	return is_redundant_in(analysis, &analysis->solution, collective, operand);
}

static void
judge(Replication *analysis, HloAxis axis, CollectiveRow *row)
{
	const Solution *solution = &analysis->solution;
	const Solution *proven = analysis->proven.changes ? &analysis->proven : solution;
	for (size_t i = 0; i < row->instr->n_operands; i++) {
		bool is_redundant = is_redundant_in(analysis, solution, row->instr, i);
		row->n_redundant += is_redundant;
		row->rests_on_assumption |= is_redundant != is_redundant_in(analysis, proven, row->instr, i);
	}

	NodeId lockstep = analysis->flow.computations[row->instr->computation->id].lockstep;
	const HloDeviceSets *sets = collective_sets(analysis, row->instr);
	DevicePair split;
	bool is_divergent_by_proof = splits_partners(solution_state(proven, lockstep), sets, split.devices);
	bool is_divergent = splits_partners(solution_state(solution, lockstep), sets, split.devices);
	row->rests_on_assumption |= is_divergent != is_divergent_by_proof;
	if (is_divergent) {
		split.change = change_that_splits(solution, lockstep, split.devices);
		row->divergent = link_of(analysis, axis, split).control;
	}
}

static const Agreement *
meet_of_leaves(Replication *analysis, HloAxis axis, const HloInstr *instr, const HloShape *part,
               size_t first_leaf, CollectiveRow *row)
{
	Lattice *lattice = &analysis->grid.along[axis];
	const Agreement *state = lattice->replicated;
	for (size_t leaf = first_leaf; leaf < first_leaf + part->n_leaves; leaf++) {
		state = lattice_meet(lattice, state, replication_state(analysis, axis, instr, leaf));
		row->rests_on_assumption |= replication_is_assumed(analysis, axis, instr, leaf);
	}
	return state;
}

static void
measure(Replication *analysis, HloAxis axis, CollectiveRow *row)
{
	const HloInstr *instr = row->instr;
	row->before = analysis->grid.along[axis].replicated;
	bool is_unbounded = false;
	for (size_t i = 0; i < instr->n_operands; i++) {
		const HloInstr *operand = instr->operands[i];
		row->bytes = saturating_sum(row->bytes, operand->shape->bytes);
		is_unbounded |= operand->shape->count == HLO_UNBOUNDED;
		row->before = lattice_meet(&analysis->grid.along[axis], row->before,
		                           meet_of_leaves(analysis, axis, operand, operand->shape, 0, row));
	}
	const HloShape *received = instr->shape;
	size_t first_leaf = 0;
	bool holds_operands = instr->op == HLO_ALL_GATHER_START || instr->op == HLO_COLLECTIVE_PERMUTE_START;
	if (holds_operands && hlo_shape_is_tuple(received) && received->n_elements > 1) {
		first_leaf = received->first_leaf[1];
		received = received->elements[1];
	}
	row->bytes = MAX(row->bytes, received->bytes);
	row->bytes_bounds =
	    is_unbounded ? bounds_at_least((double)row->bytes) : bounds_exactly((double)row->bytes);
	row->after = meet_of_leaves(analysis, axis, instr, received, first_leaf, row);
}

GArray *
collectives_list(Replication *analysis, HloAxis axis)
{
	g_autofree RunCount *runs = run_counts_new(analysis->module);
	GArray *rows = g_array_new(FALSE, FALSE, sizeof(CollectiveRow));
	for (size_t i = 0; i < analysis->flow.collectives->len; i++) {
		const HloInstr *instr = analysis->flow.collectives->pdata[i];
		CollectiveRow row = {
			.instr = instr,
			.mode = hlo_collective_mode(instr),
			.groups = collective_groups_text(analysis, instr),
			.group_shape = interned(group_shape(analysis, instr)),
			.runs = runs[instr->computation->id],
		};
		measure(analysis, axis, &row);
		judge(analysis, axis, &row);
		g_array_append_val(rows, row);
	}
	return rows;
}

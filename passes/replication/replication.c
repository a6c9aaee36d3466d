#include "ir/devices/partitioning.h"
#include "passes/replication/analysis.h"
#include "passes/replication/groups_text.h"

const Agreement *
replication_state_of_groups(Replication *analysis, HloAxis axis, const HloGroups *groups, GError **error)
{
	const HloDeviceCount *count = hlo_devices_along(&analysis->devices, axis);
	const char *noun = hlo_axis_noun(axis);
	if (count->origin == HLO_COUNT_UNKNOWN && groups->n_groups)
		return hlo_fail_null(
		    error, "groups need the number of %ss, which nothing gives; use :set %ss N", noun, noun);
	g_autofree bool *listed = g_new0(bool, count->n);
	for (size_t i = 0; i < groups->members.count; i++) {
		int64_t id = hlo_device_list_at(&groups->members, i);
		if (id < 0 || id >= count->n)
			return hlo_fail_null(error,
			                     "the groups name %s %" PRId64 "; use ids from 0 to %" PRId64,
			                     noun, id, count->n - 1);
		if (listed[id])
			return hlo_fail_null(error, "the groups overlap in %s %" PRId64 "; list it once",
			                     noun, id);
		listed[id] = true;
	}
	return lattice_of_groups(&analysis->grid.along[axis], groups);
}

static bool
add_assumption(Replication *analysis, const ReplicationAssumption *assumption, GError **error)
{
	const HloInstr *instr = assumption->instr;
	HloAxis axis = assumption->axis;
	if (!replication_covers(analysis, instr->computation))
		return true;
	const Lattice *lattice = &analysis->grid.along[axis];
	const Agreement *state = assumption->kind == REPLICATED ? lattice->replicated : lattice->unique;
	if (assumption->kind == PARTIAL)
		state = replication_state_of_groups(analysis, axis, assumption->groups, error);
	if (!state) {
		g_prefix_error(error, "the assumption about %%%s: ", instr->name);
		return false;
	}
	NodeId first = flow_node(&analysis->flow, instr, assumption->first_leaf);
	for (NodeId node = first; node < first + assumption->n_leaves; node++)
		g_hash_table_insert(analysis->assumed[axis], GUINT_TO_POINTER(node), (void *)state);
	return true;
}

static bool
add_assumptions(Replication *analysis, const ReplicationOptions *options, GError **error)
{
	for (size_t i = 0; i < options->n_assumptions; i++)
		if (!add_assumption(analysis, &options->assumptions[i], error))
			return false;
	for (size_t i = 0; i < options->n_same_trips; i++) {
		NodeId trips = analysis->flow.trips[options->same_trips[i]->id];
		if (!trips)
			return hlo_fail(error,
			                "%%%s is no while loop that the entry runs; see :find op=while",
			                options->same_trips[i]->name);
		for (HloAxis axis = HLO_REPLICAS; axis <= HLO_PARTITIONS; axis++)
			g_hash_table_insert(analysis->assumed[axis], GUINT_TO_POINTER(trips),
			                    (void *)analysis->grid.along[axis].replicated);
	}
	return true;
}

Replication *
replication_analyse(const HloModule *module, const ReplicationOptions *options, GError **error)
{
	HloDevices devices;
	if (!hlo_module_devices(module, options->replicas, options->partitions, &devices, error))
		return NULL;
	g_autoptr(Replication) analysis = g_new0(Replication, 1);
	analysis->module = module;
	analysis->devices = devices;
	analysis->mesh = hlo_mesh_has_names(options->mesh) && devices.replicas.n == 1 ? options->mesh : NULL;
	grid_init(&analysis->grid, &devices);
	analysis->sets = hlo_sets_cache_new(&analysis->grid.devices);
	analysis->assumed[HLO_REPLICAS] = g_hash_table_new(NULL, NULL);
	analysis->assumed[HLO_PARTITIONS] = g_hash_table_new(NULL, NULL);
	analysis->group_lists = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)json_decref);
	analysis->words = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	if (!flow_build(&analysis->flow, module, options->pure_custom_calls, error))
		return NULL;
	for (size_t i = 0; i < analysis->flow.collectives->len; i++)
		if (!hlo_sets_cache_get(analysis->sets, analysis->flow.collectives->pdata[i], error))
			return NULL;
	if (!add_assumptions(analysis, options, error))
		return NULL;

	bool assumes = options->n_assumptions > 0 || options->n_same_trips > 0;
	if (assumes && !solve(analysis, false, &analysis->proven, error))
		return NULL;
	return solve(analysis, assumes, &analysis->solution, error) ? g_steal_pointer(&analysis) : NULL;
}

const char *const replication_settings[] = { "replicas", "partitions", "pure-custom-calls", NULL };

Replication *
replication_for_pass(Rewrite *rw, GError **error)
{
	ReplicationOptions options = { .pure_custom_calls = rewrite_input(rw, "pure-custom-calls") };
	if (!rewrite_input_int(rw, "replicas", 1, HLO_MAX_DEVICES, &options.replicas, error) ||
	    !rewrite_input_int(rw, "partitions", 1, HLO_MAX_DEVICES, &options.partitions, error))
		return NULL;
	return replication_analyse(rewrite_module(rw), &options, error);
}

void
replication_free(Replication *analysis)
{
	if (!analysis)
		return;
	solution_clear(&analysis->solution);
	solution_clear(&analysis->proven);
	flow_clear(&analysis->flow);
	hlo_sets_cache_free(analysis->sets);
	g_hash_table_unref(analysis->assumed[HLO_REPLICAS]);
	g_hash_table_unref(analysis->assumed[HLO_PARTITIONS]);
	g_hash_table_unref(analysis->words);
	g_hash_table_unref(analysis->group_lists);
	grid_clear(&analysis->grid);
	g_free(analysis);
}

const HloDevices *
replication_devices(const Replication *analysis)
{
	return &analysis->devices;
}

HloAxis
replication_default_axis(const Replication *analysis)
{
	return analysis->devices.partitions.n > 1 ? HLO_PARTITIONS : HLO_REPLICAS;
}

bool
replication_covers(const Replication *analysis, const HloComputation *computation)
{
	return analysis->flow.computations[computation->id].covered;
}

const Agreement *
replication_state(Replication *analysis, HloAxis axis, const HloInstr *instr, size_t leaf)
{
	return node_state(analysis, axis, flow_node(&analysis->flow, instr, leaf));
}

const Agreement *
replication_instr_state(Replication *analysis, HloAxis axis, const HloInstr *instr)
{
	Lattice *lattice = &analysis->grid.along[axis];
	const Agreement *state = lattice->replicated;
	for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++)
		state = lattice_meet(lattice, state, replication_state(analysis, axis, instr, leaf));
	return state;
}

bool
replication_is_within(Replication *analysis, HloAxis axis, const Agreement *state, const Agreement *groups)
{
	return lattice_meet(&analysis->grid.along[axis], state, groups) == groups;
}

uint32_t
replication_class(const Replication *analysis, const HloInstr *instr, size_t leaf, int64_t replica,
                  int64_t partition)
{
	const Agreement *state = solution_state(&analysis->solution, flow_node(&analysis->flow, instr, leaf));
	return state
	    ->leader[grid_device(&analysis->grid, HLO_REPLICAS, (uint32_t)replica, (uint32_t)partition)];
}

bool
replication_is_assumed(Replication *analysis, HloAxis axis, const HloInstr *instr, size_t leaf)
{
	NodeId node = flow_node(&analysis->flow, instr, leaf);
	return analysis->proven.changes &&
	       node_state(analysis, axis, node) !=
	           grid_project(&analysis->grid, axis, solution_state(&analysis->proven, node));
}

const HloInstr *
replication_unpartitioned(Replication *analysis)
{
	if (!analysis->sought_unpartitioned)
		analysis->unpartitioned = hlo_find_unpartitioned(analysis->module);
	analysis->sought_unpartitioned = true;
	return analysis->unpartitioned;
}

const char *
replication_kind_name(ReplicationKind kind)
{
	static const char *const names[] = {
		[REPLICATED] = "replicated", [PARTIAL] = "partial", [UNIQUE] = "unique"
	};
	return names[kind];
}

const char *
replication_state_text(Replication *analysis, const Agreement *state)
{
	if (state->kind != PARTIAL)
		return replication_kind_name(state->kind);
	if (!g_hash_table_contains(analysis->words, state)) {
		GString *text = g_string_new("partial ");
		HloAxes axes;
		if (agreement_axes(state, analysis->mesh, &axes))
			g_string_append_printf(text, "along %s", hlo_axes_text(analysis->mesh, axes));
		else
			agreement_append_compact(text, state);
		g_hash_table_insert(analysis->words, (void *)state, g_string_free(text, FALSE));
	}
	return g_hash_table_lookup(analysis->words, state);
}

json_t *
replication_state_json(Replication *analysis, const Agreement *state)
{
	json_t *fields = json_pack("{s:s}", "state", replication_kind_name(state->kind));
	if (state->kind != PARTIAL)
		return fields;
	/* Values in one state share its list of groups, which on thousands of devices outweighs all else. */
	if (!g_hash_table_contains(analysis->group_lists, state))
		g_hash_table_insert(analysis->group_lists, (void *)state, agreement_groups(state));
	json_object_set(fields, "groups", g_hash_table_lookup(analysis->group_lists, state));
	return fields;
}

const HloMesh *
replication_mesh(const Replication *analysis)
{
	return analysis->mesh;
}

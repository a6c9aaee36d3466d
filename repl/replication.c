#include "repl/replication.h"

#include "repl/leaves.h"

const Setting setting_replicas = {
	.name = "replicas",
	.help = "How many replicas run a module whose header does not say",
	.least = 1,
	.most = HLO_MAX_DEVICES,
};

const Setting setting_partitions = {
	.name = "partitions",
	.help = "How many partitions run a module whose header does not say",
	.least = 1,
	.most = HLO_MAX_DEVICES,
};

ReplicationOptions
shell_replication_options(const Shell *shell)
{
	return (ReplicationOptions){ .replicas = shell_setting_int(shell, "replicas", 0),
		                     .partitions = shell_setting_int(shell, "partitions", 0) };
}

bool
shell_devices(const Shell *shell, const HloModule *module, HloDevices *devices, GError **error)
{
	ReplicationOptions options = shell_replication_options(shell);
	return hlo_module_devices(module, options.replicas, options.partitions, devices, error);
}

typedef struct {
	uint64_t generation;
	ReplicationOptions options;
	Replication *analysis;
} Cache;

static void
cache_free(void *cache)
{
	if (((Cache *)cache)->analysis)
		replication_free(((Cache *)cache)->analysis);
	g_free(cache);
}

Replication *
shell_replication(Shell *shell, GError **error)
{
	const HloModule *module = workspace_module(shell_workspace(shell), error);
	if (!module)
		return NULL;
	void **slot = shell_slot(shell, "replication", cache_free);
	Cache *cache = *slot, wanted = { workspace_generation(shell_workspace(shell)), shell_replication_options(shell), NULL };
	if (cache && cache->analysis && cache->generation == wanted.generation &&
	    cache->options.replicas == wanted.options.replicas && cache->options.partitions == wanted.options.partitions)
		return cache->analysis;
	g_clear_pointer(slot, cache_free);
	wanted.analysis = replication_analyse(module, &wanted.options, error);
	*slot = g_memdup2(&wanted, sizeof wanted);
	return wanted.analysis;
}

char *
replication_brief(Shell *shell, const HloInstr *instr, GError **error)
{
	Replication *analysis = shell_replication(shell, error);
	if (!analysis)
		return NULL;
	if (!replication_covers(analysis, instr->computation)) {
		g_set_error(error, HLO_ERROR, HLO_ERROR_UNDECIDED, "%%%s is not analysed", instr->computation->name);
		return NULL;
	}
	const Agreement *state = replication_instr_state(analysis, replication_default_axis(analysis), instr);
	return g_strdup(replication_state_text(analysis, state));
}

json_t *
replication_json(Shell *shell, const HloInstr *instr)
{
	Replication *analysis = shell_replication(shell, NULL);
	json_t *values = json_array();
	for (size_t leaf = 0; analysis && replication_covers(analysis, instr->computation) && leaf < instr->shape->n_leaves; leaf++) {
		const Agreement *state = replication_state(analysis, replication_default_axis(analysis), instr, leaf);
		int64_t index[HLO_MAX_NESTING];
		json_t *value = json_of_instr(instr);
		json_object_set_new(value, "index", json_of_ints((HloInts){ index, hlo_shape_leaf_index(instr->shape, leaf, index) }));
		json_object_set_new(value, "state", json_string(replication_kind_name(state->kind)));
		json_array_append_new(values, value);
	}
	return values;
}

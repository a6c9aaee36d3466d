#include "repl/replication.h"

#include "passes/analysis/replication/groups_text.h"
#include "repl/assumptions.h"
#include "repl/words.h"

const Setting setting_replicas = {
	.name = "replicas",
	.help = "the number of replicas, for a module whose header does not give it",
	.least = 1,
	.most = HLO_MAX_DEVICES,
};

const Setting setting_partitions = {
	.name = "partitions",
	.help = "the number of partitions, for a module whose header does not give it",
	.least = 1,
	.most = HLO_MAX_DEVICES,
};

const Setting setting_pure_custom_calls = {
	.name = "pure-custom-calls",
	.help = "the custom call targets, between commas, whose results depend on their operands alone",
};

ReplicationOptions
shell_replication_options(const Shell *shell)
{
	return (ReplicationOptions){
		.replicas = shell_setting_int(shell, "replicas", 0),
		.partitions = shell_setting_int(shell, "partitions", 0),
		.pure_custom_calls = shell_setting(shell, "pure-custom-calls"),
	};
}

bool
shell_devices(const Shell *shell, const HloModule *module, HloDevices *devices, GError **error)
{
	ReplicationOptions options = shell_replication_options(shell);
	return hlo_module_devices(module, options.replicas, options.partitions, devices, error);
}

/* A failure is kept too: `:list` asks once for each instruction. */
typedef struct {
	char *key;
	Replication *analysis;
	GError *failure;
} Cache;

static void
cache_clear(Cache *cache)
{
	g_clear_pointer(&cache->key, g_free);
	g_clear_pointer(&cache->analysis, replication_free);
	g_clear_error(&cache->failure);
}

static void
cache_free(void *cache)
{
	cache_clear(cache);
	g_free(cache);
}

static GPtrArray *
resolve_loops(const HloModule *module, const char *names, GError **error)
{
	g_autoptr(GPtrArray) loops = g_ptr_array_new();
	g_auto(GStrv) words = g_strsplit(names, ",", -1);
	for (char **word = words; *word; word++) {
		HloInstr *loop = resolve_instr(module, *word, error);
		if (!loop)
			return NULL;
		g_ptr_array_add(loops, loop);
	}
	return g_steal_pointer(&loops);
}

static Replication *
analyse(Shell *shell, const HloModule *module, const char *same_trips, GError **error)
{
	g_autoptr(GPtrArray) loops = resolve_loops(module, same_trips, error);
	if (!loops)
		return NULL;
	ReplicationOptions options = shell_replication_options(shell);
	g_autoptr(GArray) assumptions = assumptions_in_force(shell, module);
	options.assumptions = (const void *)assumptions->data;
	options.n_assumptions = assumptions->len;
	options.same_trips = (const HloInstr *const *)loops->pdata;
	options.n_same_trips = loops->len;
	return replication_analyse(module, &options, error);
}

/* All that the analysis depends on. */
static char *
cache_key(Shell *shell, const char *same_trips)
{
	ReplicationOptions options = shell_replication_options(shell);
	return g_strdup_printf("%" PRIu64 " %" PRIu64 " %" PRId64 " %" PRId64 " %s\n%s",
	                       workspace_generation(shell_workspace(shell)), assumptions_generation(shell),
	                       options.replicas, options.partitions, same_trips,
	                       options.pure_custom_calls ? options.pure_custom_calls : "");
}

Replication *
shell_replication_with_trips(Shell *shell, const char *same_trips, GError **error)
{
	const HloModule *module = workspace_module(shell_workspace(shell), error);
	if (!module)
		return NULL;
	void **slot = shell_slot(shell, "replication", cache_free);
	if (!*slot)
		*slot = g_new0(Cache, 1);
	Cache *cache = *slot;

	same_trips = same_trips ? same_trips : "";
	g_autofree char *key = cache_key(shell, same_trips);
	if (g_strcmp0(key, cache->key) != 0 ||
	    g_error_matches(cache->failure, HLO_ERROR, HLO_ERROR_INTERRUPTED)) {
		cache_clear(cache);
		cache->key = g_steal_pointer(&key);
		cache->analysis = analyse(shell, module, same_trips, &cache->failure);
	}
	if (cache->failure)
		g_propagate_error(error, g_error_copy(cache->failure));
	return cache->analysis;
}

Replication *
shell_replication(Shell *shell, GError **error)
{
	return shell_replication_with_trips(shell, NULL, error);
}

bool
require_analysed(const Replication *analysis, const HloInstr *instr, GError **error)
{
	if (replication_covers(analysis, instr->computation))
		return true;
	g_set_error(
	    error, HLO_ERROR, HLO_ERROR_UNDECIDED,
	    "%%%s has no state, since %%%s is a reducer or the like, or never runs; ask about its caller",
	    instr->name, instr->computation->name);
	return false;
}

static char *
count_kinds(Replication *analysis, HloAxis axis, const HloInstr *instr)
{
	size_t counts[UNIQUE + 1] = { 0 };
	for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++)
		counts[replication_state(analysis, axis, instr, leaf)->kind]++;
	GString *text = g_string_new(NULL);
	for (ReplicationKind kind = REPLICATED; kind <= UNIQUE; kind++)
		if (counts[kind])
			g_string_append_printf(text, "%s%s %s", text->len ? ", " : "",
			                       words_number((int64_t)counts[kind]).text,
			                       replication_kind_name(kind));
	return g_string_free(text, FALSE);
}

char *
replication_brief(Shell *shell, const HloInstr *instr, GError **error)
{
	Replication *analysis = shell_replication(shell, error);
	if (!analysis || !require_analysed(analysis, instr, error))
		return NULL;
	HloAxis axis = replication_default_axis(analysis);
	const Agreement *state = replication_instr_state(analysis, axis, instr);
	bool is_mixed = false, is_assumed = false;
	for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++) {
		is_mixed |= replication_state(analysis, axis, instr, leaf) != state;
		is_assumed |= replication_is_assumed(analysis, axis, instr, leaf);
	}
	g_autofree char *counts = is_mixed ? count_kinds(analysis, axis, instr) : NULL;
	return g_strconcat(counts ? counts : replication_state_text(analysis, state),
	                   is_assumed ? " (assumed)" : "", NULL);
}

static json_t *
json_of_groups(const Agreement *state)
{
	g_autoptr(GPtrArray) groups = agreement_groups(state);
	json_t *lists = json_array();
	for (size_t i = 0; i < groups->len; i++) {
		const GArray *group = groups->pdata[i];
		json_array_append_new(lists,
		                      json_of_ints((HloInts){ (const void *)group->data, group->len }));
	}
	return lists;
}

void
json_set_state(json_t *object, const Agreement *state, GHashTable *group_lists)
{
	json_object_set_new(object, "state", json_string(replication_kind_name(state->kind)));
	if (state->kind != PARTIAL)
		return;
	json_t *shared = group_lists ? g_hash_table_lookup(group_lists, state) : NULL;
	json_t *lists = shared ? json_incref(shared) : json_of_groups(state);
	if (group_lists)
		g_hash_table_insert(group_lists, (void *)state, lists);
	json_object_set_new(object, "groups", lists);
}

json_t *
json_of_leaf(const HloInstr *instr, size_t leaf)
{
	int64_t path[HLO_MAX_NESTING];
	HloInts index = { path, hlo_shape_leaf_index(instr->shape, leaf, path) };
	return json_pack("{so so so}", "computation", json_of_text(instr->computation->name), "instruction",
	                 json_of_text(instr->name), "index", json_of_ints(index));
}

json_t *
json_of_leaf_state(Replication *analysis, HloAxis axis, const HloInstr *instr, size_t leaf,
                   GHashTable *group_lists)
{
	json_t *value = json_of_leaf(instr, leaf);
	json_set_state(value, replication_state(analysis, axis, instr, leaf), group_lists);
	if (replication_is_assumed(analysis, axis, instr, leaf))
		json_object_set_new(value, "assumed", json_true());
	return value;
}

json_t *
replication_json(Shell *shell, const HloInstr *instr)
{
	json_t *values = json_array();
	Replication *analysis = shell_replication(shell, NULL);
	if (!analysis || !replication_covers(analysis, instr->computation))
		return values;
	g_autoptr(GHashTable) group_lists = g_hash_table_new(NULL, NULL);
	for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++)
		json_array_append_new(values, json_of_leaf_state(analysis, replication_default_axis(analysis),
		                                                 instr, leaf, group_lists));
	return values;
}

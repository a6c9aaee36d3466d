/* From the numbers in a collective's groups to the devices that talk to each other. */
#include "ir/devices/collective.h"

#include "ir/graph/query.h"

bool
hlo_collective_is_permute(const HloInstr *instr)
{
	return instr->op == HLO_COLLECTIVE_PERMUTE || instr->op == HLO_COLLECTIVE_PERMUTE_START;
}

const HloGroups *
hlo_collective_groups(const HloInstr *instr)
{
	HloAttrKey key =
	    hlo_collective_is_permute(instr) ? HLO_ATTR_SOURCE_TARGET_PAIRS : HLO_ATTR_REPLICA_GROUPS;
	const HloAttr *attr = hlo_instr_attr(instr, key);
	return attr && attr->groups->n_groups ? attr->groups : NULL;
}

bool
hlo_all_to_all_is_tuple_form(const HloInstr *instr)
{
	return instr->op == HLO_ALL_TO_ALL && hlo_instr_ints(instr, HLO_ATTR_DIMENSIONS).n == 0;
}

bool
hlo_reduction_is_idempotent(HloOpcode op)
{
	return op == HLO_MINIMUM || op == HLO_MAXIMUM || op == HLO_AND || op == HLO_OR;
}

HloOpcode
hlo_collective_reduction(const HloInstr *instr)
{
	if (instr->n_called != 1 || instr->called[0]->n_parameters != 2)
		return HLO_UNKNOWN;
	const HloInstr *root = instr->called[0]->root;
	bool is_associative = hlo_op_is(root->op, HLO_OP_COMMUTATIVE) && root->op != HLO_MULHI;
	if (!is_associative || hlo_instr_is_opaque(root))
		return HLO_UNKNOWN;
	const HloInstr *left = root->operands[0], *right = root->operands[1];
	return left->op == HLO_PARAMETER && right->op == HLO_PARAMETER && left != right ? root->op
	                                                                                : HLO_UNKNOWN;
}

HloGroupMode
hlo_collective_mode(const HloInstr *instr)
{
	if (!hlo_instr_attr(instr, HLO_ATTR_CHANNEL_ID))
		return HLO_CROSS_REPLICA;
	bool gathers = instr->op == HLO_ALL_GATHER || instr->op == HLO_ALL_GATHER_START;
	if (!gathers && !hlo_op_is(instr->op, HLO_OP_REDUCES))
		return HLO_CROSS_PARTITION;
	return hlo_instr_flag(instr, HLO_ATTR_USE_GLOBAL_DEVICE_IDS) ? HLO_FLATTENED_ID
	                                                             : HLO_CROSS_REPLICA_AND_PARTITION;
}

const char *
hlo_group_mode_name(HloGroupMode mode)
{
	static const char *const names[] = {
		[HLO_CROSS_REPLICA] = "cross_replica",
		[HLO_CROSS_PARTITION] = "cross_partition",
		[HLO_CROSS_REPLICA_AND_PARTITION] = "cross_replica_and_partition",
		[HLO_FLATTENED_ID] = "flattened_id",
	};
	return names[mode];
}

/* Each group gives `n_copies` sets, in which an id stands for `width` consecutive devices. */
typedef struct {
	const HloInstr *instr;
	const HloDevices *devices;
	const char *noun;
	int64_t n_ids, id_stride, n_copies, copy_stride, width;
} DeviceNumbering;

static DeviceNumbering
numbering_of(const HloInstr *instr, const HloDevices *devices)
{
	int64_t replicas = devices->replicas.n, partitions = devices->partitions.n;
	switch (hlo_collective_mode(instr)) {
	case HLO_CROSS_REPLICA:
		return (DeviceNumbering){ instr, devices, "replica", replicas, partitions, partitions, 1, 1 };
	case HLO_CROSS_PARTITION:
		return (
		    DeviceNumbering){ instr, devices, "partition", partitions, 1, replicas, partitions, 1 };
	case HLO_CROSS_REPLICA_AND_PARTITION:
		return (DeviceNumbering){ instr, devices, "replica", replicas, partitions, 1, 0, partitions };
	default: return (DeviceNumbering){ instr, devices, "device", replicas * partitions, 1, 1, 0, 1 };
	}
}

static int32_t
first_device(const DeviceNumbering *numbering, int64_t id, int64_t copy)
{
	return (int32_t)(id * numbering->id_stride + copy * numbering->copy_stride);
}

/* The errors of this file say only what is wrong; this puts the instruction and its place in front. */
static void *
blame(const HloInstr *instr, GError **error)
{
	g_autofree char *place = hlo_place_text(instr->computation->module, instr);
	g_prefix_error(error, "%s: %%%s ", place, instr->name);
	return NULL;
}

static bool
refuse_repeat(const DeviceNumbering *numbering, int64_t id, const char *role, GError **error)
{
	return hlo_fail(error, "has %s %" PRId64 " twice %s; list it once", numbering->noun, id, role);
}

static bool
refuse_count(const DeviceNumbering *numbering, const char *verb, int64_t id, GError **error)
{
	HloGroupMode mode = hlo_collective_mode(numbering->instr);
	g_autoptr(GString) fault = g_string_new(NULL);
	g_string_printf(fault, "%s %s %" PRId64 ", but the module runs on ", verb, numbering->noun, id);
	hlo_devices_append(fault, numbering->devices,
	                   mode == HLO_CROSS_PARTITION ? HLO_PARTITIONS : HLO_REPLICAS);
	if (mode == HLO_FLATTENED_ID) {
		g_string_append(fault, " times ");
		hlo_devices_append(fault, numbering->devices, HLO_PARTITIONS);
	}
	return hlo_fail(error, "%s; correct its groups or the count", fault->str);
}

static bool
check_id(const DeviceNumbering *numbering, int64_t id, GError **error)
{
	return (id >= 0 && id < numbering->n_ids) || refuse_count(numbering, "names", id, error);
}

static int32_t *
new_device_map(size_t n_devices)
{
	int32_t *map = g_new(int32_t, n_devices);
	for (size_t device = 0; device < n_devices; device++)
		map[device] = HLO_NO_DEVICE;
	return map;
}

/* Such a permute moves slices, and may move several between the same devices. */
static bool
is_in_place(const HloInstr *instr)
{
	return hlo_instr_attr(instr, HLO_ATTR_SLICE_SIZE_LISTS) != NULL;
}

static bool
fill_sources(HloDeviceSets *sets, const DeviceNumbering *numbering, const HloGroups *pairs, GError **error)
{
	sets->source = new_device_map(sets->n_devices);
	bool once = !is_in_place(numbering->instr);
	g_autofree bool *sends = g_new0(bool, numbering->n_ids);
	for (size_t pair = 0; pairs && pair < pairs->n_groups; pair++) {
		if (hlo_groups_size(pairs, pair) != 2)
			return hlo_fail(error, "has a pair that is not two ids; write {source,target}");
		int64_t source = hlo_groups_member(pairs, pair, 0),
		        target = hlo_groups_member(pairs, pair, 1);
		if (!check_id(numbering, source, error) || !check_id(numbering, target, error))
			return false;
		if (sends[source] && once)
			return refuse_repeat(numbering, source, "as a source", error);
		if (sets->source[first_device(numbering, target, 0)] != HLO_NO_DEVICE && once)
			return refuse_repeat(numbering, target, "as a target", error);
		sends[source] = true;
		for (int64_t copy = 0; copy < numbering->n_copies; copy++)
			sets->source[first_device(numbering, target, copy)] =
			    first_device(numbering, source, copy);
	}
	return true;
}

/* NULL `groups` are one group of all ids. */
static bool
add_set(HloDeviceSets *sets, const DeviceNumbering *numbering, const HloGroups *groups, size_t group,
        int64_t copy, GError **error)
{
	size_t n_ids = groups ? hlo_groups_size(groups, group) : (size_t)numbering->n_ids;
	if (n_ids == 0)
		return hlo_fail(error, "has an empty group; remove it");
	int32_t start = sets->starts[sets->n_sets], size = 0;
	for (size_t i = 0; i < n_ids; i++) {
		int64_t id = groups ? hlo_groups_member(groups, group, i) : (int64_t)i;
		if (!check_id(numbering, id, error))
			return false;
		int32_t first = first_device(numbering, id, copy);
		if (sets->set_of[first] != HLO_NO_DEVICE)
			return refuse_repeat(numbering, id, "in its groups, so they overlap", error);
		for (int32_t device = first; device < first + numbering->width; device++) {
			sets->set_of[device] = (int32_t)sets->n_sets;
			sets->position[device] = size;
			sets->members[start + size++] = device;
		}
	}
	sets->set_size = sets->n_sets == 0 || sets->set_size == (size_t)size ? (size_t)size : 0;
	sets->starts[++sets->n_sets] = start + size;
	return true;
}

static bool
fill_sets(HloDeviceSets *sets, const DeviceNumbering *numbering, const HloGroups *groups, GError **error)
{
	const HloInstr *instr = numbering->instr;
	bool global_ids = hlo_instr_flag(instr, HLO_ATTR_USE_GLOBAL_DEVICE_IDS);
	if (global_ids && hlo_collective_mode(instr) != HLO_FLATTENED_ID)
		return hlo_fail(error, "has use_global_device_ids=true but no channel_id; add one");
	if (global_ids && !groups)
		return hlo_fail(error, "has use_global_device_ids=true but no replica_groups; list them");

	sets->members = g_new(int32_t, sets->n_devices);
	sets->starts = g_new0(int32_t, sets->n_devices + 1);
	sets->set_of = new_device_map(sets->n_devices);
	sets->position = g_new0(int32_t, sets->n_devices);
	for (size_t group = 0; group < (groups ? groups->n_groups : 1); group++)
		for (int64_t copy = 0; copy < numbering->n_copies; copy++)
			if (!add_set(sets, numbering, groups, group, copy, error))
				return false;
	if (instr->op == HLO_COLLECTIVE_BROADCAST)
		return true;
	for (int64_t id = 0; id < numbering->n_ids; id++)
		if (sets->set_of[first_device(numbering, id, 0)] == HLO_NO_DEVICE)
			return refuse_count(numbering, "leaves out", id, error);
	return true;
}

HloDeviceSets *
hlo_collective_sets(const HloInstr *instr, const HloDevices *devices, GError **error)
{
	g_autoptr(HloDeviceSets) sets = g_new0(HloDeviceSets, 1);
	sets->n_devices = hlo_devices_total(devices);
	DeviceNumbering numbering = numbering_of(instr, devices);
	const HloGroups *groups = hlo_collective_groups(instr);
	bool filled = hlo_collective_is_permute(instr) ? fill_sources(sets, &numbering, groups, error)
	                                               : fill_sets(sets, &numbering, groups, error);
	return filled ? g_steal_pointer(&sets) : blame(instr, error);
}

void
hlo_device_sets_free(HloDeviceSets *sets)
{
	if (!sets)
		return;
	g_free(sets->members);
	g_free(sets->starts);
	g_free(sets->set_of);
	g_free(sets->position);
	g_free(sets->source);
	g_free(sets);
}

/* Summed over the distinct lists of groups; each costs 16 bytes. */
enum { MOST_CACHED_DEVICES = 1 << 25 };

struct HloSetsCache {
	HloDevices devices;
	GHashTable *by_groups;
};

/* What decides the sets of a collective. The text of its groups is interned. */
typedef struct {
	const char *groups;
	uintptr_t form;
} SetsKey;

static guint
hash_key(const void *key)
{
	return g_direct_hash(((const SetsKey *)key)->groups);
}

static gboolean
equal_keys(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(SetsKey)) == 0;
}

HloSetsCache *
hlo_sets_cache_new(const HloDevices *devices)
{
	HloSetsCache *cache = g_new0(HloSetsCache, 1);
	cache->devices = *devices;
	cache->by_groups =
	    g_hash_table_new_full(hash_key, equal_keys, g_free, (GDestroyNotify)hlo_device_sets_free);
	return cache;
}

void
hlo_sets_cache_free(HloSetsCache *cache)
{
	if (!cache)
		return;
	g_hash_table_unref(cache->by_groups);
	g_free(cache);
}

const HloDeviceSets *
hlo_sets_cache_get(HloSetsCache *cache, const HloInstr *instr, GError **error)
{
	const HloGroups *groups = hlo_collective_groups(instr);
	SetsKey key = { groups ? groups->text : NULL,
		        hlo_collective_mode(instr) << 4 |
		            hlo_instr_flag(instr, HLO_ATTR_USE_GLOBAL_DEVICE_IDS) << 3 |
		            hlo_collective_is_permute(instr) << 2 | is_in_place(instr) << 1 |
		            (instr->op == HLO_COLLECTIVE_BROADCAST) };
	HloDeviceSets *sets = g_hash_table_lookup(cache->by_groups, &key);
	if (sets)
		return sets;
	if (g_hash_table_size(cache->by_groups) * hlo_devices_total(&cache->devices) >= MOST_CACHED_DEVICES) {
		hlo_set_error(error,
		              "is past the limit of distinct groups for so many devices; try fewer devices");
		return blame(instr, error);
	}
	if ((sets = hlo_collective_sets(instr, &cache->devices, error)))
		g_hash_table_insert(cache->by_groups, g_memdup2(&key, sizeof key), sets);
	return sets;
}

HloOpcode
hlo_collective_family(const HloInstr *collective)
{
	switch (collective->op) {
	case HLO_ALL_REDUCE_START: return HLO_ALL_REDUCE;
	case HLO_ALL_GATHER_START: return HLO_ALL_GATHER;
	case HLO_COLLECTIVE_PERMUTE_START: return HLO_COLLECTIVE_PERMUTE;
	default: return collective->op;
	}
}

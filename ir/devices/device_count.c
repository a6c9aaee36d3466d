/* How many replicas and partitions a module runs on, and what says so. */
#include "ir/devices/collective.h"
#include "ir/graph/query.h"

const char *
hlo_axis_noun(HloAxis axis)
{
	return axis == HLO_REPLICAS ? "replica" : "partition";
}

bool
hlo_axis_from_name(const char *name, HloAxis *axis, GError **error)
{
	*axis = g_str_equal(name, "replicas") ? HLO_REPLICAS : HLO_PARTITIONS;
	return *axis == HLO_REPLICAS || g_str_equal(name, "partitions") ||
	       hlo_fail(error, "'%s' is no axis; give replicas or partitions", name);
}

const char *
hlo_count_origin_name(HloCountOrigin origin)
{
	static const char *const names[] = {
		[HLO_COUNT_UNKNOWN] = "unknown",       [HLO_COUNT_HEADER] = "header",
		[HLO_COUNT_SETTING] = "setting",       [HLO_COUNT_GROUPS] = "groups",
		[HLO_COUNT_LARGEST_ID] = "largest id", [HLO_COUNT_SHARDING] = "sharding",
		[HLO_COUNT_IMPLIED] = "implied",
	};
	return names[origin];
}

void
hlo_devices_append(GString *out, const HloDevices *devices, HloAxis axis)
{
	const HloDeviceCount *count = hlo_devices_along(devices, axis);
	const char *noun = hlo_axis_noun(axis);
	if (count->origin != HLO_COUNT_UNKNOWN)
		g_string_append_printf(out, "%" PRId64 " %s%s ", count->n, noun, count->n == 1 ? "" : "s");
	switch (count->origin) {
	case HLO_COUNT_UNKNOWN:
		g_string_append_printf(out, "several %ss (nothing gives the count; see :set %ss)", noun,
		                       noun);
		break;
	case HLO_COUNT_HEADER: g_string_append(out, "(from the header)"); break;
	case HLO_COUNT_SETTING: g_string_append_printf(out, "(from :set %ss)", noun); break;
	case HLO_COUNT_GROUPS:
		g_string_append_printf(out, "(from the groups of %%%s)", count->witness->name);
		break;
	case HLO_COUNT_LARGEST_ID:
		g_string_append_printf(out, "(guessed from the largest id in %%%s)", count->witness->name);
		break;
	case HLO_COUNT_SHARDING:
		g_string_append_printf(out, "(from the sharding of %%%s)", count->witness->name);
		break;
	case HLO_COUNT_IMPLIED:
		g_string_append_printf(out, "(implied by the %s)",
		                       count->witness ? "flattened ids"
		                                      : "header, which gives the other count");
		break;
	}
}

static bool
is_known(HloDeviceCount count)
{
	return count.origin != HLO_COUNT_UNKNOWN;
}

static HloDeviceCount
stated_count(int64_t header, int64_t setting)
{
	if (header > 0)
		return (HloDeviceCount){ header, HLO_COUNT_HEADER, NULL };
	if (setting > 0)
		return (HloDeviceCount){ setting, HLO_COUNT_SETTING, NULL };
	return (HloDeviceCount){ 1, HLO_COUNT_UNKNOWN, NULL };
}

/* What the collectives say of each kind of id. */
typedef struct {
	HloDeviceCount replicas, partitions, flattened;
} IdRanges;

static int64_t
ids_spanned(const HloDeviceList *list)
{
	if (!list->ids && !list->through)
		return (int64_t)list->count;
	int64_t largest = 0;
	for (size_t i = 0; i < list->count; i++) {
		int64_t id = hlo_device_list_at(list, i);
		largest = MAX(largest, id);
	}
	return MIN(largest, HLO_MAX_DEVICES) + 1;
}

static void
widen_range(IdRanges *ranges, const HloInstr *instr)
{
	const HloGroups *groups = hlo_collective_groups(instr);
	if (!groups)
		return;
	HloGroupMode mode = hlo_collective_mode(instr);
	HloDeviceCount *range = &ranges->replicas;
	if (mode == HLO_FLATTENED_ID)
		range = &ranges->flattened;
	else if (mode == HLO_CROSS_PARTITION)
		range = &ranges->partitions;

	bool names_all = !hlo_collective_is_permute(instr) && instr->op != HLO_COLLECTIVE_BROADCAST;
	int64_t n = ids_spanned(&groups->members);
	if (n > range->n || (n == range->n && names_all && range->origin != HLO_COUNT_GROUPS))
		*range = (HloDeviceCount){ n, names_all ? HLO_COUNT_GROUPS : HLO_COUNT_LARGEST_ID, instr };
}

static bool
is_certain(HloDeviceCount count)
{
	return is_known(count) && count.origin != HLO_COUNT_LARGEST_ID;
}

/* The count that makes up the flattened ids together with `other`. */
static HloDeviceCount
cofactor(HloDeviceCount flattened, HloDeviceCount other)
{
	flattened.n = (flattened.n + other.n - 1) / other.n;
	if (flattened.n == 1)
		flattened.origin = HLO_COUNT_IMPLIED;
	return flattened;
}

static void
count_from_groups(const HloModule *module, HloDevices *devices)
{
	HloDeviceCount unknown = stated_count(0, 0);
	IdRanges ranges = { unknown, unknown, unknown };
	HLO_EACH_WITH (instr, module, HLO_OP_COLLECTIVE)
		widen_range(&ranges, instr);
	if (!is_known(devices->replicas))
		devices->replicas = ranges.replicas;
	if (!is_known(devices->partitions))
		devices->partitions = ranges.partitions;
	if (!is_known(ranges.flattened))
		return;
	if (!is_certain(devices->partitions))
		devices->partitions = cofactor(ranges.flattened, devices->replicas);
	if (!is_certain(devices->replicas))
		devices->replicas = cofactor(ranges.flattened, devices->partitions);
}

static void
count_from_shardings(const HloComputation *entry, HloDeviceCount *partitions)
{
	for (size_t i = 0; i < entry->n_parameters; i++) {
		const HloInstr *parameter = entry->parameters[i];
		const HloSharding *sharding = hlo_instr_sharding(parameter);
		if (!sharding)
			continue;
		bool is_tuple = sharding->kind == HLO_SHARDING_TUPLE;
		for (size_t j = 0; j < (is_tuple ? sharding->n_leaves : 1); j++) {
			const HloSharding *leaf = is_tuple ? sharding->leaves[j] : sharding;
			if (leaf->kind == HLO_SHARDING_TILED && (int64_t)leaf->devices.count > partitions->n)
				*partitions = (HloDeviceCount){ (int64_t)leaf->devices.count,
					                        HLO_COUNT_SHARDING, parameter };
		}
	}
}

bool
hlo_module_devices(const HloModule *module, int64_t replicas, int64_t partitions, HloDevices *devices,
                   GError **error)
{
	HloDeviceCount *r = &devices->replicas, *p = &devices->partitions;
	*r = stated_count(hlo_module_replica_count(module), replicas);
	*p = stated_count(hlo_module_partition_count(module), partitions);
	if (!is_known(*r) || !is_known(*p))
		count_from_groups(module, devices);
	if (!is_certain(*p))
		count_from_shardings(module->entry, p);

	/* An XLA that prints one count leaves the other out only when it is 1. */
	if (r->origin == HLO_COUNT_HEADER && !is_known(*p))
		p->origin = HLO_COUNT_IMPLIED;
	if (p->origin == HLO_COUNT_HEADER && !is_known(*r))
		r->origin = HLO_COUNT_IMPLIED;

	if (r->n <= HLO_MAX_DEVICES && p->n <= HLO_MAX_DEVICES && r->n * p->n <= HLO_MAX_DEVICES)
		return true;
	g_autoptr(GString) counts = g_string_new(NULL);
	hlo_devices_append(counts, devices, HLO_REPLICAS);
	g_string_append(counts, " times ");
	hlo_devices_append(counts, devices, HLO_PARTITIONS);
	return hlo_fail(error, "%s: %s is past the limit of %d devices; check the counts", module->path,
	                counts->str, HLO_MAX_DEVICES);
}

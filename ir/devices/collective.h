/* How many devices run a module, and which of them a collective connects.
 * Device `r * partitions + p` is partition p of replica r. */
#ifndef HLOSH_IR_DEVICES_COLLECTIVE_H
#define HLOSH_IR_DEVICES_COLLECTIVE_H

#include "ir/graph/module.h"

typedef enum { HLO_REPLICAS, HLO_PARTITIONS } HloAxis;

/* "replica" or "partition". */
const char *hlo_axis_noun(HloAxis axis);
/* From "replicas" or "partitions". */
bool hlo_axis_from_name(const char *name, HloAxis *axis, GError **error);

typedef enum {
	HLO_COUNT_UNKNOWN, /* `n` is 1, which will do for a run; a proof must allow for several */
	HLO_COUNT_HEADER,
	HLO_COUNT_SETTING,
	HLO_COUNT_GROUPS,
	HLO_COUNT_LARGEST_ID, /* of a permute or a broadcast, which need not name every device: a guess */
	HLO_COUNT_SHARDING,   /* of an entry parameter */
	HLO_COUNT_IMPLIED,    /* 1: the header, or the flattened ids, account for all devices without it */
} HloCountOrigin;

typedef struct {
	int64_t n;
	HloCountOrigin origin;
	const HloInstr *witness; /* whose groups or sharding gave it, or NULL */
} HloDeviceCount;

typedef struct {
	HloDeviceCount replicas, partitions;
} HloDevices;

/* `replicas` and `partitions` are the user's settings, or 0; the header overrules them.
 * Fails past HLO_MAX_DEVICES. */
bool hlo_module_devices(const HloModule *module, int64_t replicas, int64_t partitions, HloDevices *devices,
                        GError **error);

static inline const HloDeviceCount *
hlo_devices_along(const HloDevices *devices, HloAxis axis)
{
	return axis == HLO_REPLICAS ? &devices->replicas : &devices->partitions;
}

static inline size_t
hlo_devices_total(const HloDevices *devices)
{
	return (size_t)(devices->replicas.n * devices->partitions.n);
}

/* "8 partitions (from the header)". */
void hlo_devices_append(GString *out, const HloDevices *devices, HloAxis axis);

/* "header", "setting", "groups", ... */
const char *hlo_count_origin_name(HloCountOrigin origin);

/* What the numbers in a collective's groups or pairs stand for. */
typedef enum {
	HLO_CROSS_REPLICA,
	HLO_CROSS_PARTITION,
	HLO_CROSS_REPLICA_AND_PARTITION,
	HLO_FLATTENED_ID,
} HloGroupMode;

/* These take an instruction with the trait HLO_OP_COLLECTIVE. */
HloGroupMode hlo_collective_mode(const HloInstr *instr);
bool hlo_collective_is_permute(const HloInstr *instr);
/* Its opcode, or for a start that of the plain form. */
HloOpcode hlo_collective_family(const HloInstr *collective);

/* Its replica groups or source-target pairs; NULL if it gives none. */
const HloGroups *hlo_collective_groups(const HloInstr *instr);

/* An all-to-all that sends each operand to one member, rather than a piece of its only one. */
bool hlo_all_to_all_is_tuple_form(const HloInstr *instr);

/* The opcode of its reducer, if that is one commutative operation on the two parameters; else HLO_UNKNOWN. */
HloOpcode hlo_collective_reduction(const HloInstr *instr);
bool hlo_reduction_is_idempotent(HloOpcode op);

/* "cross_replica", ... */
const char *hlo_group_mode_name(HloGroupMode mode);

enum { HLO_NO_DEVICE = -1 };

/* Who talks to whom, over all devices. */
typedef struct {
	size_t n_devices;

	/* All but permutes: the communicating sets, each in the order in which its data is combined. */
	size_t n_sets;
	size_t set_size;   /* 0 if they differ in size */
	int32_t *members;  /* all sets, one after another */
	int32_t *starts;   /* n_sets + 1 positions in `members` */
	int32_t *set_of;   /* by device; HLO_NO_DEVICE for one that a collective-broadcast leaves out */
	int32_t *position; /* by device: its place in its set */

	/* Permutes alone. By device: whom it receives from, or HLO_NO_DEVICE. With `slice_sizes` there
	 * may be several, and this is the last. */
	int32_t *source;
} HloDeviceSets;

/* Fails, naming the instruction and its place, if the groups overlap, leave a device out or exceed the
 * count. Costs time and memory by the device: for many collectives use the cache below. */
HloDeviceSets *hlo_collective_sets(const HloInstr *instr, const HloDevices *devices, GError **error);
void hlo_device_sets_free(HloDeviceSets *sets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HloDeviceSets, hlo_device_sets_free)

static inline size_t
hlo_device_set_size(const HloDeviceSets *sets, size_t set)
{
	return (size_t)(sets->starts[set + 1] - sets->starts[set]);
}

static inline const int32_t *
hlo_device_set_members(const HloDeviceSets *sets, size_t set)
{
	return sets->members + sets->starts[set];
}

/* Collectives with the same groups and mode share one HloDeviceSets, which the cache owns. */
typedef struct HloSetsCache HloSetsCache;

HloSetsCache *hlo_sets_cache_new(const HloDevices *devices);
void hlo_sets_cache_free(HloSetsCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HloSetsCache, hlo_sets_cache_free)

const HloDeviceSets *hlo_sets_cache_get(HloSetsCache *cache, const HloInstr *instr, GError **error);

#endif

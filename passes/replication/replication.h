/* Which devices are certain to hold the same value, for each leaf of each instruction.
 * The analysis is a snapshot: it borrows the module, and knows nothing of later edits. */
#ifndef HLOSH_PASSES_REPLICATION_REPLICATION_H
#define HLOSH_PASSES_REPLICATION_REPLICATION_H

#include "ir/devices/collective.h"
#include "ir/devices/mesh.h"
#include "ir/graph/label.h"

typedef struct Replication Replication;

typedef enum { REPLICATED, PARTIAL, UNIQUE } ReplicationKind;

/* A state: devices, split into the groups that agree. Within one analysis and axis, equal states are one
 * pointer. An axis of unknown length has two devices, which stand for any two. */
typedef struct {
	ReplicationKind kind;
	uint32_t id; /* dense; 0 is replicated */
	uint32_t n_devices, n_groups;
	const uint32_t *leader; /* by device: the lowest one of its group */
} Agreement;

/* Overrides the state of some leaves along one axis. */
typedef struct {
	const HloInstr *instr;
	size_t first_leaf, n_leaves;
	HloAxis axis;
	ReplicationKind kind;
	const HloGroups *groups; /* if PARTIAL */
} ReplicationAssumption;

/* All zero is a fine default. */
typedef struct {
	int64_t replicas, partitions;  /* the settings; 0 if unset */
	const char *pure_custom_calls; /* targets between commas, or NULL */
	const ReplicationAssumption *assumptions;
	size_t n_assumptions;
	const HloInstr *const *same_trips; /* loops declared to run equally often everywhere */
	size_t n_same_trips;
	const HloMesh *mesh; /* by whose axes groups are named, or NULL; borrowed */
} ReplicationOptions;

/* Fails on bad groups, past a limit, and on Ctrl-C. The module need not verify. */
Replication *replication_analyse(const HloModule *module, const ReplicationOptions *options, GError **error);
void replication_free(Replication *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replication, replication_free)

const HloDevices *replication_devices(const Replication *analysis);

/* Partitions if there are more than one, and otherwise replicas. */
HloAxis replication_default_axis(const Replication *analysis);

/* The entry, and what it runs by call, fusion, while, conditional or async-start; not reducers and the like.
 * The functions below take only instructions of these computations. */
bool replication_covers(const Replication *analysis, const HloComputation *computation);

/* Along one axis: two ids agree if they do whatever the other axis's id. */
const Agreement *replication_state(Replication *analysis, HloAxis axis, const HloInstr *instr, size_t leaf);

/* What holds for all of its leaves at once. */
const Agreement *replication_instr_state(Replication *analysis, HloAxis axis, const HloInstr *instr);

/* The state in which just the listed groups agree. Fails if they overlap or exceed the count. */
const Agreement *replication_state_of_groups(Replication *analysis, HloAxis axis, const HloGroups *groups,
                                             GError **error);

/* `state` splits none of the groups of `groups`. */
bool replication_is_within(Replication *analysis, HloAxis axis, const Agreement *state,
                           const Agreement *groups);

/* The whole claim, over all devices: those with the same number hold the same bits, each time that they both
 * run the instruction. Compare the numbers only with each other. */
uint32_t replication_class(const Replication *analysis, const HloInstr *instr, size_t leaf, int64_t replica,
                           int64_t partition);

/* Without the assumptions and `same_trips`, the state would be another. */
bool replication_is_assumed(Replication *analysis, HloAxis axis, const HloInstr *instr, size_t leaf);

/* That of its options, if it names groups by it. */
const HloMesh *replication_mesh(const Replication *analysis);

/* See hlo_find_unpartitioned. */
const HloInstr *replication_unpartitioned(Replication *analysis);

/* "replicated", "partial" or "unique". */
const char *replication_kind_name(ReplicationKind kind);

/* The kind, and for a partial state its groups in a form that fits a line: "partial [2,4]<=[8]". */
const char *replication_state_text(Replication *analysis, const Agreement *state);

/* { state, groups }, the latter only if it is partial. */
json_t *replication_state_json(Replication *analysis, const Agreement *state);

#endif

/* The devices that a collective names. A count that the header leaves open causes no error. */
#include "ir/devices/collective.h"
#include "ir/verify/checks/checks.h"

/* How many ids there are in this mode, or 0 if the header does not say. A count of 1 is XLA's default, which
 * dumps also show when the count is chosen later. */
static int64_t
known_id_count(const HloModule *module, HloGroupMode mode)
{
	int64_t replicas = CLAMP(hlo_module_replica_count(module), 1, HLO_MAX_DEVICES);
	int64_t partitions = CLAMP(hlo_module_partition_count(module), 1, HLO_MAX_DEVICES);
	int64_t count = mode == HLO_CROSS_PARTITION ? partitions : replicas;
	if (mode == HLO_FLATTENED_ID)
		count *= partitions;
	return count > 1 ? count : 0;
}

/* The groups hold each id from 0 up exactly once. An iota does so by its form. */
static bool
check_partition(Verifier *verifier, const HloInstr *instr, const HloGroups *groups, GError **error)
{
	const HloAttrKey key = HLO_ATTR_REPLICA_GROUPS;
	const HloDeviceList *members = &groups->members;
	if ((!members->ids && !members->through) || g_hash_table_contains(verifier->checked, groups))
		return true;
	for (size_t group = 0; group < groups->n_groups; group++)
		if (hlo_groups_size(groups, group) == 0)
			return reject_attr(instr, key, error, "no empty group");
	g_autofree bool *named = g_new0(bool, members->count);
	for (size_t i = 0; i < members->count; i++) {
		int64_t id = hlo_device_list_at(members, i);
		if ((uint64_t)id >= members->count || named[id])
			return reject_attr(instr, key, error, "each id from 0 to %zu once",
			                   members->count - 1);
		named[id] = true;
	}
	g_hash_table_add(verifier->checked, (void *)groups);
	return true;
}

/* How many pieces the shapes say that the data is made of, or 0 if they do not say. */
static int64_t
piece_count(const HloInstr *instr)
{
	HloInts dimensions = hlo_instr_ints(instr, HLO_ATTR_DIMENSIONS);
	if (instr->op == HLO_ALL_TO_ALL)
		return dimensions.n ? 0 : instr->n_operands;
	if (dimensions.n == 0 || instr->op == HLO_RAGGED_ALL_TO_ALL)
		return 0;
	const HloShape *results =
	    instr->op == HLO_ALL_GATHER_START ? instr->shape->elements[1] : instr->shape;
	int64_t before = operand_shape(instr, 0)->dims[dimensions.at[0]];
	int64_t after = hlo_shape_leaf(results, 0)->dims[dimensions.at[0]];
	return before > 0 && after > 0 ? MAX(before, after) / MIN(before, after) : 0;
}

/* `size` devices take part, or if `or_multiple` some multiple of that. */
static bool
check_pieces(Verifier *verifier, const HloInstr *instr, int64_t size, bool or_multiple, GError **error)
{
	HloInts split = hlo_instr_ints(instr, HLO_ATTR_DIMENSIONS);
	if (instr->op == HLO_ALL_TO_ALL && split.n && operand_shape(instr, 0)->dims[split.at[0]] % size != 0)
		return reject_operand(instr, 0, error, "a multiple of %" PRId64 " in dimension %" PRId64,
		                      size, split.at[0]);
	int64_t pieces = piece_count(instr);
	if (pieces == 0 || pieces == size || (or_multiple && pieces % size == 0))
		return true;
	g_autofree char *message = g_strdup_printf(
	    "pieces: expected %" PRId64 ", one for each device of a group, found %" PRId64, size, pieces);
	/* XLA lets groups of one pass. */
	if (size == 1)
		verifier_warn(verifier, instr, "%s", message);
	return size == 1 || hlo_fail(error, "%s", message);
}

static bool
check_replica_groups(Verifier *verifier, const HloInstr *instr, GError **error)
{
	const HloAttrKey key = HLO_ATTR_REPLICA_GROUPS;
	const HloGroups *groups = hlo_collective_groups(instr);
	HloGroupMode mode = hlo_collective_mode(instr);
	int64_t n_ids = known_id_count(verifier->module, mode), size = n_ids;
	if (groups) {
		bool reduces = instr->op == HLO_ALL_REDUCE || instr->op == HLO_ALL_REDUCE_START;
		if (!check_partition(verifier, instr, groups, error))
			return false;
		if (n_ids && (int64_t)groups->members.count != n_ids)
			return reject_attr(instr, key, error,
			                   "the %" PRId64 " ids that the header gives in mode %s", n_ids,
			                   hlo_group_mode_name(mode));
		if (!reduces && groups->starts)
			return reject_attr(instr, key, error, "groups of one size");
		size = (int64_t)hlo_groups_size(groups, 0);
	} else if (mode == HLO_FLATTENED_ID) {
		return reject_attr(instr, key, error, "groups, since use_global_device_ids is set");
	}
	bool spans_partitions = mode == HLO_CROSS_REPLICA_AND_PARTITION;
	int64_t partitions = spans_partitions ? known_id_count(verifier->module, HLO_CROSS_PARTITION) : 1;
	bool open = partitions == 0 || size == 0;
	return check_pieces(verifier, instr, MAX(size, 1) * MAX(partitions, 1), open, error);
}

/* In place, a permute has offsets for several slices, and a device may send or receive one of each. */
static size_t
slices_per_device(const HloInstr *instr, size_t side)
{
	if (!hlo_instr_attr(instr, HLO_ATTR_SLICE_SIZE_LISTS))
		return 1;
	const HloShape *offsets = operand_shape(instr, 2 + side);
	if (hlo_shape_is_tuple(operand_shape(instr, side)) && offsets->n_elements)
		offsets = offsets->elements[0];
	bool several = offsets->n_elements && hlo_shape_is_tuple(offsets->elements[0]);
	return several ? offsets->n_elements : 1;
}

/* Side 0 is the sources, and side 1 the targets. */
static bool
check_side(const Verifier *verifier, const HloInstr *instr, size_t side, GError **error)
{
	const HloAttrKey key = HLO_ATTR_SOURCE_TARGET_PAIRS;
	const HloGroups *pairs = hlo_collective_groups(instr);
	int64_t n_ids = known_id_count(verifier->module, hlo_collective_mode(instr)), overused = -1;
	size_t most = slices_per_device(instr, side);
	g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);
	for (size_t i = 0; pairs && i < pairs->n_groups; i++) {
		if (hlo_groups_size(pairs, i) != 2)
			return reject_attr(instr, key, error, "pairs");
		int64_t id = hlo_groups_member(pairs, i, side);
		if (id < 0)
			return reject_attr(instr, key, error, "no negative id");
		if (n_ids && id >= n_ids)
			return reject_attr(instr, key, error, "ids below the header's %" PRId64, n_ids);
		size_t n_uses = GPOINTER_TO_SIZE(g_hash_table_lookup(uses, GSIZE_TO_POINTER(id))) + 1;
		g_hash_table_insert(uses, GSIZE_TO_POINTER(id), GSIZE_TO_POINTER(n_uses));
		if (n_uses > most && (overused < 0 || id < overused))
			overused = id;
	}
	return overused < 0 || reject_attr(instr, key, error, "%" PRId64 " to be the %s of at most %zu",
	                                   overused, side ? "target" : "source", most);
}

/* All-reduces are matched up across modules, so either all fix their layout or none does. */
static bool
check_constrained_alike(Verifier *verifier, const HloInstr *instr, GError **error)
{
	if (!verifier->first_all_reduce)
		verifier->first_all_reduce = instr;
	bool expected = hlo_instr_flag(verifier->first_all_reduce, HLO_ATTR_CONSTRAIN_LAYOUT);
	return hlo_instr_flag(instr, HLO_ATTR_CONSTRAIN_LAYOUT) == expected ||
	       reject_attr(instr, HLO_ATTR_CONSTRAIN_LAYOUT, error, "%s, as on %%%s",
	                   expected ? "true" : "false", verifier->first_all_reduce->name);
}

/* The operands of an all-to-all land in each other's places. */
static bool
check_exchangeable(const HloInstr *instr, GError **error)
{
	const HloLayout *first = operand_shape(instr, 0)->layout->bare;
	for (size_t i = 1; i < instr->n_operands; i++)
		if (operand_shape(instr, i)->layout->bare != first)
			return hlo_fail(
			    error, "layout of operand %zu (%%%s): expected %s, like operand 0, found %s", i,
			    instr->operands[i]->name, first->text, operand_shape(instr, i)->layout->text);
	return true;
}

bool
check_groups(Verifier *verifier, const HloInstr *instr, GError **error)
{
	if (hlo_instr_flag(instr, HLO_ATTR_USE_GLOBAL_DEVICE_IDS) &&
	    !hlo_instr_attr(instr, HLO_ATTR_CHANNEL_ID))
		return reject_attr(instr, HLO_ATTR_CHANNEL_ID, error,
		                   "one, since use_global_device_ids is set");
	if (hlo_collective_is_permute(instr))
		return check_side(verifier, instr, 0, error) && check_side(verifier, instr, 1, error);
	if (instr->op == HLO_ALL_REDUCE && !check_constrained_alike(verifier, instr, error))
		return false;
	if (instr->op == HLO_ALL_TO_ALL && !check_exchangeable(instr, error))
		return false;
	/* A broadcast may leave devices out. */
	return instr->op == HLO_COLLECTIVE_BROADCAST || check_replica_groups(verifier, instr, error);
}

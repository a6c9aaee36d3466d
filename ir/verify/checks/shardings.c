/* A sharding against its shape, its devices, and the shardings that must equal it. */
#include "ir/verify/checks/checks.h"

static bool
check_devices(Verifier *verifier, const HloInstr *instr, const HloSharding *sharding, GError **error)
{
	if (!sharding->devices.ids || g_hash_table_contains(verifier->checked, sharding))
		return true;
	g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
	for (size_t i = 0; i < sharding->devices.count; i++)
		if (!g_hash_table_add(seen, (void *)&sharding->devices.ids[i]))
			return reject_attr(instr, HLO_ATTR_SHARDING, error,
			                   "device %" PRId64 " to hold one tile", sharding->devices.ids[i]);
	g_hash_table_add(verifier->checked, (void *)sharding);
	return true;
}

static bool
check_leaves(Verifier *verifier, const HloInstr *instr, const HloSharding *sharding, GError **error)
{
	const HloShape *shape = instr->shape;
	if (!hlo_shape_is_tuple(shape) && sharding->kind == HLO_SHARDING_TUPLE)
		return reject_attr(instr, HLO_ATTR_SHARDING, error, "one sharding for %s",
		                   hlo_shape_brief(shape));
	for (size_t leaf = 0; leaf < shape->n_leaves; leaf++) {
		const HloSharding *entry = hlo_sharding_leaf(sharding, shape, leaf);
		const HloShape *array = hlo_shape_leaf(shape, leaf);
		if (!entry)
			return reject_attr(instr, HLO_ATTR_SHARDING, error, "an entry for each leaf of %s",
			                   hlo_shape_brief(shape));
		if (entry->kind != HLO_SHARDING_TILED || !hlo_shape_is_array(array))
			continue;
		if (entry->tiles.n != array->rank + entry->subgroups.n)
			return reject_attr(instr, HLO_ATTR_SHARDING, error,
			                   "a tile count for each dimension of %s", hlo_shape_brief(array));
		if (!check_devices(verifier, instr, entry, error))
			return false;
	}
	return true;
}

static bool
same_on_each_leaf(const HloSharding *a, const HloSharding *b, const HloShape *shape)
{
	for (size_t leaf = 0; a != b && leaf < shape->n_leaves; leaf++)
		if (!hlo_sharding_equal(hlo_sharding_leaf(a, shape, leaf), hlo_sharding_leaf(b, shape, leaf)))
			return false;
	return true;
}

/* `instr` holds the same value as `*first`, the first of its kind that has a sharding. */
static bool
check_agrees(const HloInstr **first, const HloInstr *instr, GError **error)
{
	const HloSharding *sharding = hlo_instr_sharding(instr);
	if (sharding && !*first)
		*first = instr;
	if (!sharding || same_on_each_leaf(hlo_instr_sharding(*first), sharding, instr->shape))
		return true;
	return hlo_fail(error, "sharding of %%%s: expected %s, like %%%s, found %s", instr->name,
	                hlo_instr_sharding(*first)->text, (*first)->name, sharding->text);
}

/* A loop's state, and a conditional's result, have one sharding wherever it is written. */
static bool
check_control_flow(const HloInstr *instr, GError **error)
{
	const HloInstr *first = hlo_instr_sharding(instr) ? instr : NULL;
	bool is_loop = instr->op == HLO_WHILE;
	for (size_t i = 0; i < instr->n_called; i++) {
		const HloComputation *callee = instr->called[i];
		if (is_loop && callee->n_parameters == 1 &&
		    !check_agrees(&first, callee->parameters[0], error))
			return false;
		if ((!is_loop || i == HLO_WHILE_BODY) && !check_agrees(&first, callee->root, error))
			return false;
	}
	return true;
}

bool
check_sharding(Verifier *verifier, const HloInstr *instr, GError **error)
{
	const HloSharding *sharding = hlo_instr_sharding(instr);
	/* An outfeed's describes what it sends. */
	if (sharding && instr->op != HLO_OUTFEED && !check_leaves(verifier, instr, sharding, error))
		return false;
	return (instr->op != HLO_WHILE && instr->op != HLO_CONDITIONAL) || check_control_flow(instr, error);
}

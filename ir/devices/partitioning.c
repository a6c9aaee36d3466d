#include "ir/devices/partitioning.h"

#include "ir/graph/query.h"

HloBorder
hlo_instr_border(const HloInstr *instr)
{
	if (hlo_instr_is_custom_call(instr, "SPMDFullToShardShape") ||
	    hlo_instr_is_custom_call(instr, "xla.sdy.GlobalToLocalShape"))
		return HLO_ENTERS_MANUAL;
	return hlo_instr_is_custom_call(instr, "SPMDShardToFullShape") ||
	               hlo_instr_is_custom_call(instr, "xla.sdy.LocalToGlobalShape")
	           ? HLO_LEAVES_MANUAL
	           : HLO_NO_BORDER;
}

bool
hlo_instr_annotates_sharding(const HloInstr *instr)
{
	const HloAttr *target =
	    instr->op == HLO_CUSTOM_CALL ? hlo_instr_attr(instr, HLO_ATTR_CUSTOM_CALL_TARGET) : NULL;
	return target && (g_str_equal(target->string, "Sharding") ||
	                  g_str_has_prefix(target->string, "xla.sdy") || hlo_instr_border(instr));
}

bool
hlo_module_is_partitioned(const HloModule *module)
{
	return strstr(module->entry->name, "_spmd") != NULL;
}

const HloShape *
hlo_parameter_whole_shape(const HloInstr *parameter)
{
	const HloShape *tile = parameter->shape;
	const HloSharding *sharding = hlo_instr_sharding(parameter);
	if (!hlo_module_is_partitioned(parameter->computation->module) || !hlo_shape_is_array(tile) ||
	    tile->dynamic || !sharding || sharding->kind != HLO_SHARDING_TILED ||
	    sharding->tiles.n != tile->rank + sharding->subgroups.n)
		return NULL;
	for (size_t i = 0; i < sharding->subgroups.n; i++)
		if (sharding->subgroups.at[i] != HLO_SHARDING_REPLICATED)
			return NULL;
	g_autofree int64_t *dims = g_new(int64_t, tile->rank);
	for (size_t d = 0; d < tile->rank; d++)
		dims[d] = saturating_product(tile->dims[d], sharding->tiles.at[d]);
	return hlo_shape_array(tile->type, (HloInts){ dims, tile->rank });
}

/* Where values enter and leave the module, shardings stay after partitioning. */
static bool
is_tiled_inside(const HloInstr *instr)
{
	if (instr->op == HLO_PARAMETER || instr->op == HLO_INFEED || instr->op == HLO_OUTFEED ||
	    instr == instr->computation->module->entry->root)
		return false;
	const HloSharding *sharding = hlo_instr_sharding(instr);
	return sharding && sharding->kind == HLO_SHARDING_TILED;
}

const HloInstr *
hlo_find_unpartitioned(const HloModule *module)
{
	const HloInstr *first = NULL;
	HLO_EACH_OF (call, module, HLO_CUSTOM_CALL)
		if (hlo_instr_annotates_sharding(call) &&
		    (!first || hlo_instr_compare_order(&call, &first) < 0))
			first = call;
	/* XLA leaves stray shardings on copies of parameters, so a schedule or a collective between
	 * partitions outweighs them. */
	if (first || hlo_module_is_scheduled(module) || hlo_module_is_partitioned(module))
		return first;
	HLO_EACH_WITH (instr, module, HLO_OP_COLLECTIVE)
		if (hlo_collective_mode(instr) != HLO_CROSS_REPLICA)
			return NULL;
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			if (is_tiled_inside(instr))
				return instr;
	return NULL;
}

bool
hlo_module_seems_unpartitioned(const HloModule *module)
{
	if (hlo_find_unpartitioned(module))
		return true;
	if (hlo_module_is_scheduled(module) || hlo_module_is_partitioned(module))
		return false;
	HLO_EACH_WITH (instr, module, HLO_OP_COLLECTIVE)
		if (hlo_collective_mode(instr) != HLO_CROSS_REPLICA)
			return false;
	HLO_EACH_INSTR (instr, module->entry) {
		const HloSharding *sharding = hlo_instr_sharding(instr);
		for (size_t leaf = 0; sharding && leaf < instr->shape->n_leaves; leaf++) {
			const HloSharding *part = hlo_sharding_leaf(sharding, instr->shape, leaf);
			if (part && part->kind == HLO_SHARDING_TILED)
				return true;
		}
	}
	return false;
}

bool
hlo_sharding_is_free(const HloModule *module, HloAttrKey key, size_t position)
{
	const HloAttr *flags = hlo_attrs_find(module->attrs, key);
	position = flags && flags->ints.n == 1 ? 0 : position;
	return flags && position < flags->ints.n && flags->ints.at[position];
}

/* Some releases of JAX put it on the call between the borders. */
static const char *
border_attribute(const HloInstr *border, const char *key)
{
	bool enters = hlo_instr_border(border) == HLO_ENTERS_MANUAL;
	for (const HloInstr *at = border; at;) {
		const char *value = hlo_instr_frontend_attribute(at, key);
		if (value || (at != border && at->op != HLO_GET_TUPLE_ELEMENT))
			return value;
		at = enters           ? (at->n_uses ? at->uses[0].user : NULL)
		     : at->n_operands ? at->operands[0]
		                      : NULL;
	}
	return NULL;
}

bool
hlo_border_spec(const HloMesh *mesh, const HloInstr *border, size_t operand, HloSpec *spec)
{
	bool enters = hlo_instr_border(border) == HLO_ENTERS_MANUAL;
	const char *shardings =
	    border_attribute(border, enters ? "xla.sdy.in_shardings" : "xla.sdy.out_shardings");
	const HloModule *module = border->computation->module;
	HloSpec outside, inside = { .manual = hlo_mesh_all_axes(mesh) };
	if (shardings) {
		if (!hlo_spec_of_shardy(module, mesh, shardings, operand, &outside))
			return false;
		inside.manual = hlo_axes_of_shardy(
		    module, mesh, border_attribute(border, "xla.sdy.manual_axes"), shardings);
	} else {
		const HloSharding *given = hlo_instr_sharding(border->operands[operand]),
		                  *own = hlo_instr_sharding(border);
		if (!hlo_spec_of(mesh, enters ? given : own, &outside) ||
		    ((enters ? own : given) && !hlo_spec_of(mesh, enters ? own : given, &inside)))
			return false;
	}
	*spec = hlo_spec_along(&outside, inside.manual & ~outside.manual);
	spec->manual = inside.manual & ~outside.manual;
	return true;
}

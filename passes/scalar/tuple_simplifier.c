/* Short-cuts values that are only packed and unpacked, as XLA's tuple simplifier does.
 * Keeps layouts and shardings. One sweep is enough, since operands come first. */
#include "passes/core/pass.h"
#include "passes/core/replace.h"

static bool
forward_element(Rewrite *rw, HloInstr *access)
{
	const HloInstr *tuple = access->operands[0];
	if (tuple->op != HLO_TUPLE)
		return false;
	int64_t index = hlo_instr_int(access, HLO_ATTR_INDEX, 0);
	HloInstr *element = tuple->operands[index];
	rewrite_begin(rw, "element-of-tuple", access);
	if (hlo_instr_is_opaque(tuple))
		return rewrite_decline(rw, "%%%s has an attribute that hlosh does not know", tuple->name);
	if (!require_forwardable(rw, access, element))
		return false;
	replace_and_clean(rw, access, element);
	return rewrite_done(rw, "element %" PRId64 " of %%%s is %%%s", index, tuple->name, element->name);
}

/* The tuple from which all its operands are taken, or NULL. */
static HloInstr *
common_source(const HloInstr *tuple)
{
	HloInstr *source = NULL;
	for (size_t i = 0; i < tuple->n_operands; i++) {
		const HloInstr *access = tuple->operands[i];
		if (access->op != HLO_GET_TUPLE_ELEMENT || (source && access->operands[0] != source))
			return NULL;
		source = access->operands[0];
	}
	return source;
}

static bool
require_plain_access(Rewrite *rw, const HloInstr *access, size_t position)
{
	const HloInstr *source = access->operands[0];
	int64_t index = hlo_instr_int(access, HLO_ATTR_INDEX, 0);
	if (index != (int64_t)position)
		return rewrite_decline(rw, "its element %zu is element %" PRId64 " of %%%s", position, index,
		                       source->name);
	if (hlo_instr_is_opaque(access) || hlo_instr_has_control_edges(access))
		return rewrite_decline(rw, "%%%s cannot be bypassed: %s", access->name,
		                       why_must_stay(access));

	const HloSharding *wanted = hlo_instr_sharding(access), *whole = hlo_instr_sharding(source);
	if (wanted && whole &&
	    !hlo_sharding_equal(wanted, hlo_sharding_element(whole, source->shape, position)))
		return rewrite_decline(rw, "%%%s reshards its element", access->name);
	return true;
}

static bool
reuse_whole_tuple(Rewrite *rw, HloInstr *tuple)
{
	HloInstr *source = common_source(tuple);
	if (!source)
		return false;
	rewrite_begin(rw, "repacked-tuple", tuple);
	if (tuple->n_operands != source->shape->n_elements)
		return rewrite_decline(rw, "it has %" PRIu32 " elements and %%%s has %zu", tuple->n_operands,
		                       source->name, source->shape->n_elements);
	for (size_t i = 0; i < tuple->n_operands; i++)
		if (!require_plain_access(rw, tuple->operands[i], i))
			return false;
	if (!require_forwardable(rw, tuple, source))
		return false;
	replace_and_clean(rw, tuple, source);
	return rewrite_done(rw, "it packs the elements of %%%s again, in order", source->name);
}

static bool
simplify_tuple(Rewrite *rw, HloInstr *instr)
{
	if (instr->op == HLO_GET_TUPLE_ELEMENT)
		return forward_element(rw, instr);
	return instr->op == HLO_TUPLE && reuse_whole_tuple(rw, instr);
}

static char *
explain(const HloInstr *instr)
{
	if (instr->op == HLO_GET_TUPLE_ELEMENT)
		return g_strdup_printf("%%%s is not a tuple instruction", instr->operands[0]->name);
	return instr->op == HLO_TUPLE ? g_strdup("its elements are not all taken from one other tuple")
	                              : NULL;
}

const Pass pass_tuple_simplifier = {
	.name = "tuple-simplifier",
	.summary = "Bypass tuples that are only packed and unpacked",
	.rule = simplify_tuple,
	.explain = explain,
};

#include "passes/scalar/cse_explain.h"

#include "ir/graph/query.h"

/* Among the instructions of its opcode, the one that shares most of its operands. */
static const HloInstr *
nearest_relative(const HloInstr *instr)
{
	const HloInstr *nearest = NULL;
	size_t most_shared = 0;
	HLO_EACH_INSTR (other, instr->computation) {
		if (other == instr || other->op != instr->op || other->n_operands != instr->n_operands)
			continue;
		size_t shared = 0;
		for (size_t i = 0; i < instr->n_operands; i++)
			shared += other->operands[i] == instr->operands[i];
		if (shared > most_shared) {
			most_shared = shared;
			nearest = other;
		}
	}
	return nearest;
}

static const char *
differing_attribute(const HloInstr *a, const HloInstr *b)
{
	for (size_t i = 0; i < a->attrs.n; i++) {
		const HloAttr *attr = a->attrs.at[i];
		if (!hlo_attr_only_annotates(attr->key) &&
		    !hlo_attr_equal(attr, hlo_instr_attr(b, attr->key)))
			return hlo_attr_name(attr);
	}
	return NULL;
}

char *
cse_explain(const HloInstr *instr)
{
	const HloInstr *other = nearest_relative(instr);
	if (!other)
		return g_strdup_printf("no other %s in %%%s has the same %s", hlo_instr_opcode_name(instr),
		                       instr->computation->name, instr->n_operands ? "operands" : "value");
	for (size_t i = 0; i < instr->n_operands; i++)
		if (instr->operands[i] != other->operands[i])
			return g_strdup_printf("the nearest is %%%s, whose operand %zu is %%%s, not %%%s",
			                       other->name, i, other->operands[i]->name,
			                       instr->operands[i]->name);
	const char *difference = differing_attribute(instr, other);
	if (!difference)
		difference = differing_attribute(other, instr);
	if (!difference && !hlo_shape_equal_with_layout(instr->shape, other->shape))
		difference = hlo_shape_compatible(instr->shape, other->shape) ? "layout" : "shape";
	if (difference)
		return g_strdup_printf("the nearest is %%%s, which differs in its %s", other->name,
		                       difference);
	return g_strdup_printf("the nearest is %%%s, which %s", other->name,
	                       instr->n_called ? "calls something else, or must stay" : "must stay");
}

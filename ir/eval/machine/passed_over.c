#include "ir/eval/machine/passed_over.h"

#include "ir/devices/partitioning.h"
#include "ir/graph/query.h"

static bool
holds_data(const HloShape *shape)
{
	for (size_t i = 0; i < shape->n_elements; i++)
		if (holds_data(shape->elements[i]))
			return true;
	return hlo_shape_is_array(shape) && shape->count != 0;
}

bool
hlo_instr_is_passed_over(const HloInstr *instr)
{
	if (instr->op == HLO_RECV && instr->shape->n_elements > 0)
		return hlo_instr_flag(instr, HLO_ATTR_IS_HOST_TRANSFER) &&
		       !holds_data(instr->shape->elements[0]);
	return instr->op == HLO_CUSTOM_CALL && !holds_data(instr->shape);
}

GPtrArray *
hlo_module_passed_over(const HloModule *module)
{
	GPtrArray *calls = g_ptr_array_new();
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			if (hlo_instr_is_passed_over(instr) && !hlo_instr_annotates_sharding(instr))
				g_ptr_array_add(calls, instr);
	return calls;
}

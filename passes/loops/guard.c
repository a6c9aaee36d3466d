#include "passes/loops/guard.h"

#include "passes/calls/inline.h"

bool
can_guard(Effects *effects, const HloInstr *loop, const HloInstr *instr)
{
	for (size_t i = 0; i < instr->n_operands; i++)
		if (!hlo_shape_is_array(instr->operands[i]->shape))
			return false;
	return instr->n_operands < HLO_MAX_LEAVES && hlo_shape_is_array(instr->shape) &&
	       !instr->shape->dynamic && !hlo_instr_sharding(instr) &&
	       !effects_of_computation(effects, loop->called[HLO_WHILE_CONDITION]);
}

HloInstr *
add_first_test(HloInstr *loop)
{
	HloComputation *condition = loop->called[HLO_WHILE_CONDITION];
	HloInstr *first = loop->operands[0];
	HloNewInstr same = hlo_instr_like(first);
	g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
	g_hash_table_insert(copies, condition->parameters[0], hlo_add(loop->computation, first, &same));
	HLO_EACH_INSTR (instr, condition)
		if (instr->op != HLO_PARAMETER)
			copy_instr(instr, first, copies, false);
	return g_hash_table_lookup(copies, condition->root);
}

static HloInstr *
add_branch_parameter(const HloInstr *operands, const char *name)
{
	HloComputation *branch = hlo_add_computation(operands->computation, name);
	return hlo_add(branch, NULL, &(HloNewInstr){ .op = HLO_PARAMETER, .shape = operands->shape });
}

static HloComputation *
add_running_branch(const HloInstr *instr, const HloInstr *operands)
{
	HloInstr *parameter = add_branch_parameter(operands, "if_loop_runs");
	g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
	for (size_t i = 0; i < instr->n_operands; i++)
		g_hash_table_insert(copies, instr->operands[i], add_element_access(parameter, i, NULL));
	hlo_set_root(parameter->computation, copy_instr(instr, parameter, copies, false));
	return parameter->computation;
}

static HloComputation *
add_idle_branch(const HloShape *shape, const HloInstr *operands)
{
	HloComputation *branch = add_branch_parameter(operands, "if_loop_is_skipped")->computation;
	const HloShape *scalar = hlo_shape_scalar(shape->type);
	const HloLiteral *value = hlo_literal_new(&branch->module->arena, scalar);
	HloInstr *zero =
	    hlo_add(branch, NULL, &(HloNewInstr){ .op = HLO_CONSTANT, .shape = scalar, .literal = value });
	HloNewInstr zeros = { .op = HLO_BROADCAST,
		              .shape = shape,
		              HLO_OPERANDS(zero),
		              HLO_WITH_ATTRS(hlo_attr_of_ints(HLO_ATTR_DIMENSIONS, (HloInts){ 0 })) };
	hlo_set_root(branch, hlo_add(branch, NULL, &zeros));
	return branch;
}

void
copy_guarded(const HloInstr *instr, HloInstr *before, GHashTable *copies, HloInstr *test)
{
	g_autofree HloInstr **values = g_new(HloInstr *, instr->n_operands);
	g_autofree const HloShape **shapes = g_new(const HloShape *, instr->n_operands);
	for (size_t i = 0; i < instr->n_operands; i++) {
		values[i] = g_hash_table_lookup(copies, instr->operands[i]);
		shapes[i] = values[i]->shape;
	}
	HloInstr *operands = hlo_add(before->computation, before,
	                             &(HloNewInstr){ .op = HLO_TUPLE,
	                                             .shape = hlo_shape_tuple(shapes, instr->n_operands),
	                                             .operands = values,
	                                             .n_operands = instr->n_operands });
	HloComputation *running = add_running_branch(instr, operands);
	HloComputation *branches[] = { running, add_idle_branch(instr->shape, operands) };
	HloNewInstr choice = { .op = HLO_CONDITIONAL,
		               .shape = instr->shape,
		               HLO_OPERANDS(test, operands, operands),
		               .called = branches,
		               .n_called = G_N_ELEMENTS(branches),
		               .origin = instr };
	g_hash_table_insert(copies, (HloInstr *)instr, hlo_add(before->computation, before, &choice));
}

#include "ir/cut/copy.h"

#include "ir/graph/graph.h"
#include "ir/graph/query.h"
#include "ir/text/print.h"

ModuleCopy
copy_new(const HloModule *original)
{
	HloModule *module = graph_new_module();
	module->name = original->name;
	module->source = g_bytes_new_static("", 0);
	return (ModuleCopy){
		.module = module,
		.instrs = g_new0(HloInstr *, hlo_module_instr_ids(original)),
		.computations = g_new0(HloComputation *, hlo_module_computation_ids(original)),
	};
}

void
copy_clear(ModuleCopy *copy)
{
	hlo_module_unref(copy->module);
	g_free(copy->instrs);
	g_free(copy->computations);
}

HloComputation *
copy_computation(ModuleCopy *copy, const HloComputation *original, const char *name)
{
	HloComputation *computation = graph_new_computation(copy->module);
	if (name)
		graph_name_computation(computation, hlo_text(name));
	computation->thread = original->thread;
	graph_insert_computation(computation, NULL);
	return copy->computations[original->id] = computation;
}

HloInstr *
copy_add(HloComputation *computation, HloOpcode op, const HloShape *shape, HloInstr *const *operands,
         size_t n_operands)
{
	HloInstr *instr = graph_new_instr(computation, op);
	instr->shape = shape;
	instr->operands = graph_new_operands(computation->module, operands, n_operands);
	instr->n_operands = (uint32_t)n_operands;
	if (op == HLO_PARAMETER)
		instr->parameter_number = computation->n_parameters;
	graph_insert_instr(instr, NULL);
	graph_connect_parameter(instr, true);
	return instr;
}

static void
copy_control(ModuleCopy *copy, const HloControl *original, HloInstr *instr)
{
	HloControl *control = graph_control(instr);
	control->predecessors = hlo_arena_new(&copy->module->arena, HloInstr *, original->n_predecessors);
	for (size_t i = 0; i < original->n_predecessors; i++)
		if (copy->instrs[original->predecessors[i]->id])
			control->predecessors[control->n_predecessors++] =
			    copy->instrs[original->predecessors[i]->id];
}

HloInstr *
copy_over(ModuleCopy *copy, const HloInstr *original, const char *name)
{
	HloInstr *instr = graph_new_instr(copy->computations[original->computation->id], original->op);
	instr->shape = original->shape;
	if (name)
		graph_name_instr(instr, hlo_text(name));
	instr->operands = hlo_arena_new(&copy->module->arena, HloInstr *, original->n_operands);
	for (; instr->n_operands < original->n_operands; instr->n_operands++)
		instr->operands[instr->n_operands] = copy->instrs[original->operands[instr->n_operands]->id];
	instr->called = hlo_arena_new(&copy->module->arena, HloComputation *, original->n_called);
	for (; instr->n_called < original->n_called; instr->n_called++)
		instr->called[instr->n_called] = copy->computations[original->called[instr->n_called]->id];
	if (original->control)
		copy_control(copy, original->control, instr);

	/* Asynchronous operations are written without sugar. */
	bool sugared = original->op == HLO_ASYNC_UPDATE || original->op == HLO_ASYNC_DONE;
	instr->attrs = sugared
	                   ? graph_attrs_with(copy->module, original->attrs, HLO_ATTR_OPCODE_SPELLING, NULL)
	                   : original->attrs;
	if (original->op == HLO_CONSTANT)
		instr->literal = original->literal;
	else
		instr->parameter_number = original->parameter_number;
	graph_insert_instr(instr, NULL);
	graph_connect_parameter(instr, true);
	return copy->instrs[original->id] = instr;
}

HloAttrs
copy_attrs(ModuleCopy *copy, HloAttrs attrs, const HloAttr *(*filter)(const HloAttr *))
{
	const HloAttr **kept = hlo_arena_new(&copy->module->arena, const HloAttr *, attrs.n);
	size_t count = 0;
	for (size_t i = 0; i < attrs.n; i++) {
		const HloAttr *attr = filter(attrs.at[i]);
		if (attr)
			kept[count++] = attr;
	}
	return (HloAttrs){ kept, count };
}

void
copy_set_attr(ModuleCopy *copy, HloAttrs *attrs, const HloAttr *attr)
{
	*attrs = graph_attrs_with(copy->module, *attrs, attr->key, attr);
}

GBytes *
copy_text(ModuleCopy *copy)
{
	HLO_EACH_COMPUTATION (computation, copy->module) {
		if (!computation->name)
			graph_name_computation_freshly(
			    computation, computation == copy->module->entry ? "main" : "computation");
		HLO_EACH_INSTR (instr, computation)
			if (!instr->name)
				graph_name_instr_freshly(instr, hlo_instr_opcode_name(instr));
	}
	return hlo_module_modern_text(copy->module);
}

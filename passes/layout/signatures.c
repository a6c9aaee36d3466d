/* Signatures: the layouts of a computation's parameters and result, which outlast a round. */
#include "ir/types/shape_match.h"
#include "passes/layout/solver.h"

const HloLayout *
without_memory_space(const HloLayout *layout)
{
	if (layout->extras.memory_space == 0)
		return layout;
	HloLayoutExtras extras = layout->extras;
	extras.memory_space = 0;
	return hlo_layout(hlo_layout_order(layout), &extras);
}

Constraint *
signature_at(const LayoutSolver *s, LayoutPlace place)
{
	const LayoutScope *scope = scope_of(s, place.instr->computation);
	return (place.position == AT_RESULT ? scope->result
	                                    : scope->parameters[place.instr->parameter_number]) +
	       place.leaf;
}

void
set_signature(LayoutSolver *s, LayoutPlace place, LayoutRequest request)
{
	Constraint *choice = signature_at(s, place);
	bool is_news = request.layout && request.layout->rank > 1 &&
	               (!choice->layout || choice->layout->bare != request.layout->bare);
	if (is_news || (request.rule == RULE_PIN && request.layout))
		choice->step =
		    solver_mention(s, place, request, is_news && choice->layout ? choice->step : 0);
	choice->layout = request.layout;
}

static bool
declare(LayoutSolver *s, LayoutPlace place, const HloShape *declared, GError **error)
{
	if (!have_same_dims(declared, place.instr->shape) ||
	    !hlo_shapes_match(declared, place.instr->shape, HLO_MATCH_EXACT_TYPES))
		return hlo_fail(error,
		                "the entry layout gives %s for %%%s, which is %s; correct the header's "
		                "entry_computation_layout, or drop it",
		                hlo_shape_text(declared), place.instr->name,
		                hlo_shape_text(place.instr->shape));
	for (; place.leaf < declared->n_leaves; place.leaf++) {
		const HloLayout *layout = hlo_shape_leaf(declared, place.leaf)->layout;
		/* Where the guide departs from the entry layout, XLA was free to choose. */
		const HloLayout *chosen = layout ? guide_layout(s, place) : NULL;
		if (!signature_at(s, place)->locked && (!chosen || chosen->bare == layout->bare))
			set_signature(s, place,
			              (LayoutRequest){ .layout = layout, .rule = RULE_ENTRY_LAYOUT });
		s->scopes[place.instr->computation->id].has_signature |=
		    signature_at(s, place)->layout != NULL;
	}
	return true;
}

bool
start_signatures(LayoutSolver *s, GError **error)
{
	HloComputation *entry = s->module->entry;
	HloSignature declared = hlo_module_entry_layout(s->module);
	if (declared.parameters && declared.parameters->n_elements != entry->n_parameters)
		return hlo_fail(error,
		                "the entry layout has %zu parameters and %%%s has %" PRIu32
		                "; correct the header's entry_computation_layout, or drop it",
		                declared.parameters->n_elements, entry->name, entry->n_parameters);
	for (size_t i = 0; i < entry->n_parameters; i++) {
		HloInstr *parameter = entry->parameters[i];
		if (!declare(s, (LayoutPlace){ parameter, AT_PARAMETER, 0 },
		             declared.parameters ? declared.parameters->elements[i] : parameter->shape,
		             error))
			return false;
	}
	return declare(s, (LayoutPlace){ entry->root, AT_RESULT, 0 }, declared.result, error);
}

static void
record_side(LayoutSolver *s, LayoutPlace place)
{
	for (; place.leaf < place.instr->shape->n_leaves; place.leaf++) {
		const LogicalBuffer *buffer = buffer_behind(s->buffers, place.instr, place.leaf);
		if (!hlo_shape_is_array(buffer->shape) ||
		    (place.position == AT_RESULT && signature_at(s, place)->layout))
			continue;
		const Constraint *solved = &buffer->constraint;
		LayoutRequest request = { .layout = solved->layout,
			                  .rule = RULE_RECORDED,
			                  .cause = solved->step };
		const HloLayout *chosen = guide_layout(s, place);
		if (chosen && chosen->bare != solved->layout->bare)
			request = (LayoutRequest){ .layout = chosen, .rule = RULE_GUIDE };
		set_signature(s, place, request);
	}
}

void
record_signature(LayoutSolver *s)
{
	LayoutScope *scope = s->scope;
	const HloComputation *computation = scope->computation;
	if (scope->has_signature && !scope->leader)
		return;
	for (size_t i = 0; i < computation->n_parameters; i++)
		record_side(s, (LayoutPlace){ computation->parameters[i], AT_PARAMETER, 0 });
	record_side(s, (LayoutPlace){ computation->root, AT_RESULT, 0 });
	scope->has_signature = true;
}

/* The array that an alias names in `instr`; its `instr` is NULL if there is none. */
static LayoutPlace
aliased_leaf(HloInstr *instr, int32_t position, HloInts index)
{
	size_t leaf = 0;
	const HloShape *part = hlo_shape_at(instr->shape, index, &leaf);
	return (LayoutPlace){ part && is_ordered(part) ? instr : NULL, position, (uint32_t)leaf };
}

static void
settle_alias(LayoutSolver *s, LayoutPlace input, LayoutPlace output)
{
	const Constraint *given = signature_at(s, input), *returned = signature_at(s, output);
	const HloLayout *written_input = hlo_shape_leaf(input.instr->shape, input.leaf)->layout,
	                *written_output = hlo_shape_leaf(output.instr->shape, output.leaf)->layout;
	if ((given->layout && returned->layout) || written_input->bare == written_output->bare ||
	    written_input->rank != written_output->rank)
		return;
	LayoutRequest request = { .layout = given->layout ? given->layout : returned->layout,
		                  .rule = RULE_IO_ALIAS };
	request.layout = request.layout ? request.layout : written_output;
	scope_of(s, s->module->entry)->is_unsettled = true;
	set_signature(s, input, request);
	set_signature(s, output, request);
}

void
settle_aliases(LayoutSolver *s)
{
	const HloComputation *entry = s->module->entry;
	const HloAttr *attr = hlo_attrs_find(s->module->attrs, HLO_ATTR_INPUT_OUTPUT_ALIAS);
	for (size_t i = 0; attr && !s->twins && i < attr->aliases.n; i++) {
		const HloAlias *alias = &attr->aliases.at[i];
		if ((uint64_t)alias->operand >= entry->n_parameters)
			continue;
		LayoutPlace input =
		    aliased_leaf(entry->parameters[alias->operand], AT_PARAMETER, alias->index);
		LayoutPlace output = aliased_leaf(entry->root, AT_RESULT, alias->output);
		if (input.instr && output.instr)
			settle_alias(s, input, output);
	}
}

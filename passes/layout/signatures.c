/* Signatures: the layouts of a computation's parameters and result, which outlast a round. */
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
choice_at(const Solver *s, Place place)
{
	const Scope *scope = scope_of(s, place.instr->computation);
	return (place.position == AT_RESULT ? scope->result
	                                    : scope->parameters[place.instr->parameter_number]) +
	       place.leaf;
}

void
set_choice(Solver *s, Place place, Offer offer)
{
	Constraint *choice = choice_at(s, place);
	bool is_news = offer.layout && offer.layout->rank > 1 &&
	               (!choice->layout || choice->layout->bare != offer.layout->bare);
	if (is_news || (offer.rule == RULE_PIN && offer.layout))
		choice->step = solver_mention(s, place, offer, is_news && choice->layout ? choice->step : 0);
	choice->layout = offer.layout;
}

static bool
fits(const HloShape *declared, const HloShape *actual)
{
	if (declared->dims != actual->dims || declared->n_elements != actual->n_elements ||
	    declared->type != actual->type)
		return false;
	for (size_t i = 0; i < declared->n_elements; i++)
		if (!fits(declared->elements[i], actual->elements[i]))
			return false;
	return true;
}

static bool
declare(Solver *s, Place place, const HloShape *declared, GError **error)
{
	if (!fits(declared, place.instr->shape))
		return hlo_fail(error,
		                "the entry layout gives %s for %%%s, which is %s; correct the header's "
		                "entry_computation_layout, or drop it",
		                hlo_shape_text(declared), place.instr->name,
		                hlo_shape_text(place.instr->shape));
	for (; place.leaf < declared->n_leaves; place.leaf++) {
		const HloLayout *layout = hlo_shape_leaf(declared, place.leaf)->layout;
		/* Where the guide departs from the entry layout, XLA was free to choose. */
		const HloLayout *chosen = layout ? guide_layout(s, place) : NULL;
		if (!choice_at(s, place)->locked && (!chosen || chosen->bare == layout->bare))
			set_choice(s, place, (Offer){ .layout = layout, .rule = RULE_ENTRY_LAYOUT });
		s->scopes[place.instr->computation->id].has_signature |= choice_at(s, place)->layout != NULL;
	}
	return true;
}

bool
start_signatures(Solver *s, GError **error)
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
		if (!declare(s, (Place){ parameter, AT_PARAMETER, 0 },
		             declared.parameters ? declared.parameters->elements[i] : parameter->shape,
		             error))
			return false;
	}
	return declare(s, (Place){ entry->root, AT_RESULT, 0 }, declared.result, error);
}

static void
record_side(Solver *s, Place place)
{
	for (; place.leaf < place.instr->shape->n_leaves; place.leaf++) {
		const Buffer *buffer = buffer_behind(s->buffers, place.instr, place.leaf);
		if (!hlo_shape_is_array(buffer->shape) ||
		    (place.position == AT_RESULT && choice_at(s, place)->layout))
			continue;
		const Constraint *solved = &buffer->constraint;
		Offer offer = { .layout = solved->layout, .rule = RULE_RECORDED, .cause = solved->step };
		const HloLayout *chosen = guide_layout(s, place);
		if (chosen && chosen->bare != solved->layout->bare)
			offer = (Offer){ .layout = chosen, .rule = RULE_GUIDE };
		set_choice(s, place, offer);
	}
}

void
record_signature(Solver *s)
{
	Scope *scope = s->scope;
	const HloComputation *computation = scope->computation;
	if (scope->has_signature && !scope->leader)
		return;
	for (size_t i = 0; i < computation->n_parameters; i++)
		record_side(s, (Place){ computation->parameters[i], AT_PARAMETER, 0 });
	record_side(s, (Place){ computation->root, AT_RESULT, 0 });
	scope->has_signature = true;
}

/* The array that an alias names in `instr`; its `instr` is NULL if there is none. */
static Place
aliased_leaf(HloInstr *instr, int32_t position, HloInts index)
{
	size_t leaf = 0;
	const HloShape *part = hlo_shape_at(instr->shape, index, &leaf);
	return (Place){ part && is_ordered(part) ? instr : NULL, position, (uint32_t)leaf };
}

static const HloLayout *
written_layout(Place place)
{
	return hlo_shape_leaf(place.instr->shape, place.leaf)->layout;
}

static void
settle_alias(Solver *s, Place input, Place output)
{
	const Constraint *given = choice_at(s, input), *returned = choice_at(s, output);
	const HloLayout *written_input = written_layout(input), *written_output = written_layout(output);
	if ((given->layout && returned->layout) || written_input->bare == written_output->bare ||
	    written_input->rank != written_output->rank)
		return;
	Offer offer = { .layout = given->layout ? given->layout : returned->layout, .rule = RULE_IO_ALIAS };
	offer.layout = offer.layout ? offer.layout : written_output;
	scope_of(s, s->module->entry)->is_unsettled = true;
	set_choice(s, input, offer);
	set_choice(s, output, offer);
}

void
settle_aliases(Solver *s)
{
	const HloComputation *entry = s->module->entry;
	const HloAttr *attr = hlo_attrs_find(s->module->attrs, HLO_ATTR_INPUT_OUTPUT_ALIAS);
	for (size_t i = 0; attr && !s->twins && i < attr->aliases.n; i++) {
		const HloAlias *alias = &attr->aliases.at[i];
		if ((uint64_t)alias->operand >= entry->n_parameters)
			continue;
		Place input = aliased_leaf(entry->parameters[alias->operand], AT_PARAMETER, alias->index);
		Place output = aliased_leaf(entry->root, AT_RESULT, alias->output);
		if (input.instr && output.instr)
			settle_alias(s, input, output);
	}
}

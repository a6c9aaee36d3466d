/* Constraints on buffers and operands, and what becomes of an offer that meets one. */
#include "ir/graph/layout_rules.h"
#include "passes/layout/solver.h"

enum { MOST_SOFT_REPLACEMENTS = 2, LOWEST_UPDATE_PRIORITY = -2 };

Constraint *
operand_constraint(const Solver *s, const HloInstr *user, size_t position)
{
	const Operands *operands = &s->operands[user->id];
	if (!operands->has_tuple || !hlo_shape_is_tuple(user->operands[position]->shape))
		return &operands->arrays[position];
	return operands->tuples ? operands->tuples[position] : NULL;
}

/* Most instructions have no tuple among their operands, and most tuples no constraint. */
static Constraint *
claim_operand_constraint(Solver *s, Place place)
{
	const HloInstr *user = place.instr;
	Operands *operands = &s->operands[user->id];
	Constraint *leaves = operand_constraint(s, user, (size_t)place.position);
	if (!leaves) {
		if (!operands->tuples)
			operands->tuples = hlo_arena_new(&s->arena, Constraint *, user->n_operands);
		leaves = operands->tuples[place.position] =
		    hlo_arena_new(&s->arena, Constraint, user->operands[place.position]->shape->n_leaves);
	}
	return leaves + place.leaf;
}

void
clear_constraints(Solver *s)
{
	HLO_EACH_INSTR (instr, s->scope->computation) {
		Operands *operands = &s->operands[instr->id];
		*operands = (Operands){ .arrays = operands->arrays, .has_tuple = operands->has_tuple };
		for (size_t i = 0; i < instr->n_operands; i++)
			operands->arrays[i] = (Constraint){ 0 };
		for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++) {
			Buffer *buffer = buffer_behind(s->buffers, instr, leaf);
			buffer->constraint = (Constraint){ 0 };
			buffer->n_replaced = 0;
		}
	}
}

/* An offer that agrees with the guide takes on the guide's tiles and the like. */
static bool
guide_allows(const Solver *s, Place place, Offer *offer)
{
	const HloLayout *chosen = s->twins ? guide_layout(s, place) : NULL;
	if (chosen && chosen->bare != offer->layout->bare)
		return false;
	offer->layout = chosen ? chosen : offer->layout;
	return true;
}

static Constraint
constraint_of(const Solver *s, const Offer *offer, StepNumber step)
{
	return (Constraint){ .layout = offer->layout,
		             .step = step,
		             .priority = priority_of(s, offer),
		             .hard = offer->hard,
		             .lazy = offer->lazy,
		             .locked = offer->locked };
}

static void
refuse(Solver *s, Place place, const Offer *offer, Outcome outcome, StepNumber rival)
{
	StepNumber step = solver_decision(s, place, offer, outcome, rival);
	if (outcome == OFFER_REFUSED_LOCKED && layout_rules[offer->rule].kind == KIND_FIXED)
		solver_clash(s, rival, step);
}

static void
strengthen(Solver *s, Buffer *buffer, const Offer *offer)
{
	Constraint *held = &buffer->constraint;
	int8_t priority = priority_of(s, offer);
	held->locked |= offer->locked;
	if (offer->hard <= held->hard && offer->lazy >= held->lazy && priority <= held->priority)
		return;
	held->hard |= offer->hard;
	held->lazy &= offer->lazy;
	held->priority = MAX(held->priority, priority);
	Place place = place_of_buffer(buffer);
	solver_decision(s, place, offer, OFFER_STRENGTHENED, held->step);
	enqueue(s, place, held);
}

static Outcome
contest_buffer(const Solver *s, const Buffer *buffer, const Offer *offer)
{
	const Constraint *held = &buffer->constraint;
	if (!held->layout)
		return OFFER_RECORDED;
	if (held->locked)
		return OFFER_REFUSED_LOCKED;
	bool outranks = priority_of(s, offer) > held->priority &&
	                hlo_shape_is_array(buffer->creator->shape) &&
	                buffer->n_replaced < MOST_SOFT_REPLACEMENTS;
	return offer->hard || outranks ? OFFER_REPLACED : OFFER_REFUSED_SOFT;
}

static void
offer_to_aliased_operand(Solver *s, const Buffer *buffer, Offer offer)
{
	HloInstr *call = buffer->creator;
	const HloAttr *attr = hlo_instr_attr(call, HLO_ATTR_OUTPUT_TO_OPERAND_ALIASING);
	offer.rule = RULE_ALIASED_OPERAND;
	offer.cause = buffer->constraint.step;
	offer.note = NULL;
	for (size_t i = 0; attr && i < attr->aliases.n; i++) {
		const HloAlias *alias = &attr->aliases.at[i];
		size_t leaf;
		const HloShape *output = hlo_shape_at(call->shape, alias->output, &leaf);
		if (output && is_ordered(output) && leaf == buffer->leaf &&
		    (uint64_t)alias->operand < call->n_operands &&
		    call->operands[alias->operand]->shape->rank == output->rank)
			offer_to_operand(s, place_of_operand(call, (size_t)alias->operand), offer);
	}
}

void
offer_to_buffer(Solver *s, Buffer *buffer, Offer offer)
{
	Constraint *held = &buffer->constraint;
	if (!is_ordered(buffer->shape)) {
		/* Only tiles and the like are at stake, and the first offer's stay. */
		held->layout = held->layout ? held->layout : offer.layout;
		return;
	}
	if (held->layout && held->layout->bare == offer.layout->bare) {
		strengthen(s, buffer, &offer);
		return;
	}
	Place place = place_of_buffer(buffer);
	Outcome outcome =
	    guide_allows(s, place, &offer) ? contest_buffer(s, buffer, &offer) : OFFER_REFUSED_GUIDE;
	if (outcome > OFFER_REPLACED) {
		refuse(s, place, &offer, outcome, held->step);
		return;
	}
	buffer->n_replaced += outcome == OFFER_REPLACED;
	buffer->latest = solver_decision(s, place, &offer, outcome, buffer->latest);
	*held = constraint_of(s, &offer, buffer->latest);
	enqueue(s, place, held);
	if (buffer->creator->op == HLO_CUSTOM_CALL)
		offer_to_aliased_operand(s, buffer, offer);
}

/* A small update or slice should not dictate the layout of the large array beside it. */
static bool
is_demoted(const Solver *s, Place place, const Offer *offer)
{
	const HloInstr *user = place.instr;
	if (offer->hard)
		return false;
	if (user->op == HLO_DYNAMIC_UPDATE_SLICE)
		return place.position > 0 && priority_of(s, offer) > LOWEST_UPDATE_PRIORITY;
	return user->op == HLO_RESHAPE && user->operands[0]->op == HLO_DYNAMIC_SLICE &&
	       offer->below_round < INT8_MAX;
}

static Outcome
contest_operand(const Solver *s, const Constraint *held, const Offer *offer)
{
	if (!held->layout)
		return OFFER_RECORDED;
	if (held->locked)
		return OFFER_REFUSED_LOCKED;
	if (!offer->hard)
		return OFFER_REFUSED_SOFT;
	return held->priority > priority_of(s, offer) ? OFFER_REFUSED_PRIORITY : OFFER_REPLACED;
}

/* Gives the constraint if it changed, and so must be queued. */
static const Constraint *
constrain_operand(Solver *s, Place place, Offer offer)
{
	Constraint *held = claim_operand_constraint(s, place);
	if (held->layout && held->layout->bare == offer.layout->bare) {
		held->locked |= offer.locked;
		return NULL;
	}
	if (offer.layout->rank < 2) {
		held->layout = offer.layout;
		return NULL;
	}
	offer.demoted = is_demoted(s, place, &offer);
	/* Priorities are one higher in round 1, so the floor would be met elsewhere. */
	s->scope->is_unsettled |= priority_of(s, &offer) <= LOWEST_UPDATE_PRIORITY;
	offer.lazy |= offer.demoted;
	offer.below_round += offer.demoted;
	Outcome outcome =
	    guide_allows(s, place, &offer) ? contest_operand(s, held, &offer) : OFFER_REFUSED_GUIDE;
	if (outcome > OFFER_REPLACED) {
		refuse(s, place, &offer, outcome, held->step);
		return NULL;
	}
	*held = constraint_of(s, &offer, solver_decision(s, place, &offer, outcome, held->step));
	s->operands[place.instr->id].tied = NULL;
	return held;
}

void
offer_to_operand(Solver *s, Place place, Offer offer)
{
	const Constraint *changed = constrain_operand(s, place, offer);
	if (changed)
		enqueue(s, place, changed);
}

static Offer
offer_of_choice(const Constraint *choice, Offer why)
{
	bool is_written = IS_ONE_OF(why.rule, RULE_INFEED, RULE_OUTFEED, RULE_COLLECTIVE, RULE_CUSTOM_CALL);
	why.layout = is_written ? choice->layout : without_memory_space(choice->layout);
	why.cause = choice->step;
	why.hard = true;
	return why;
}

void
fix_operand(Solver *s, HloInstr *user, size_t position, const Constraint *leaves, Offer why)
{
	const HloShape *shape = user->operands[position]->shape;
	Place place = place_of_operand(user, position), changed = { 0 };
	for (place.leaf = 0; place.leaf < shape->n_leaves; place.leaf++) {
		const Constraint *choice = &leaves[place.leaf];
		if (choice->layout && choice->layout->rank == hlo_shape_leaf(shape, place.leaf)->rank &&
		    constrain_operand(s, place, offer_of_choice(choice, why)))
			changed = place;
	}
	/* A tuple is one entry of the work list. */
	if (changed.instr)
		enqueue(s, changed, claim_operand_constraint(s, changed));
}

void
fix_instr(Solver *s, HloInstr *instr, const Constraint *leaves, Offer why)
{
	for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++) {
		Buffer *buffer = buffer_behind(s->buffers, instr, leaf);
		if (leaves[leaf].layout && leaves[leaf].layout->rank == buffer->shape->rank)
			offer_to_buffer(s, buffer, offer_of_choice(&leaves[leaf], why));
	}
	if (!is_ordered(instr->shape) || instr->op == HLO_WHILE || !hlo_instr_keeps_layout(instr))
		return;
	for (size_t i = 0; i < instr->n_operands; i++)
		if (instr->operands[i]->shape->rank == instr->shape->rank)
			fix_operand(s, instr, i, leaves, why);
}

Constraint *
choices_of_shape(Solver *s, const HloShape *shape)
{
	Constraint *leaves = hlo_arena_new(&s->arena, Constraint, shape->n_leaves);
	for (size_t leaf = 0; leaf < shape->n_leaves; leaf++)
		leaves[leaf].layout = hlo_shape_leaf(shape, leaf)->layout;
	return leaves;
}

/* Constraints on buffers and operands, and whether a requested layout is recorded, replaces one or is
 * refused. */
#include "ir/graph/layout_rules.h"
#include "passes/layout/solver.h"

enum { MOST_OPTIONAL_REPLACEMENTS = 2, LOWEST_UPDATE_PRIORITY = -2 };

Constraint *
operand_constraint(const LayoutSolver *s, const HloInstr *user, size_t position)
{
	const OperandLayouts *operands = &s->operands[user->id];
	if (!operands->has_tuple || !hlo_shape_is_tuple(user->operands[position]->shape))
		return &operands->arrays[position];
	return operands->tuples ? operands->tuples[position] : NULL;
}

/* Most instructions have no tuple among their operands, and most tuples no constraint. */
static Constraint *
claim_operand_constraint(LayoutSolver *s, LayoutPlace place)
{
	const HloInstr *user = place.instr;
	OperandLayouts *operands = &s->operands[user->id];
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
clear_constraints(LayoutSolver *s)
{
	HLO_EACH_INSTR (instr, s->scope->computation) {
		OperandLayouts *operands = &s->operands[instr->id];
		*operands = (OperandLayouts){ .arrays = operands->arrays, .has_tuple = operands->has_tuple };
		for (size_t i = 0; i < instr->n_operands; i++)
			operands->arrays[i] = (Constraint){ 0 };
		for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++) {
			LogicalBuffer *buffer = buffer_behind(s->buffers, instr, leaf);
			buffer->constraint = (Constraint){ 0 };
			buffer->n_replaced = 0;
		}
	}
}

/* Records the request in `held`, or is false if it is refused. `contest` is its outcome against an unlocked
 * constraint, and `previous` the decision that it would follow. A request that agrees with the guide takes
 * its tiles and other extras. */
static inline bool
decide(LayoutSolver *s, LayoutPlace place, Constraint *held, LayoutRequest *request, RequestOutcome contest,
       StepNumber previous)
{
	RequestOutcome outcome = !held->layout  ? REQUEST_RECORDED
	                         : held->locked ? REQUEST_REFUSED_LOCKED
	                                        : contest;
	const HloLayout *chosen = s->twins ? guide_layout(s, place) : NULL;
	if (chosen && chosen->bare != request->layout->bare)
		outcome = REQUEST_REFUSED_GUIDE;
	else if (chosen)
		request->layout = chosen;
	bool refused = outcome > REQUEST_REPLACED;
	StepNumber step = solver_decision(s, place, request, outcome, refused ? held->step : previous);
	if (outcome == REQUEST_REFUSED_LOCKED && layout_rules[request->rule].kind == KIND_FIXED)
		solver_clash(s, held->step, step);
	if (!refused)
		*held = (Constraint){ .layout = request->layout,
			              .step = step,
			              .priority = priority_of(s, request),
			              .mandatory = request->mandatory,
			              .lazy = request->lazy,
			              .locked = request->locked };
	return !refused;
}

static void
strengthen(LayoutSolver *s, LogicalBuffer *buffer, const LayoutRequest *request)
{
	Constraint *held = &buffer->constraint;
	int8_t priority = priority_of(s, request);
	held->locked |= request->locked;
	if (request->mandatory <= held->mandatory && request->lazy >= held->lazy &&
	    priority <= held->priority)
		return;
	held->mandatory |= request->mandatory;
	held->lazy &= request->lazy;
	held->priority = MAX(held->priority, priority);
	LayoutPlace place = place_of_buffer(buffer);
	solver_decision(s, place, request, REQUEST_STRENGTHENED, held->step);
	enqueue(s, place, held);
}

static void
constrain_aliased_operand(LayoutSolver *s, const LogicalBuffer *buffer, LayoutRequest request)
{
	HloInstr *call = buffer->creator;
	const HloAttr *attr = hlo_instr_attr(call, HLO_ATTR_OUTPUT_TO_OPERAND_ALIASING);
	request.rule = RULE_ALIASED_OPERAND;
	request.cause = buffer->constraint.step;
	request.note = NULL;
	for (size_t i = 0; attr && i < attr->aliases.n; i++) {
		const HloAlias *alias = &attr->aliases.at[i];
		size_t leaf;
		const HloShape *output = hlo_shape_at(call->shape, alias->output, &leaf);
		if (output && is_ordered(output) && leaf == buffer->leaf &&
		    (uint64_t)alias->operand < call->n_operands &&
		    call->operands[alias->operand]->shape->rank == output->rank)
			constrain_operand(s, place_of_operand(call, (size_t)alias->operand), request);
	}
}

void
constrain_buffer(LayoutSolver *s, LogicalBuffer *buffer, LayoutRequest request)
{
	Constraint *held = &buffer->constraint;
	if (!is_ordered(buffer->shape)) {
		/* There is only one order, so the first request decides the tiles and other extras. */
		held->layout = held->layout ? held->layout : request.layout;
		return;
	}
	if (held->layout && held->layout->bare == request.layout->bare) {
		strengthen(s, buffer, &request);
		return;
	}
	LayoutPlace place = place_of_buffer(buffer);
	bool replaces = held->layout != NULL;
	bool outranks = replaces && priority_of(s, &request) > held->priority &&
	                hlo_shape_is_array(buffer->creator->shape) &&
	                buffer->n_replaced < MOST_OPTIONAL_REPLACEMENTS;
	RequestOutcome contest = request.mandatory || outranks ? REQUEST_REPLACED : REQUEST_REFUSED_OPTIONAL;
	if (!decide(s, place, held, &request, contest, buffer->latest))
		return;
	buffer->n_replaced += replaces;
	buffer->latest = held->step;
	enqueue(s, place, held);
	if (buffer->creator->op == HLO_CUSTOM_CALL)
		constrain_aliased_operand(s, buffer, request);
}

/* A small update or slice should not dictate the layout of the large array beside it. */
static bool
is_demoted(const LayoutSolver *s, LayoutPlace place, const LayoutRequest *request)
{
	const HloInstr *user = place.instr;
	if (request->mandatory)
		return false;
	if (user->op == HLO_DYNAMIC_UPDATE_SLICE)
		return place.position > 0 && priority_of(s, request) > LOWEST_UPDATE_PRIORITY;
	return user->op == HLO_RESHAPE && user->operands[0]->op == HLO_DYNAMIC_SLICE &&
	       request->below_round < INT8_MAX;
}

/* Gives the constraint if it changed, and so must be queued. */
static const Constraint *
update_operand(LayoutSolver *s, LayoutPlace place, LayoutRequest request)
{
	Constraint *held = claim_operand_constraint(s, place);
	if (held->layout && held->layout->bare == request.layout->bare) {
		held->locked |= request.locked;
		return NULL;
	}
	if (request.layout->rank < 2) {
		held->layout = request.layout;
		return NULL;
	}
	request.demoted = is_demoted(s, place, &request);
	/* Round 1 starts one priority higher, so its demotions would stop at another instruction. */
	s->scope->is_unsettled |= priority_of(s, &request) <= LOWEST_UPDATE_PRIORITY;
	request.lazy |= request.demoted;
	request.below_round += request.demoted;
	RequestOutcome contest = !request.mandatory                          ? REQUEST_REFUSED_OPTIONAL
	                         : held->priority > priority_of(s, &request) ? REQUEST_REFUSED_PRIORITY
	                                                                     : REQUEST_REPLACED;
	if (!decide(s, place, held, &request, contest, held->step))
		return NULL;
	s->operands[place.instr->id].tied = NULL;
	return held;
}

void
constrain_operand(LayoutSolver *s, LayoutPlace place, LayoutRequest request)
{
	const Constraint *changed = update_operand(s, place, request);
	if (changed)
		enqueue(s, place, changed);
}

static LayoutRequest
mandatory_request(const Constraint *choice, LayoutRequest why)
{
	bool is_written = IS_ONE_OF(why.rule, RULE_INFEED, RULE_OUTFEED, RULE_COLLECTIVE, RULE_CUSTOM_CALL);
	why.layout = is_written ? choice->layout : without_memory_space(choice->layout);
	why.cause = choice->step;
	why.mandatory = true;
	return why;
}

void
fix_operand(LayoutSolver *s, HloInstr *user, size_t position, const Constraint *leaves, LayoutRequest why)
{
	const HloShape *shape = user->operands[position]->shape;
	LayoutPlace place = place_of_operand(user, position), changed = { 0 };
	for (place.leaf = 0; place.leaf < shape->n_leaves; place.leaf++) {
		const Constraint *choice = &leaves[place.leaf];
		if (choice->layout && choice->layout->rank == hlo_shape_leaf(shape, place.leaf)->rank &&
		    update_operand(s, place, mandatory_request(choice, why)))
			changed = place;
	}
	/* A tuple is one entry of the work list. */
	if (changed.instr)
		enqueue(s, changed, claim_operand_constraint(s, changed));
}

void
fix_instr(LayoutSolver *s, HloInstr *instr, const Constraint *leaves, LayoutRequest why)
{
	for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++) {
		LogicalBuffer *buffer = buffer_behind(s->buffers, instr, leaf);
		if (leaves[leaf].layout && leaves[leaf].layout->rank == buffer->shape->rank)
			constrain_buffer(s, buffer, mandatory_request(&leaves[leaf], why));
	}
	if (!is_ordered(instr->shape) || instr->op == HLO_WHILE || !hlo_instr_keeps_layout(instr))
		return;
	for (size_t i = 0; i < instr->n_operands; i++)
		if (instr->operands[i]->shape->rank == instr->shape->rank)
			fix_operand(s, instr, i, leaves, why);
}

void
fix_operand_as(LayoutSolver *s, HloInstr *user, size_t position, const HloShape *shape, LayoutRule rule)
{
	if (shape->n_leaves == user->operands[position]->shape->n_leaves)
		fix_operand(s, user, position, layouts_of_shape(s, shape), (LayoutRequest){ .rule = rule });
}

Constraint *
layouts_of_shape(LayoutSolver *s, const HloShape *shape)
{
	Constraint *leaves = hlo_arena_new(&s->arena, Constraint, shape->n_leaves);
	for (size_t leaf = 0; leaf < shape->n_leaves; leaf++)
		leaves[leaf].layout = hlo_shape_leaf(shape, leaf)->layout;
	return leaves;
}

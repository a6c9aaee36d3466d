/* Spreads constraints along the instructions until the work list is empty. */
#include "ir/graph/layout_rules.h"
#include "passes/layout/solver.h"

enum { OPTIONAL, MANDATORY };

/* What a constraint hands on: the same layout, at the round's priority. */
static Offer
offer_from(const Constraint *constraint, LayoutRule rule, bool hard)
{
	return (Offer){ .layout = constraint->layout, .rule = rule, .cause = constraint->step, .hard = hard };
}

/* The same at the constraint's own priority. */
static Offer
ranked_offer_from(const Solver *s, const Constraint *constraint, LayoutRule rule, bool hard)
{
	Offer offer = offer_from(constraint, rule, hard);
	offer.below_round = (int8_t)(s->round - constraint->priority);
	return offer;
}

static void
ask(Solver *s, const HloInstr *value, size_t leaf, Offer offer)
{
	Buffer *buffer = buffer_behind(s->buffers, value, leaf);
	if (buffer->creator->op != HLO_REDUCE || !hlo_shape_is_tuple(buffer->creator->shape)) {
		offer_to_buffer(s, buffer, offer);
	} else if (is_ordered(buffer->shape)) {
		offer.rule = RULE_VARIADIC_REDUCE;
		solver_mention(s, place_of_buffer(buffer), offer, 0);
	}
}

static bool
only_changes_unit_dims(const HloInstr *reshape)
{
	const HloShape *a = reshape->shape, *b = reshape->operands[0]->shape;
	for (size_t i = 0, j = 0;; i++, j++) {
		while (i < a->rank && a->dims[i] == 1)
			i++;
		while (j < b->rank && b->dims[j] == 1)
			j++;
		if (i == a->rank || j == b->rank || a->dims[i] != b->dims[j])
			return i == a->rank && j == b->rank;
	}
}

/* Carries an offer from one side of a reshape to the other. False if nothing arrives. */
static bool
cross_reshape(Solver *s, Place from, Offer *offer)
{
	const HloInstr *reshape = from.instr;
	const HloShape *near = reshape->operands[0]->shape, *far = reshape->shape;
	if (from.position == AT_BUFFER) {
		far = near;
		near = reshape->shape;
	}
	if (!is_ordered(far))
		return false;
	const HloLayout *aligned = hlo_layout_aligned(near, offer->layout, far);
	if (!aligned) {
		offer->rule = RULE_NOT_ALIGNED;
		solver_mention(s, from, *offer, 0);
		return false;
	}
	offer->layout = aligned;
	offer->lazy = !only_changes_unit_dims(reshape);
	return true;
}

static void
spread_across_one_operand(Solver *s, const Buffer *buffer, const Constraint *constraint)
{
	HloInstr *instr = buffer->creator;
	Offer offer;
	switch (instr->op) {
	case HLO_BROADCAST:
		offer = offer_from(constraint, RULE_BROADCAST, MANDATORY);
		offer.layout = hlo_layout_before_broadcast(instr, constraint->layout);
		offer.lazy = true;
		break;
	case HLO_TRANSPOSE:
		offer = offer_from(constraint, RULE_TRANSPOSE, OPTIONAL);
		offer.layout = hlo_layout_before_transpose(instr, constraint->layout);
		break;
	case HLO_RESHAPE:
		offer = offer_from(constraint, RULE_RESHAPE, OPTIONAL);
		if (!cross_reshape(s, place_of_buffer(buffer), &offer))
			return;
		break;
	default: return;
	}
	offer_to_operand(s, place_of_operand(instr, 0), offer);
}

static void
spread_backwards(Solver *s, const Buffer *buffer, const Constraint *constraint)
{
	HloInstr *instr = buffer->creator;
	size_t rank = buffer->shape->rank;
	if (instr->op == HLO_ALL_REDUCE) {
		if (buffer->leaf < instr->n_operands && instr->operands[buffer->leaf]->shape->rank == rank)
			offer_to_operand(s, place_of_operand(instr, buffer->leaf),
			                 ranked_offer_from(s, constraint, RULE_KEEPS, MANDATORY));
	} else if (hlo_instr_keeps_layout(instr)) {
		for (size_t i = 0; i < instr->n_operands; i++)
			if (instr->operands[i]->shape->rank == rank)
				offer_to_operand(s, place_of_operand(instr, i),
				                 offer_from(constraint, RULE_KEEPS, MANDATORY));
	} else if (instr->n_operands == 1 && is_ordered(instr->operands[0]->shape)) {
		spread_across_one_operand(s, buffer, constraint);
	}
}

static void
spread_to_uses(Solver *s, const Buffer *buffer, const Constraint *constraint)
{
	Offer offer = ranked_offer_from(s, constraint, RULE_TO_USE, OPTIONAL);
	for (HloInstr *holder = buffer->first_holder; holder;
	     holder = s->buffers->instrs[holder->id].next_holder) {
		for (size_t i = 0; i < holder->n_uses; i++) {
			Place use = place_of_operand(holder->uses[i].user, holder->uses[i].index);
			if (!buffers_forwards(s->buffers, use.instr, (size_t)use.position))
				offer_to_operand(s, use, offer);
			else if (use.instr->op != HLO_TUPLE)
				solver_mention(s, use, offer_from(constraint, RULE_FORWARDED, OPTIONAL), 0);
		}
	}
}

static void
spread_round_the_loop(Solver *s, const Buffer *buffer, const Constraint *constraint)
{
	const HloComputation *body = s->scope->computation;
	const HloInstr *creator = buffer->creator, *loop = s->scope->caller;
	if (!loop || loop->op != HLO_WHILE || body->root->op != HLO_TUPLE)
		return;
	uint32_t first = UINT32_MAX;
	for (size_t i = 0; i < creator->n_uses; i++)
		if (creator->uses[i].user == body->root)
			first = MIN(first, creator->uses[i].index);
	if (first == UINT32_MAX)
		return;
	size_t leaf = body->root->shape->first_leaf[first] + buffer->leaf;
	offer_to_buffer(s, buffer_behind(s->buffers, body->parameters[0], leaf),
	                offer_from(constraint, RULE_ROUND_THE_LOOP, OPTIONAL));
}

static bool
is_shorter_piece(Solver *s, const HloInstr *concatenate, const HloInstr *piece)
{
	int64_t dim = hlo_instr_ints(concatenate, HLO_ATTR_DIMENSIONS).at[0];
	int64_t *longest = &s->operands[concatenate->id].longest;
	if (*longest == 0)
		for (size_t i = 0; i < concatenate->n_operands; i++)
			*longest = MAX(*longest, concatenate->operands[i]->shape->dims[dim]);
	return piece->shape->dims[dim] < *longest;
}

static void
spread_to_siblings(Solver *s, Place place, Offer offer)
{
	HloInstr *user = place.instr;
	const HloInstr *value = user->operands[place.position];
	Operands *operands = &s->operands[user->id];
	if (operands->tied == offer.layout->bare)
		return;
	bool all_agree = true;
	for (size_t i = 0; i < user->n_operands; i++) {
		if (user->operands[i]->shape->rank != value->shape->rank)
			continue;
		if (user->operands[i] != value)
			offer_to_operand(s, place_of_operand(user, i), offer);
		all_agree &=
		    operands->arrays[i].layout && operands->arrays[i].layout->bare == offer.layout->bare;
	}
	operands->tied = all_agree ? offer.layout->bare : NULL;
}

static void
spread_through_keeper(Solver *s, Place place, const Constraint *constraint)
{
	HloInstr *user = place.instr;
	if (user->op == HLO_CONCATENATE && is_shorter_piece(s, user, user->operands[place.position])) {
		solver_mention(s, place, offer_from(constraint, RULE_SHORTER_PIECE, OPTIONAL), 0);
		return;
	}
	spread_to_siblings(s, place, ranked_offer_from(s, constraint, RULE_SIBLING, MANDATORY));
	for (size_t leaf = 0; leaf < user->shape->n_leaves; leaf++) {
		Buffer *output = buffer_behind(s->buffers, user, leaf);
		if (output->creator == user && output->shape->rank == constraint->layout->rank)
			offer_to_buffer(s, output, ranked_offer_from(s, constraint, RULE_KEEPS, MANDATORY));
	}
}

static void
spread_forwards(Solver *s, Place place, const Constraint *constraint)
{
	HloInstr *user = place.instr;
	if (user->op == HLO_REDUCE || hlo_instr_keeps_layout(user)) {
		spread_through_keeper(s, place, constraint);
	} else if (user->op == HLO_TRANSPOSE) {
		Offer offer = ranked_offer_from(s, constraint, RULE_TRANSPOSE, MANDATORY);
		offer.layout = hlo_layout_after_transpose(user, constraint->layout);
		offer_to_buffer(s, buffer_behind(s->buffers, user, 0), offer);
	} else if (user->op == HLO_RESHAPE) {
		Offer offer = ranked_offer_from(s, constraint, RULE_RESHAPE, OPTIONAL);
		if (cross_reshape(s, place, &offer))
			offer_to_buffer(s, buffer_behind(s->buffers, user, 0), offer);
	} else if (!constraint->hard) {
		/* A hard one was made for this very instruction, and had no further to go. */
		solver_mention(s, place, offer_from(constraint, RULE_NO_RULE, OPTIONAL), 0);
	}
}

static void
operand_step(Solver *s, Place place, const Constraint *constraint)
{
	HloInstr *user = place.instr;
	const HloInstr *value = user->operands[place.position];
	if (hlo_shape_is_tuple(value->shape)) {
		const Constraint *leaves = operand_constraint(s, user, (size_t)place.position);
		for (size_t leaf = 0; leaf < value->shape->n_leaves; leaf++)
			if (leaves[leaf].layout)
				ask(s, value, leaf, offer_from(&leaves[leaf], RULE_FROM_USE, OPTIONAL));
		return;
	}
	ask(s, value, 0, ranked_offer_from(s, constraint, RULE_FROM_USE, OPTIONAL));
	if (hlo_op_is(user->op, HLO_OP_COLLECTIVE) && hlo_instr_flag(user, HLO_ATTR_CONSTRAIN_LAYOUT))
		return;
	if (user->op == HLO_ALL_REDUCE)
		offer_to_buffer(s, buffer_behind(s->buffers, user, (size_t)place.position),
		                offer_from(constraint, RULE_KEEPS, MANDATORY));
	if (!buffers_forwards(s->buffers, user, (size_t)place.position))
		spread_forwards(s, place, constraint);
}

static void
result_step(Solver *s, const HloInstr *root)
{
	for (size_t leaf = 0; leaf < root->shape->n_leaves; leaf++) {
		const Constraint *choice = &s->scope->result[leaf];
		if (choice->layout)
			ask(s, root, leaf,
			    (Offer){ .layout = without_memory_space(choice->layout),
			             .rule = RULE_RESULT,
			             .cause = choice->step });
	}
}

static bool
take_next(Solver *s, Work *next)
{
	for (guint i = 0; i < s->queued->len; i++) {
		Work work = g_array_index(s->queued, Work, i);
		g_array_append_val(work.constraint && work.constraint->lazy ? s->lazy : s->eager, work);
	}
	g_array_set_size(s->queued, 0);
	if (s->eager->len) {
		*next = g_array_index(s->eager, Work, s->eager->len - 1);
		g_array_set_size(s->eager, s->eager->len - 1);
		return true;
	}
	if (s->n_lazy_taken == s->lazy->len)
		return false;
	*next = g_array_index(s->lazy, Work, s->n_lazy_taken++);
	return true;
}

void
propagate_layouts(Solver *s)
{
	Work work;
	while (!s->failure && take_next(s, &work) && !hlo_interrupted(&s->failure)) {
		Place place = s->spreading = work.place;
		Constraint constraint = s->spread = work.constraint ? *work.constraint : (Constraint){ 0 };
		if (place.position == AT_RESULT) {
			result_step(s, place.instr);
		} else if (place.position == AT_BUFFER) {
			const Buffer *buffer = buffer_behind(s->buffers, place.instr, place.leaf);
			spread_backwards(s, buffer, &constraint);
			spread_to_uses(s, buffer, &constraint);
			spread_round_the_loop(s, buffer, &constraint);
		} else {
			operand_step(s, place, &constraint);
		}
	}
	s->spread.layout = NULL;
}

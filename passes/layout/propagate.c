/* Propagates constraints from results to operands and back, until the work list is empty. */
#include "ir/graph/layout_rules.h"
#include "passes/layout/solver.h"

enum { OPTIONAL, MANDATORY };
enum { PREFETCH_STAGES = 5, ENTRIES_A_STAGE = 4 };

/* What a constraint hands on: the same layout, at the round's priority. */
static LayoutRequest
request_from(const Constraint *constraint, LayoutRule rule, bool mandatory)
{
	return (LayoutRequest){
		.layout = constraint->layout, .rule = rule, .cause = constraint->step, .mandatory = mandatory
	};
}

/* The same at the constraint's own priority. */
static LayoutRequest
ranked_request_from(const LayoutSolver *s, const Constraint *constraint, LayoutRule rule, bool mandatory)
{
	return (LayoutRequest){ .layout = constraint->layout,
		                .rule = rule,
		                .cause = constraint->step,
		                .below_round = (int8_t)(s->round - constraint->priority),
		                .mandatory = mandatory };
}

static inline void
ask(LayoutSolver *s, const HloInstr *value, size_t leaf, LayoutRequest request)
{
	LogicalBuffer *buffer = buffer_behind(s->buffers, value, leaf);
	if (buffer->creator->op != HLO_REDUCE || !hlo_shape_is_tuple(buffer->creator->shape)) {
		constrain_buffer(s, buffer, request);
	} else if (is_ordered(buffer->shape)) {
		request.rule = RULE_VARIADIC_REDUCE;
		solver_mention(s, place_of_buffer(buffer), request, 0);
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

/* Translates a request from one side of a reshape to the other. False if no layout there makes it a
 * bitcast. */
static bool
cross_reshape(LayoutSolver *s, LayoutPlace from, LayoutRequest *request)
{
	const HloInstr *reshape = from.instr;
	const HloShape *near = reshape->operands[0]->shape, *far = reshape->shape;
	if (from.position == AT_BUFFER) {
		far = near;
		near = reshape->shape;
	}
	if (!is_ordered(far))
		return false;
	const HloLayout *aligned = hlo_layout_aligned(near, request->layout, far);
	if (!aligned) {
		request->rule = RULE_NOT_ALIGNED;
		solver_mention(s, from, *request, 0);
		return false;
	}
	request->layout = s->for_gpu ? gpu_with_unit_dims_kept(far, aligned) : aligned;
	request->lazy = !only_changes_unit_dims(reshape);
	return true;
}

static void
spread_backwards(LayoutSolver *s, const LogicalBuffer *buffer, const Constraint *constraint)
{
	HloInstr *instr = buffer->creator;
	size_t rank = buffer->shape->rank;
	if (instr->op == HLO_ALL_REDUCE) {
		if (buffer->leaf < instr->n_operands && instr->operands[buffer->leaf]->shape->rank == rank)
			constrain_operand(s, place_of_operand(instr, buffer->leaf),
			                  ranked_request_from(s, constraint, RULE_KEEPS, MANDATORY));
	} else if (hlo_instr_keeps_layout(instr)) {
		for (size_t i = 0; i < instr->n_operands; i++)
			if (instr->operands[i]->shape->rank == rank)
				constrain_operand(s, place_of_operand(instr, i),
				                  request_from(constraint, RULE_KEEPS, MANDATORY));
	} else if (instr->op == HLO_BROADCAST && is_ordered(instr->operands[0]->shape)) {
		LayoutRequest request = request_from(constraint, RULE_BROADCAST, MANDATORY);
		request.layout = hlo_layout_before_broadcast(instr, constraint->layout);
		request.lazy = true;
		constrain_operand(s, place_of_operand(instr, 0), request);
	} else if (instr->op == HLO_TRANSPOSE) {
		LayoutRequest request = request_from(constraint, RULE_TRANSPOSE, OPTIONAL);
		request.layout = hlo_layout_before_transpose(instr, constraint->layout);
		constrain_operand(s, place_of_operand(instr, 0), request);
	} else if (instr->op == HLO_RESHAPE) {
		LayoutRequest request = request_from(constraint, RULE_RESHAPE, OPTIONAL);
		if (cross_reshape(s, place_of_buffer(buffer), &request))
			constrain_operand(s, place_of_operand(instr, 0), request);
	} else if (instr->op == HLO_REDUCE && s->for_gpu) {
		LayoutRequest request = request_from(constraint, RULE_GPU_REDUCE, OPTIONAL);
		request.layout = gpu_layout_before_reduce(instr, constraint->layout);
		if (request.layout)
			constrain_operand(s, place_of_operand(instr, 0), request);
	}
}

static void
spread_to_uses(LayoutSolver *s, const LogicalBuffer *buffer, const Constraint *constraint)
{
	LayoutRequest request = ranked_request_from(s, constraint, RULE_TO_USE, OPTIONAL);
	for (HloInstr *holder = buffer->first_holder; holder;
	     holder = s->buffers->instrs[holder->id].next_holder) {
		for (size_t i = 0; i < holder->n_uses; i++) {
			LayoutPlace use = place_of_operand(holder->uses[i].user, holder->uses[i].index);
			if (!buffers_user_aliases(s->buffers, use.instr, (size_t)use.position))
				constrain_operand(s, use, request);
			else if (use.instr->op != HLO_TUPLE)
				solver_mention(s, use, request_from(constraint, RULE_FORWARDED, OPTIONAL), 0);
		}
	}
}

static void
spread_round_the_loop(LayoutSolver *s, const LogicalBuffer *buffer, const Constraint *constraint)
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
	constrain_buffer(s, buffer_behind(s->buffers, body->parameters[0], leaf),
	                 request_from(constraint, RULE_ROUND_THE_LOOP, OPTIONAL));
}

static bool
is_shorter_piece(LayoutSolver *s, const HloInstr *concatenate, const HloInstr *piece)
{
	int64_t dim = hlo_instr_ints(concatenate, HLO_ATTR_DIMENSIONS).at[0];
	int64_t *longest = &s->operands[concatenate->id].longest;
	if (*longest == 0)
		for (size_t i = 0; i < concatenate->n_operands; i++)
			*longest = MAX(*longest, concatenate->operands[i]->shape->dims[dim]);
	return piece->shape->dims[dim] < *longest;
}

static void
spread_to_siblings(LayoutSolver *s, LayoutPlace place, LayoutRequest request)
{
	HloInstr *user = place.instr;
	const HloInstr *value = user->operands[place.position];
	OperandLayouts *operands = &s->operands[user->id];
	if (operands->tied == request.layout->bare)
		return;
	bool all_agree = true;
	for (size_t i = 0; i < user->n_operands; i++) {
		if (user->operands[i]->shape->rank != value->shape->rank)
			continue;
		if (user->operands[i] != value)
			constrain_operand(s, place_of_operand(user, i), request);
		all_agree &=
		    operands->arrays[i].layout && operands->arrays[i].layout->bare == request.layout->bare;
	}
	operands->tied = all_agree ? request.layout->bare : NULL;
}

static void
spread_through_same_layout(LayoutSolver *s, LayoutPlace place, const Constraint *constraint)
{
	HloInstr *user = place.instr;
	if (user->op == HLO_CONCATENATE && is_shorter_piece(s, user, user->operands[place.position])) {
		solver_mention(s, place, request_from(constraint, RULE_SHORTER_PIECE, OPTIONAL), 0);
		return;
	}
	spread_to_siblings(s, place, ranked_request_from(s, constraint, RULE_SIBLING, MANDATORY));
	for (size_t leaf = 0; leaf < user->shape->n_leaves; leaf++) {
		LogicalBuffer *output = buffer_behind(s->buffers, user, leaf);
		if (output->creator == user && output->shape->rank == constraint->layout->rank)
			constrain_buffer(s, output,
			                 ranked_request_from(s, constraint, RULE_KEEPS, MANDATORY));
	}
}

static void
spread_forwards(LayoutSolver *s, LayoutPlace place, const Constraint *constraint)
{
	HloInstr *user = place.instr;
	if (user->op == HLO_REDUCE || hlo_instr_keeps_layout(user)) {
		spread_through_same_layout(s, place, constraint);
	} else if (user->op == HLO_TRANSPOSE) {
		LayoutRequest request = ranked_request_from(s, constraint, RULE_TRANSPOSE, MANDATORY);
		request.layout = hlo_layout_after_transpose(user, constraint->layout);
		constrain_buffer(s, buffer_behind(s->buffers, user, 0), request);
	} else if (user->op == HLO_RESHAPE) {
		LayoutRequest request = ranked_request_from(s, constraint, RULE_RESHAPE, OPTIONAL);
		if (cross_reshape(s, place, &request))
			constrain_buffer(s, buffer_behind(s->buffers, user, 0), request);
	} else if (!constraint->mandatory) {
		/* A mandatory constraint came from this instruction itself, so its ending here is not worth a
		 * step. */
		solver_mention(s, place, request_from(constraint, RULE_NO_RULE, OPTIONAL), 0);
	}
}

static void
operand_step(LayoutSolver *s, LayoutPlace place, const Constraint *constraint)
{
	HloInstr *user = place.instr;
	const HloInstr *value = user->operands[place.position];
	if (hlo_shape_is_tuple(value->shape)) {
		const Constraint *leaves = operand_constraint(s, user, (size_t)place.position);
		for (size_t leaf = 0; leaf < value->shape->n_leaves; leaf++)
			if (leaves[leaf].layout)
				ask(s, value, leaf, request_from(&leaves[leaf], RULE_FROM_USE, OPTIONAL));
		return;
	}
	ask(s, value, 0, ranked_request_from(s, constraint, RULE_FROM_USE, OPTIONAL));
	if (hlo_op_is(user->op, HLO_OP_COLLECTIVE) && hlo_instr_flag(user, HLO_ATTR_CONSTRAIN_LAYOUT))
		return;
	if (user->op == HLO_ALL_REDUCE)
		constrain_buffer(s, buffer_behind(s->buffers, user, (size_t)place.position),
		                 request_from(constraint, RULE_KEEPS, MANDATORY));
	if (!buffers_user_aliases(s->buffers, user, (size_t)place.position))
		spread_forwards(s, place, constraint);
}

static void
result_step(LayoutSolver *s, const HloInstr *root)
{
	for (size_t leaf = 0; leaf < root->shape->n_leaves; leaf++) {
		const Constraint *choice = &s->scope->result[leaf];
		if (choice->layout)
			ask(s, root, leaf,
			    (LayoutRequest){ .layout = without_memory_space(choice->layout),
			                     .rule = RULE_RESULT,
			                     .cause = choice->step });
	}
}

static const HloInstr *
value_of(const WorkEntry *entry)
{
	LayoutPlace place = entry->place;
	return place.position < 0 ? place.instr : place.instr->operands[place.position];
}

/* Entries lead all over the module, and without this a large one spends much of the pass waiting for memory.
 * The nearer an entry's turn, the further its pointers are followed. `step` leads towards later entries. */
__attribute__((always_inline)) static inline void
prefetch_entries(const LayoutSolver *s, const WorkEntry *next, ptrdiff_t step)
{
	__builtin_prefetch(next[PREFETCH_STAGES * step].constraint);
	__builtin_prefetch(next[PREFETCH_STAGES * step].place.instr);
	__builtin_prefetch(&next[PREFETCH_STAGES * step].place.instr->attrs);
	__builtin_prefetch(next[4 * step].place.instr->operands);
	__builtin_prefetch(&s->operands[next[4 * step].place.instr->id]);
	__builtin_prefetch(value_of(&next[3 * step]));
	__builtin_prefetch(&value_of(&next[3 * step])->attrs);
	const HloInstr *value = value_of(&next[2 * step]);
	__builtin_prefetch(value->operands);
	__builtin_prefetch(value->uses);
	__builtin_prefetch(&s->operands[value->id]);
	__builtin_prefetch(&s->buffers->instrs[value->id]);
	value = value_of(&next[step]);
	__builtin_prefetch(s->buffers->instrs[value->id].leaves);
	for (size_t i = 0; i < MIN(value->n_operands, 2); i++)
		__builtin_prefetch(value->operands[i]);
	for (size_t i = 0; i < MIN(value->n_uses, 2); i++)
		__builtin_prefetch(value->uses[i].user);
}

static bool
take_next(LayoutSolver *s, WorkEntry *next)
{
	for (guint i = 0; i < s->queued->len; i++) {
		WorkEntry work = g_array_index(s->queued, WorkEntry, i);
		g_array_append_val(work.constraint && work.constraint->lazy ? s->lazy : s->eager, work);
	}
	if (s->queued->len == 0 && s->eager->len > PREFETCH_STAGES * ENTRIES_A_STAGE)
		prefetch_entries(s, &g_array_index(s->eager, WorkEntry, s->eager->len - 1), -ENTRIES_A_STAGE);
	s->queued->len = 0;
	if (s->eager->len) {
		*next = g_array_index(s->eager, WorkEntry, --s->eager->len);
		return true;
	}
	if (s->n_lazy_taken == s->lazy->len)
		return false;
	if (s->n_lazy_taken + PREFETCH_STAGES * ENTRIES_A_STAGE < s->lazy->len)
		prefetch_entries(s, &g_array_index(s->lazy, WorkEntry, s->n_lazy_taken), ENTRIES_A_STAGE);
	*next = g_array_index(s->lazy, WorkEntry, s->n_lazy_taken++);
	return true;
}

void
propagate_layouts(LayoutSolver *s)
{
	WorkEntry work;
	while (!s->failure && take_next(s, &work) && !hlo_interrupted(&s->failure)) {
		LayoutPlace place = s->spreading = work.place;
		Constraint constraint = s->spread = work.constraint ? *work.constraint : (Constraint){ 0 };
		if (place.position == AT_RESULT) {
			result_step(s, place.instr);
		} else if (place.position == AT_BUFFER) {
			const LogicalBuffer *buffer = buffer_behind(s->buffers, place.instr, place.leaf);
			spread_backwards(s, buffer, &constraint);
			spread_to_uses(s, buffer, &constraint);
			spread_round_the_loop(s, buffer, &constraint);
		} else {
			operand_step(s, place, &constraint);
		}
	}
	s->spread.layout = NULL;
}

/* While-loop concat code motion, after XLA's pass of that name. A loop that concatenates several arrays on
 * each iteration, and slices the result apart again, can carry the concatenated array instead. From each
 * concatenate, the pass follows the operands back as groups of like instructions, one for each piece,
 * until every group ends at the loop's state or at slices of one array (concat_groups.c). Each group is
 * then done once, on the joined array (concat_rewrite.c). This file picks the loops and cleans up. */
#include "passes/core/pass.h"
#include "passes/loops/concat_groups.h"

extern const Pass pass_dce, pass_simplify_while_loops, pass_tuple_simplifier;

/* What one iteration does, apart from packing and unpacking. */
typedef struct {
	int64_t instrs;
	double bytes;
} IterationWork;

static IterationWork
work_of(const HloComputation *body)
{
	IterationWork work = { 0 };
	HLO_EACH_INSTR (instr, body) {
		if (IS_ONE_OF(instr->op, HLO_PARAMETER, HLO_CONSTANT, HLO_TUPLE, HLO_GET_TUPLE_ELEMENT))
			continue;
		work.instrs++;
		work.bytes += instr->op == HLO_RESHAPE ? 0 : (double)instr->shape->bytes;
	}
	return work;
}

static void
report_saving(Rewrite *rw, const ConcatPlan *plan, IterationWork before, IterationWork after)
{
	int64_t instrs = before.instrs - after.instrs;
	double bytes = before.bytes - after.bytes;
	g_autofree char *size = g_format_size_full((guint64)MIN(ABS(bytes), 1e19), G_FORMAT_SIZE_IEC_UNITS);
	rewrite_summary(rw, "%seach iteration of %%%s runs %" PRId64 " instruction%s %s and writes %s %s",
	                rewrite_trace(rw)->summary->len ? "; " : "", plan->loop->name, ABS(instrs),
	                ABS(instrs) == 1 ? "" : "s", instrs < 0 ? "more" : "fewer", size,
	                bytes < 0 ? "more" : "less");
}

static bool
has_candidate(const HloComputation *body, size_t min_operands)
{
	HLO_EACH_INSTR (instr, body)
		if (instr->op == HLO_CONCATENATE && instr->n_operands >= min_operands)
			return true;
	return false;
}

static bool
require_unpacked(Rewrite *rw, const HloInstr *state)
{
	g_autofree bool *read = g_new0(bool, state->shape->n_elements + 1);
	for (size_t i = 0; i < state->n_uses; i++) {
		const HloInstr *user = state->uses[i].user;
		if (user->op != HLO_GET_TUPLE_ELEMENT)
			return rewrite_decline(rw, "%%%s reads the whole state in %%%s", user->name,
			                       state->computation->name);
		size_t index = element_index(user);
		if (read[index])
			return rewrite_decline(rw, "its body reads element %zu twice; run cse first", index);
		read[index] = true;
	}
	return true;
}

static bool
require_plain_loop(Rewrite *rw, HloInstr *loop, size_t min_operands)
{
	const HloComputation *body = loop->called[HLO_WHILE_BODY];
	if (!has_candidate(body, min_operands))
		return rewrite_decline(rw, "its body has no concatenate of %zu or more operands",
		                       min_operands);
	if (!hlo_shape_is_tuple(loop->shape) || body->root->op != HLO_TUPLE || body->root->n_uses)
		return rewrite_decline(rw, "its body does not end in a tuple of its own");
	if (!require_no_objection(rw, why_state_is_fixed(loop)))
		return false;
	if (loop->shape->n_parts > HLO_MAX_LEAVES / 2)
		return rewrite_decline(rw, "its state is too large to grow");
	return require_unpacked(rw, body->parameters[0]);
}

/* Clones shared callees, but only if a search without steps finds a concatenate to move. */
static void
own_callees(Rewrite *rw, HloInstr *loop, size_t min_operands)
{
	if (loop->called[HLO_WHILE_BODY]->n_callers == 1 && loop->called[HLO_WHILE_CONDITION]->n_callers == 1)
		return;
	g_autoptr(ConcatPlan) trial = concat_plan(rw, loop, min_operands, false);
	if (trial->joins->len && state_own_computations(loop))
		rewrite_done(rw, "another loop shares its body or condition, so it gets a copy to change");
}

static bool
move_joins(Rewrite *rw, HloInstr *loop, size_t min_operands)
{
	rewrite_begin(rw, "loop", loop);
	if (!require_plain_loop(rw, loop, min_operands))
		return false;
	rewrite_begin(rw, "unshare", loop);
	own_callees(rw, loop, min_operands);
	g_autoptr(ConcatPlan) plan = concat_plan(rw, loop, min_operands, true);
	if (plan->joins->len == 0) {
		const GArray *declined = rewrite_trace(rw)->declined;
		TraceStep miss = g_array_index(declined, TraceStep, declined->len - 1);
		rewrite_begin(rw, "loop", loop);
		return rewrite_decline(rw, "%%%s stays in its body: %s", miss.subject->name, miss.reason);
	}
	IterationWork before = work_of(loop->called[HLO_WHILE_BODY]);
	concat_rewrite(rw, plan);
	report_saving(rw, plan, before, work_of(loop->called[HLO_WHILE_BODY]));
	return true;
}

static bool
move_concats(Rewrite *rw, GError **error)
{
	int64_t min_operands = 2;
	if (!rewrite_input_int(rw, "min-operands", 1, INT32_MAX, &min_operands, error))
		return false;
	g_autoptr(GPtrArray) loops = find_loops(rw);
	bool moved = false;
	for (size_t i = 0; i < loops->len; i++) {
		if (hlo_interrupted(error))
			return false;
		moved |= move_joins(rw, loops->pdata[i], (size_t)min_operands);
	}
	const Pass *const cleaners[] = { &pass_tuple_simplifier, &pass_dce, &pass_simplify_while_loops,
		                         &pass_tuple_simplifier, &pass_dce };
	for (size_t i = 0; moved && i < G_N_ELEMENTS(cleaners); i++)
		if (!rewrite_run_pass(rw, cleaners[i], error))
			return false;
	return true;
}

static char *
explain(const HloInstr *instr)
{
	if (instr->op == HLO_CONCATENATE)
		return g_strdup("it has too few operands, or is not in the body of a loop that the pass can "
		                "take; ask about the loop");
	return g_strdup("the pass looks only at while loops, and at the concatenates in their bodies");
}

const Pass pass_while_loop_concat_code_motion = {
	.name = "while-loop-concat-code-motion",
	.summary = "Let a loop carry a joined array, rather than join its pieces on each iteration",
	.options = (const PassOption[]){ { "min-operands", "N", "Move only joins of at least N pieces (2)" },
	                                 { 0 } },
	.run = move_concats,
	.explain = explain,
	.mark = concat_mark,
};

/* Simplifies while loops, after XLA's WhileLoopSimplifier. A loop that provably runs never or once is
 * replaced by its operand or its body. In any other loop the state tuple shrinks: nested tuples are
 * flattened, and elements that repeat another, are unused or stay constant are dropped. One such step can
 * enable another, in the same loop or a neighbour, so sweeps repeat. That ends, since each step removes a
 * loop, an element or a level of nesting. */
#include "ir/graph/trip_count.h"
#include "passes/calls/inline.h"
#include "passes/core/pass.h"
#include "passes/loops/rules.h"

static bool
skip_loop(Rewrite *rw, HloInstr *loop)
{
	HloInstr *initial = loop->operands[0];
	rewrite_begin(rw, "never-runs", loop);
	if (!require_no_effect(
	        rw, loop, effects_of_computation(rewrite_effects(rw), loop->called[HLO_WHILE_CONDITION])) ||
	    !require_forwardable(rw, loop, initial))
		return false;
	/* Its body's effects never happen, so they do not keep it. */
	rewrite_replace(rw, loop, initial);
	remove_uncalled(loop);
	return rewrite_done(rw, "its condition is false at the start, so its result is %%%s", initial->name);
}

/* Effects stay in their loop: it orders them after the whole of its operand. */
static bool
unroll_loop(Rewrite *rw, HloInstr *loop)
{
	HloComputation *body = loop->called[HLO_WHILE_BODY];
	rewrite_begin(rw, "runs-once", loop);
	if (!require_no_effect(rw, loop, effects_of_instr(rewrite_effects(rw), loop)) ||
	    !require_inlinable(rw, loop, body))
		return false;
	inline_computation(loop, body);
	return rewrite_done(rw, "it runs exactly once, so the instructions of %%%s take its place",
	                    body->name);
}

static bool
simplify_loop(Rewrite *rw, HloInstr *loop)
{
	int64_t trips = loop_proved_trip_count(loop);
	if ((trips == 0 && skip_loop(rw, loop)) || (trips == 1 && unroll_loop(rw, loop)))
		return true;
	rewrite_begin(rw, "runs-once", loop);
	if (trips == TRIPS_UNKNOWN)
		rewrite_decline(rw, "hlosh cannot prove how often it runs");
	else if (trips > 1)
		rewrite_decline(rw, "it runs %" PRId64 " times", trips);
	return hlo_shape_is_tuple(loop->shape) &&
	       (flatten_nested_elements(rw, loop) || merge_repeated_elements(rw, loop) ||
	        remove_unused_elements(rw, loop) || remove_constant_elements(rw, loop));
}

static bool
sweep(Rewrite *rw, bool backwards, GError **error)
{
	rewrite_forget_effects(rw);
	g_autoptr(GPtrArray) loops = find_loops(rw);
	for (guint i = 0; i < loops->len; i++) {
		HloInstr *loop = loops->pdata[backwards ? loops->len - 1 - i : i];
		while (hlo_instr_is_live(loop) && simplify_loop(rw, loop))
			continue;
		if (hlo_interrupted(error))
			return false;
	}
	return true;
}

/* Constant and repeated elements affect later loops, and unused ones earlier loops, so the sweeps
 * alternate in direction. Only the near misses of the last, which changes nothing, still hold. */
static bool
simplify_loops(Rewrite *rw, GError **error)
{
	Trace *trace = rewrite_trace(rw);
	guint earlier_misses = trace->declined->len;
	for (;;) {
		g_array_set_size(trace->declined, earlier_misses);
		StepNumber n_steps = trace->n_steps;
		if (!sweep(rw, false, error))
			return false;
		if (trace->n_steps == n_steps)
			return true;
		if (!sweep(rw, true, error))
			return false;
	}
}

const Pass pass_simplify_while_loops = {
	.name = "simplify-while-loops",
	.summary = "Shrink the state of loops, and remove those that run once or never",
	.run = simplify_loops,
};

/* Loop-invariant code motion, after XLA's WhileLoopInvariantCodeMotion. An instruction of a body is
 * invariant if it reads only invariant instructions, and elements of the state that the body passes on
 * unchanged. It is computed before the loop, and passed in as a new element. Cheap instructions move only
 * with a user. One that could hang or fail runs under a test of the condition, unless the loop is sure to
 * run. Inner loops come first, so a value can leave several. */
#include "ir/graph/call_graph.h"
#include "ir/graph/flaw.h"
#include "ir/graph/trip_count.h"
#include "passes/calls/inline.h"
#include "passes/core/pass.h"
#include "passes/loops/guard.h"

/* Each step rewrites the whole state, so a loop with very many values moves them in batches. */
enum { MOST_STEPS_A_LOOP = 32 };

typedef enum {
	VARIES,
	CHEAP, /* invariant, but moves only along with a user: alone it would hinder fusion, or take memory */
	HOISTED, /* invariant, and leaves the loop */
} Invariance;

typedef struct {
	Rewrite *rw;
	Effects *risks; /* what may not run unless the loop would have run it */
	HloInstr *loop;
	bool surely_runs;
	GHashTable *invariances; /* of the body's instructions */
	GHashTable *copies;      /* what stands for them before the loop */
} Hoisting;

static Invariance
invariance_of(const Hoisting *motion, const HloInstr *instr)
{
	return (Invariance)GPOINTER_TO_INT(g_hash_table_lookup(motion->invariances, instr));
}

static bool
is_cheap_kind(const HloInstr *instr)
{
	return hlo_instr_is_custom_call(instr, "Sharding") ||
	       IS_ONE_OF(instr->op, HLO_BITCAST, HLO_BROADCAST, HLO_CONSTANT, HLO_IOTA, HLO_RESHAPE,
	                 HLO_REVERSE, HLO_SLICE, HLO_TRANSPOSE, HLO_GET_TUPLE_ELEMENT, HLO_TUPLE);
}

static bool
needs_guard(const Hoisting *motion, const HloInstr *instr)
{
	return !motion->surely_runs && effects_of_instr(motion->risks, instr);
}

static bool
require_movable(const Hoisting *motion, HloInstr *instr, Invariance invariance)
{
	Rewrite *rw = motion->rw;
	rewrite_begin(rw, "hoist", instr);
	if (!require_pure(rw, instr))
		return false;
	if (is_async_part(instr) || instr->shape->type == HLO_TOKEN_TYPE)
		return rewrite_decline(rw, "it orders other operations");
	if (needs_guard(motion, instr) && !can_guard(rewrite_effects(rw), motion->loop, instr))
		return rewrite_decline(rw, "it could wait forever or fail, and %%%s might never have run it",
		                       motion->loop->name);
	if (invariance == HOISTED && !hlo_instr_sharding(instr) && state_is_sharded(motion->loop))
		return rewrite_decline(rw, "the state of %%%s has a sharding, and it has none",
		                       motion->loop->name);
	return true;
}

static Invariance
find_invariance(const Hoisting *motion, HloInstr *instr)
{
	if (reads_state(instr)) {
		bool is_token = instr->shape->type == HLO_TOKEN_TYPE;
		return state_is_unchanging(motion->loop, element_index(instr)) && !is_token ? CHEAP : VARIES;
	}
	if (instr->op == HLO_PARAMETER || (hlo_instr_is_root(instr) && instr->op == HLO_TUPLE))
		return VARIES;
	for (size_t i = 0; i < instr->n_operands; i++)
		if (invariance_of(motion, instr->operands[i]) == VARIES)
			return VARIES;
	bool part_of_hoisted =
	    instr->op == HLO_GET_TUPLE_ELEMENT && invariance_of(motion, instr->operands[0]) == HOISTED;
	Invariance invariance = is_cheap_kind(instr) && !part_of_hoisted ? CHEAP : HOISTED;
	return require_movable(motion, instr, invariance) ? invariance : VARIES;
}

/* The instructions to hoist that something staying in the loop reads, in list order. */
static GPtrArray *
find_values(const Hoisting *motion)
{
	const HloComputation *body = motion->loop->called[HLO_WHILE_BODY];
	HLO_EACH_INSTR (instr, body)
		g_hash_table_insert(motion->invariances, instr,
		                    GINT_TO_POINTER(find_invariance(motion, instr)));

	GPtrArray *values = g_ptr_array_new();
	g_autoptr(GHashTable) read_inside = g_hash_table_new(NULL, NULL);
	g_hash_table_add(read_inside, body->root);
	HLO_EACH_INSTR_REVERSED (instr, body) {
		Invariance invariance = invariance_of(motion, instr);
		if (invariance != VARIES && !g_hash_table_contains(read_inside, instr))
			continue;
		if (invariance == HOISTED)
			g_ptr_array_add(values, instr);
		for (size_t i = 0; invariance != HOISTED && i < instr->n_operands; i++)
			g_hash_table_add(read_inside, instr->operands[i]);
	}
	g_ptr_array_sort(values, hlo_instr_compare_order);
	return values;
}

/* Copies the values, and what they need that has no copy yet, in front of the loop. */
static void
copy_out(const Hoisting *motion, HloInstr *const *values, size_t count)
{
	g_autoptr(GPtrArray) needed = g_ptr_array_new();
	g_autoptr(GPtrArray) pending = g_ptr_array_new();
	for (size_t i = 0; i < count; i++)
		g_ptr_array_add(pending, values[i]);
	while (pending->len) {
		HloInstr *instr = g_ptr_array_steal_index(pending, pending->len - 1);
		if (g_hash_table_contains(motion->copies, instr))
			continue;
		if (reads_state(instr)) {
			g_hash_table_insert(motion->copies, instr,
			                    state_initial(motion->loop, element_index(instr)));
			continue;
		}
		g_hash_table_insert(motion->copies, instr, NULL);
		g_ptr_array_add(needed, instr);
		for (size_t i = 0; i < instr->n_operands; i++)
			g_ptr_array_add(pending, instr->operands[i]);
	}
	g_ptr_array_sort(needed, hlo_instr_compare_order);
	HloInstr *test = NULL, *before = motion->loop->operands[0];
	for (guint i = 0; i < needed->len; i++) {
		if (!needs_guard(motion, needed->pdata[i])) {
			copy_instr(needed->pdata[i], before, motion->copies, false);
			continue;
		}
		test = test ? test : add_first_test(motion->loop);
		copy_guarded(needed->pdata[i], before, motion->copies, test);
	}
}

static bool
hoist(const Hoisting *motion, HloInstr *const *values, size_t count)
{
	HloInstr *loop = motion->loop;
	size_t first = state_size(loop);
	rewrite_begin(motion->rw, "hoist", values[0]);
	state_unpack(loop);
	copy_out(motion, values, count);
	g_autofree HloInstr **copies = g_new(HloInstr *, count);
	for (size_t i = 0; i < count; i++)
		copies[i] = g_hash_table_lookup(motion->copies, values[i]);
	if (!state_append(loop, copies, count))
		return rewrite_decline(motion->rw, "the state of %%%s would be too large a tuple",
		                       loop->name);

	for (size_t i = 0; i < count; i++)
		hlo_replace_uses(values[i], state_next(loop, first + i));
	for (size_t i = 0; i < count; i++)
		remove_unused(motion->rw, values[i]);
	if (count > 1)
		return rewrite_done(motion->rw,
		                    "it and %zu more are the same on every trip of %%%s, so they come in as "
		                    "elements %zu to %zu",
		                    count - 1, loop->name, first, first + count - 1);
	return rewrite_done(motion->rw, "it is the same on every trip of %%%s, so it comes in as element %zu",
	                    loop->name, first);
}

static bool
require_open_loop(Rewrite *rw, HloInstr *loop)
{
	int64_t trips = loop_proved_trip_count(loop);
	rewrite_begin(rw, "hoist", loop);
	if (!hlo_shape_is_tuple(loop->shape))
		return rewrite_decline(rw, "its state is not a tuple");
	if (trips == 0 || trips == 1)
		return rewrite_decline(rw, "it runs at most once");
	if (!require_no_objection(rw, why_state_is_fixed(loop)))
		return false;
	/* Between these calls, shapes are those of one device. */
	HLO_EACH_INSTR (instr, loop->called[HLO_WHILE_BODY])
		if (hlo_instr_is_custom_call(instr, "SPMDFullToShardShape") ||
		    hlo_instr_is_custom_call(instr, "SPMDShardToFullShape"))
			return rewrite_decline(rw, "%%%s switches to or from manual sharding in its body",
			                       instr->name);
	return true;
}

static void
hoist_from(Rewrite *rw, Effects *risks, HloInstr *loop)
{
	if (!hlo_instr_is_live(loop) || !require_open_loop(rw, loop))
		return;
	g_autoptr(GHashTable) invariances = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
	Hoisting motion = { rw, risks, loop, loop_trip_count(loop) > 0, invariances, copies };
	g_autoptr(GPtrArray) values = find_values(&motion);
	if (values->len == 0) {
		rewrite_begin(rw, "hoist", loop);
		rewrite_decline(rw, "nothing in its body is both the same on every trip and worth moving");
	} else if (state_own_computations(loop)) {
		rewrite_begin(rw, "own-body", loop);
		rewrite_done(rw, "it shares its body or condition, so it gets a copy to change");
		hoist_from(rw, risks, loop);
	} else {
		size_t batch = (values->len + MOST_STEPS_A_LOOP - 1) / MOST_STEPS_A_LOOP;
		for (size_t at = 0; at < values->len; at += batch)
			if (!hoist(&motion, (HloInstr **)values->pdata + at, MIN(batch, values->len - at)))
				return;
	}
}

static bool
could_hang_or_fail(const HloInstr *instr)
{
	if (instr->op == HLO_CUSTOM_CALL)
		return !hlo_instr_is_custom_call(instr, "Sharding");
	return instr->op == HLO_WHILE || hlo_op_is(instr->op, HLO_OP_COLLECTIVE);
}

static bool
hoist_invariants(Rewrite *rw, GError **error)
{
	g_autoptr(Effects) risks = effects_new_of(could_hang_or_fail);
	g_autoptr(GPtrArray) loops = find_loops(rw);
	for (guint i = 0; i < loops->len; i++) {
		if (hlo_interrupted(error))
			return false;
		hoist_from(rw, risks, loops->pdata[i]);
	}
	return true;
}

/* The last input of `instr`, direct or not, that is new on each trip. */
static const HloInstr *
find_varying_input(const HloInstr *loop, const HloInstr *instr)
{
	g_autoptr(Effects) effects = effects_new();
	g_autoptr(GHashTable) inputs = g_hash_table_new(NULL, NULL);
	g_hash_table_add(inputs, (HloInstr *)instr);
	for (const HloInstr *input = instr; input; input = input->prev) {
		if (!g_hash_table_contains(inputs, input))
			continue;
		if (reads_state(input)) {
			if (!state_is_unchanging(loop, element_index(input)))
				return input;
			continue;
		}
		if (input->op == HLO_PARAMETER || why_must_stay(input) || effects_of_instr(effects, input))
			return input;
		for (size_t i = 0; i < input->n_operands; i++)
			g_hash_table_add(inputs, input->operands[i]);
	}
	return NULL;
}

static const HloInstr *
loop_with_body(const HloComputation *body)
{
	g_autoptr(CallGraph) calls = call_graph_new(body->module);
	CallSites sites = call_graph_callers(calls, body);
	for (size_t i = 0; i < sites.n; i++)
		if (sites.at[i].instr->op == HLO_WHILE && sites.at[i].index == HLO_WHILE_BODY)
			return sites.at[i].instr;
	return NULL;
}

static char *
explain(const HloInstr *instr)
{
	const HloInstr *loop = loop_with_body(instr->computation);
	if (!loop)
		return g_strdup(instr->op == HLO_WHILE ? "nothing more can leave it"
		                                       : "it is not in the body of a loop");
	if (hlo_instr_flaw(loop))
		return g_strdup_printf("its loop %%%s has a fault", loop->name);
	const HloInstr *input = find_varying_input(loop, instr);
	if (!input && is_cheap_kind(instr))
		return g_strdup(
		    "it is the same on every trip, but too cheap to move without a user that moves");
	if (!input)
		return g_strdup(
		    "it is the same on every trip, but nothing reads it, or it is held in the loop");
	if (reads_state(input))
		return g_strdup_printf("it depends on element %zu of the state, which the body changes",
		                       element_index(input));
	return g_strdup_printf("it depends on %%%s, which must stay in the loop", input->name);
}

const Pass pass_while_loop_invariant_code_motion = {
	.name = "while-loop-invariant-code-motion",
	.summary = "Compute before a loop what is the same on every trip",
	.run = hoist_invariants,
	.explain = explain,
};

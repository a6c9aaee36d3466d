/* The replication analysis played like a pass: a step for each state that falls. It edits nothing. */
#include "passes/replication/splits.h"

typedef struct {
	Replication *analysis;
	HloAxis axis;
} Playing;

static void
playing_free(void *state)
{
	replication_free(((Playing *)state)->analysis);
	g_free(state);
}

static void
record_falls(Rewrite *rw, Replication *analysis, HloAxis axis)
{
	g_autofree StepNumber *step_of = g_new0(StepNumber, analysis->solution.n_falls);
	for (FallId fall = 1; fall < analysis->solution.n_falls; fall++) {
		const FlowNode *node = &analysis->flow.nodes[solution_fall(&analysis->solution, fall)->node];
		if (!node->is_value || !fall_shows(analysis, axis, fall))
			continue;
		Link link = link_of_fall(analysis, axis, fall);
		HloInstr *subject = hlo_module_instr(rewrite_module(rw), node->instr->id);
		step_of[fall] = rewrite_event(rw, link_rule(analysis, axis, &link), subject,
		                              step_of[link.cause.fall], fall);
	}
}

static bool
play_replication(Rewrite *rw, GError **error)
{
	Replication *analysis = replication_for_pass(rw, error);
	if (!analysis)
		return false;
	Playing *playing = g_new(Playing, 1);
	*playing = (Playing){ analysis, replication_default_axis(analysis) };
	Trace *trace = rewrite_trace(rw);
	trace->state = playing;
	trace->free_state = playing_free;
	const char *across = rewrite_input(rw, "across");
	if (across && !hlo_axis_from_name(across, &playing->axis, error))
		return false;
	record_falls(rw, analysis, playing->axis);
	g_autoptr(GString) count = g_string_new(NULL);
	hlo_devices_append(count, replication_devices(analysis), playing->axis);
	rewrite_summary(rw, "%s across %s", trace->n_steps ? "a fixed point" : "all is replicated",
	                count->str);
	return true;
}

static void
describe_fall(const Trace *trace, const TraceStep *step, GString *out)
{
	Replication *analysis = ((const Playing *)trace->state)->analysis;
	HloAxis axis = ((const Playing *)trace->state)->axis;
	FallId id = (FallId)step->detail;
	const Fall *fall = solution_fall(&analysis->solution, id);
	Link link = link_of_fall(analysis, axis, id);
	/* Only a loop's reasons name an iteration, which takes the whole chain to count. */
	if (link_comes_round(analysis, &link) || step->subject->op == HLO_WHILE) {
		g_autoptr(GArray) chain = chain_from(analysis, axis, id);
		link = g_array_index(chain, Link, 0);
	}
	g_autofree char *name = leaf_name(&analysis->flow, fall->node),
	                *reason = link_reason(analysis, axis, &link);
	if (hlo_shape_is_tuple(step->subject->shape))
		g_string_append_printf(out, "%s ", name);
	const Agreement *before = state_after(analysis, axis, fall->previous);
	if (before->kind == REPLICATED)
		g_string_append(out, "falls to ");
	else
		g_string_append_printf(out, "falls from %s to ", replication_state_text(analysis, before));
	g_string_append_printf(out, "%s: it %s",
	                       replication_state_text(analysis, state_after(analysis, axis, id)), reason);
}

const Pass pass_replication = {
	.name = "replication",
	.summary = "Play the replication analysis: each step lowers one state, and nothing is edited",
	.options = (const PassOption[]){ { "across", "replicas|partitions", "the axis whose states to show" },
	                                 { 0 } },
	.settings = replication_settings,
	.run = play_replication,
	.describe = describe_fall,
};

/* The replication analysis as a pass that can be stepped: one step for each change of a state. It edits
 * nothing. */
#include "passes/replication/splits.h"

/* A step's detail is the axis and the change. */
static void
record_changes(Rewrite *rw, Replication *analysis, HloAxis axis)
{
	g_autofree StepNumber *step_of = g_new0(StepNumber, analysis->solution.n_changes);
	for (ChangeId change = 1; change < analysis->solution.n_changes; change++) {
		const FlowNode *node = &analysis->flow.nodes[analysis->solution.changes[change].node];
		if (!node->is_value || !change_shows(analysis, axis, change))
			continue;
		CauseLink link = link_of_change(analysis, axis, change);
		HloInstr *subject = hlo_module_instr(rewrite_module(rw), node->instr->id);
		step_of[change] = rewrite_event(rw, link_rule(analysis, axis, &link), subject,
		                                step_of[link.cause.change], key_pair(axis, change));
	}
}

static bool
play_replication(Rewrite *rw, GError **error)
{
	Replication *analysis = replication_for_pass(rw, error);
	if (!analysis)
		return false;
	HloAxis axis = replication_default_axis(analysis);
	Trace *trace = rewrite_trace(rw);
	trace->state = analysis;
	trace->free_state = (GDestroyNotify)replication_free;
	const char *across = rewrite_input(rw, "across");
	if (across && !hlo_axis_from_name(across, &axis, error))
		return false;
	record_changes(rw, analysis, axis);
	g_autoptr(GString) count = g_string_new(NULL);
	hlo_devices_append(count, replication_devices(analysis), axis);
	rewrite_summary(rw, "%s across %s", trace->n_steps ? "a fixed point" : "all is replicated",
	                count->str);
	return true;
}

static void
describe_change(const Trace *trace, const TraceStep *step, GString *out)
{
	Replication *analysis = trace->state;
	HloAxis axis = (HloAxis)(step->detail >> 32);
	ChangeId id = (ChangeId)step->detail;
	const StateChange *change = &analysis->solution.changes[id];
	CauseLink link = link_of_change(analysis, axis, id);
	/* Only a loop's reasons name an iteration, which takes the whole chain to count. */
	if (link_comes_round(analysis, &link) || step->subject->op == HLO_WHILE) {
		g_autoptr(GArray) chain = chain_from(analysis, axis, id);
		link = g_array_index(chain, CauseLink, 0);
	}
	g_autofree char *name = leaf_name(&analysis->flow, change->node),
	                *reason = link_reason(analysis, axis, &link);
	if (hlo_shape_is_tuple(step->subject->shape))
		g_string_append_printf(out, "%s ", name);
	const Agreement *before = state_after(analysis, axis, change->previous);
	if (before->kind == REPLICATED)
		g_string_append(out, "becomes ");
	else
		g_string_append_printf(out, "goes from %s to ", replication_state_text(analysis, before));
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
	.describe = describe_change,
};

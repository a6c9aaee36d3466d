#include "passes/replication/causes.h"

#include "passes/replication/splits.h"

/* Takes over `reason`, which goes after the value's name. */
static void
add_fact(GArray *facts, Replication *analysis, NodeId node, const Agreement *state, const char *rule,
         char *reason)
{
	const HloInstr *instr = analysis->flow.nodes[node].instr;
	size_t leaf = flow_leaf(&analysis->flow, node);
	Fact fact = { .instr = instr,
		      .rule = rule,
		      .text = g_strconcat(hlo_leaf_label(instr, leaf), " ", reason, NULL),
		      .weight = g_str_equal(rule, "operands") || g_str_equal(rule, "forward") ? FACT_ROUTINE
		                                                                              : FACT_KEY,
		      .fields = replication_state_json(analysis, state) };
	json_object_set_new(fact.fields, "index", json_of_index(instr->shape, leaf));
	json_object_set_new(fact.fields, "reason", json_of_text(reason));
	g_array_append_val(facts, fact);
	g_free(reason);
}

/* Constants are many and say little, so a short view only counts them, unless there is nothing else. */
static void
summarize_constants(GArray *facts)
{
	Fact *last = NULL;
	size_t count = 0;
	for (size_t i = 0; facts->len > 1 && i < facts->len; i++) {
		if (!g_str_equal(fact_at(facts, i)->rule, "constant"))
			continue;
		last = fact_at(facts, i);
		last->weight = FACT_DETAIL;
		count++;
	}
	if (last) {
		last->weight = FACT_KEY;
		last->summary = g_strdup_printf("%zu constant%s", count, count == 1 ? "" : "s");
	}
}

/* The change that gave the node its state along the axis; 0 if that is replicated. */
static ChangeId
deciding_change(Replication *analysis, HloAxis axis, NodeId node)
{
	ChangeId change = analysis->solution.last_change[node];
	while (change && !change_shows(analysis, axis, change))
		change = analysis->solution.changes[change].previous;
	return change;
}

GArray *
replication_causes(Replication *analysis, HloAxis axis, const HloInstr *instr, size_t leaf)
{
	GArray *causes = facts_new();
	ChangeId change = deciding_change(analysis, axis, flow_node(&analysis->flow, instr, leaf));
	g_autoptr(GArray) chain = change ? chain_from(analysis, axis, change) : NULL;
	for (size_t i = 0; chain && i < chain->len; i++) {
		const CauseLink *link = &g_array_index(chain, CauseLink, i);
		add_fact(causes, analysis, split_node(analysis, link->effect),
		         state_after(analysis, axis, link->effect.change), link_rule(analysis, axis, link),
		         link_reason(analysis, axis, link));
	}
	return causes;
}

static bool
adds_agreement(Replication *analysis, HloAxis axis, NodeId node)
{
	NodeIds inputs = flow_inputs(&analysis->flow, node);
	const Agreement *state = node_state(analysis, axis, node);
	for (size_t i = 0; i < inputs.n; i++)
		if (!replication_is_within(analysis, axis, node_state(analysis, axis, inputs.at[i]), state))
			return true;
	return inputs.n == 0 && analysis->flow.nodes[node].is_value;
}

GArray *
replication_supports(Replication *analysis, HloAxis axis, const HloInstr *instr, size_t leaf)
{
	const Flow *flow = &analysis->flow;
	GArray *supports = facts_new();
	g_autofree bool *seen = g_new0(bool, flow->n_nodes);
	g_autofree NodeId *queue = g_new(NodeId, flow->n_nodes);
	size_t n_queued = 0;
	seen[0] = seen[queue[n_queued++] = flow_node(flow, instr, leaf)] = true;
	for (size_t next = 0; next < n_queued; next++) {
		NodeId node = queue[next];
		const Agreement *state = node_state(analysis, axis, node);
		if (state->kind == UNIQUE || state->n_devices == 1)
			continue;
		if (adds_agreement(analysis, axis, node)) {
			add_fact(supports, analysis, node, state, support_rule(analysis, axis, node),
			         support_reason(analysis, axis, node));
			continue;
		}
		NodeIds inputs = flow_inputs(flow, node);
		for (size_t i = 0; i <= inputs.n; i++) {
			NodeId input = i < inputs.n ? inputs.at[i] : flow->nodes[node].gate;
			if (!seen[input])
				seen[queue[n_queued++] = input] = true;
		}
	}
	summarize_constants(supports);
	return supports;
}

static int
compare_sources(const void *a, const void *b)
{
	int64_t left = ((const ReplicationSource *)a)->n_values,
	        right = ((const ReplicationSource *)b)->n_values;
	return (left < right) - (left > right);
}

GArray *
replication_sources(Replication *analysis, HloAxis axis)
{
	const Solution *solution = &analysis->solution;
	GArray *sources = g_array_new(FALSE, FALSE, sizeof(ReplicationSource));
	/* Positions in `sources`, from 1: by instruction id, and by change. */
	g_autofree guint *place_of = g_new0(guint, hlo_module_instr_ids(analysis->module));
	g_autofree guint *source_of = g_new0(guint, solution->n_changes);
	for (ChangeId change = 1; change < solution->n_changes; change++) {
		NodeId node = solution->changes[change].node;
		if (!analysis->flow.nodes[node].is_value)
			continue;
		CauseLink link = link_of_change(analysis, axis, change);
		/* A condition that differs is a source too: the place to look is the loop, not what it reads.
		 */
		bool is_source = !link.cause.change || link.control;
		const HloInstr *instr = link.control ? link.control : analysis->flow.nodes[node].instr;
		if (is_source && !place_of[instr->id]) {
			ReplicationSource source = { instr, link_rule(analysis, axis, &link), 0 };
			place_of[instr->id] = g_array_append_val(sources, source)->len;
		}
		source_of[change] = is_source ? place_of[instr->id] : source_of[link.cause.change];
		if (deciding_change(analysis, axis, node) == change)
			g_array_index(sources, ReplicationSource, source_of[change] - 1).n_values++;
	}
	g_array_sort(sources, compare_sources);
	while (sources->len && g_array_index(sources, ReplicationSource, sources->len - 1).n_values == 0)
		g_array_set_size(sources, sources->len - 1);
	return sources;
}

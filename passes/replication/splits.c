#include "passes/replication/splits.h"

bool
change_shows(Replication *analysis, HloAxis axis, ChangeId id)
{
	ChangeId previous = analysis->solution.changes[id].previous;
	return state_after(analysis, axis, id) != state_after(analysis, axis, previous);
}

/* The first device that is no longer in the group of its former leader, and that leader. */
static void
find_parted(const Agreement *before, const Agreement *after, uint32_t parted[2])
{
	uint32_t device = 0;
	while (before->leader[device] == after->leader[device])
		device++;
	parted[0] = before->leader[device];
	parted[1] = device;
}

CauseLink
link_of_change(Replication *analysis, HloAxis axis, ChangeId id)
{
	Grid *grid = &analysis->grid;
	const StateChange *change = &analysis->solution.changes[id];
	const Agreement *before = analysis->solution.changes[change->previous].state;
	DevicePair split = { .change = id };
	if (!change_shows(analysis, axis, id)) {
		find_parted(before, change->state, split.devices);
		return link_of(analysis, axis, split);
	}
	uint32_t ids[2];
	find_parted(grid_project(grid, axis, before), grid_project(grid, axis, change->state), ids);
	for (uint32_t line = 0; !agreement_splits(change->state, split.devices[0], split.devices[1]); line++)
		for (size_t i = 0; i < 2; i++)
			split.devices[i] = grid_device(grid, axis, ids[i], line);
	return link_of(analysis, axis, split);
}

ChangeId
change_that_splits(const Solution *solution, NodeId node, const uint32_t devices[2])
{
	ChangeId first = 0, change = solution->last_change[node];
	for (; agreement_splits(solution->changes[change].state, devices[0], devices[1]);
	     change = solution->changes[change].previous)
		first = change;
	return first;
}

/* Among the inputs on which the devices already differed, takes the one with most groups, which explains
 * most; then the earliest, which is nearest a source. */
static DevicePair
best_cause(Replication *analysis, HloAxis axis, DevicePair effect, NodeIds inputs, NodeId gate)
{
	DevicePair best = { 0, { effect.devices[0], effect.devices[1] } };
	uint32_t most_groups = 0;
	for (size_t i = 0; i <= inputs.n; i++) {
		ChangeId change = change_that_splits(&analysis->solution, i < inputs.n ? inputs.at[i] : gate,
		                                     effect.devices);
		if (!change || change >= effect.change)
			continue;
		uint32_t n_groups = state_after(analysis, axis, change)->n_groups;
		if (n_groups > most_groups || (n_groups == most_groups && change < best.change)) {
			best.change = change;
			most_groups = n_groups;
		}
	}
	return best;
}

/* False if what the devices receive does not explain it. */
static bool
trace_exchange(Replication *analysis, CauseLink *link)
{
	NodeId node = split_node(analysis, link->effect);
	NodeIds inputs = flow_inputs(&analysis->flow, node);
	Exchange exchange;
	read_exchange(analysis, &analysis->solution, node, link->effect.change, &exchange);
	Difference *difference = &link->difference;
	if (!exchange_difference(&exchange, link->effect.devices[0], link->effect.devices[1], difference)) {
		difference->kind = DIFFER_IN_SENDERS;
		return false;
	}
	const uint32_t *senders = difference->senders;
	if (difference->kind == DIFFER_IN_SENDERS)
		link->cause = (DevicePair){ change_that_splits(&analysis->solution,
			                                       inputs.at[difference->operand], senders),
			                    { senders[0], senders[1] } };
	return true;
}

static const HloInstr *
conditional_that_runs(const HloInstr *selector, const HloComputation *branch)
{
	for (size_t i = 0; i < selector->n_uses; i++) {
		const HloInstr *user = selector->uses[i].user;
		if (user->op != HLO_CONDITIONAL || selector->uses[i].index != 0)
			continue;
		for (size_t k = 0; k < user->n_called; k++)
			if (user->called[k] == branch)
				return user;
	}
	return NULL;
}

/* Moves the cause on through contexts and trip counts, to the value that decides them. */
static void
skip_control(Replication *analysis, HloAxis axis, CauseLink *link)
{
	const Flow *flow = &analysis->flow;
	while (link->cause.change && !flow->nodes[split_node(analysis, link->cause)].is_value) {
		NodeId id = split_node(analysis, link->cause);
		const FlowNode *node = &flow->nodes[id];
		link->cause = best_cause(analysis, axis, link->cause, flow_inputs(flow, id), 0);
		if (!link->cause.change)
			link->rule = node->rule;
		else if (node->rule == FLOW_TRIPS)
			link->control = node->instr;
		else
			link->control = conditional_that_runs(split_instr(analysis, link->cause),
			                                      node->instr->computation);
	}
	if (!link->cause.change)
		link->control = NULL;
}

CauseLink
link_of(Replication *analysis, HloAxis axis, DevicePair effect)
{
	NodeId id = split_node(analysis, effect);
	const FlowNode *node = &analysis->flow.nodes[id];
	CauseLink link = { .effect = effect, .rule = node->rule };
	if (assumed_state(analysis, axis, id) ||
	    (node->rule == FLOW_EXCHANGE && trace_exchange(analysis, &link)))
		return link;
	if (!node->is_value) {
		link.cause = effect;
	} else if (node->rule < FLOW_DEVICE_ID) {
		NodeIds inputs =
		    node->rule == FLOW_EXCHANGE ? (NodeIds){ 0 } : flow_inputs(&analysis->flow, id);
		link.cause = best_cause(analysis, axis, effect, inputs, node->gate);
		if (link.cause.change && node->instr->op == HLO_CONDITIONAL &&
		    split_instr(analysis, link.cause) == node->instr->operands[0])
			link.control = node->instr;
	}
	skip_control(analysis, axis, &link);
	return link;
}

GArray *
chain_from(Replication *analysis, HloAxis axis, ChangeId change)
{
	GArray *chain = g_array_new(FALSE, FALSE, sizeof(CauseLink));
	for (CauseLink link = link_of_change(analysis, axis, change);;
	     link = link_of(analysis, axis, link.cause)) {
		g_array_append_val(chain, link);
		if (!link.cause.change)
			break;
	}
	/* From the source onwards, each return to a loop's parameter begins another iteration of that loop.
	 */
	g_autoptr(GHashTable) returns = g_hash_table_new(NULL, NULL);
	for (size_t i = chain->len; i-- > 0;) {
		CauseLink *link = &g_array_index(chain, CauseLink, i);
		const HloInstr *again = link_comes_round(analysis, link);
		const HloInstr *loop = again ? again : split_instr(analysis, link->effect);
		size_t n_returns = GPOINTER_TO_SIZE(g_hash_table_lookup(returns, loop));
		if (again)
			g_hash_table_insert(returns, (void *)loop, GSIZE_TO_POINTER(++n_returns));
		else
			g_hash_table_remove(returns, split_instr(analysis, link->cause));
		link->iteration = (int64_t)n_returns + 1;
	}
	return chain;
}

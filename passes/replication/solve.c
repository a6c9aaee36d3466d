/* Finds which devices hold the same value. A state is a partition of the devices into groups that agree,
 * and the flow graph gives an equation for each leaf: most often, two devices agree if they agree on all
 * its inputs. Every node starts out replicated, and its groups are split until all equations hold. That is
 * the greatest fixed point, so a value that a loop keeps replicated is found to be so.
 *
 * A node is visited again only when one of its inputs changed, so the work grows with the number of
 * changes and not with the nesting of loops. Every change is recorded, and splits.c reads the causes from
 * those records. */
#include "passes/replication/analysis.h"
#include "passes/replication/integers.h"

enum {
	/* A collective-permute in a loop can split off one device in each iteration. After this many changes
	 * a node is taken as unique. */
	MOST_CHANGES = 64,
	MOST_DEVICE_VISITS = 1 << 26,
};

typedef struct {
	Replication *analysis;
	const Flow *flow;
	Lattice *lattice;
	Solution *solution;
	bool with_assumptions;

	const Integers **values; /* by node; NULL if the module reads no device id */
	IntegerCache integers;

	NodeId n_visited; /* later nodes have no state yet, and count as replicated */
	bool *stale;      /* by node, and one more that stays true */
	NodeId rewind;    /* the first stale node behind the sweep, or n_nodes */
	uint32_t *first_reader;
	NodeId *readers;
} StateSolver;

static const Agreement *
state_of(const StateSolver *solver, NodeId node)
{
	return solution_state(solver->solution, node);
}

static const Integers *
value_of(const StateSolver *solver, NodeId node)
{
	return solver->values ? solver->values[node] : NULL;
}

static const Agreement *
meet_of_inputs(const StateSolver *solver, NodeIds inputs)
{
	const Agreement *state = solver->lattice->replicated;
	for (size_t i = 0; i < inputs.n; i++)
		state = lattice_meet(solver->lattice, state, state_of(solver, inputs.at[i]));
	return state;
}

static const Integers *
common_value(const StateSolver *solver, NodeIds inputs)
{
	const Integers *common = NULL;
	for (size_t i = 0; i < inputs.n; i++) {
		if (inputs.at[i] >= solver->n_visited)
			continue;
		const Integers *value = value_of(solver, inputs.at[i]);
		if (!value || (common && value != common))
			return NULL;
		common = value;
	}
	return common;
}

static const Integers *
computed_value(StateSolver *solver, const HloInstr *instr, NodeIds inputs)
{
	const Integers *operands[MOST_INTEGER_OPERANDS];
	if (!solver->values || inputs.n != instr->n_operands || inputs.n > MOST_INTEGER_OPERANDS)
		return NULL;
	for (size_t i = 0; i < inputs.n; i++) {
		operands[i] = solver->values[inputs.at[i]];
		if (!operands[i])
			return NULL;
	}
	return integers_of(&solver->integers, instr, operands);
}

void
read_exchange(const Replication *analysis, const Solution *solution, NodeId node, ChangeId limit,
              Exchange *exchange)
{
	NodeIds inputs = flow_inputs(&analysis->flow, node);
	exchange->instr = analysis->flow.nodes[node].instr;
	exchange->leaf = flow_leaf(&analysis->flow, node);
	exchange->sets = hlo_sets_cache_get(analysis->sets, exchange->instr, NULL);
	exchange->n_operands = inputs.n;
	for (size_t i = 0; i < inputs.n; i++) {
		ChangeId change = solution->last_change[inputs.at[i]];
		while (change >= limit)
			change = solution->changes[change].previous;
		exchange->operands[i] = solution->changes[change].state;
	}
}

/* Sets `value` if the node's integers are known. */
static const Agreement *
apply_rule(StateSolver *solver, NodeId id, const Integers **value)
{
	const FlowNode *node = &solver->flow->nodes[id];
	NodeIds inputs = flow_inputs(solver->flow, id);
	Grid *grid = &solver->analysis->grid;
	switch (node->rule) {
	case FLOW_OPERANDS:
	case FLOW_TRIPS:
	case FLOW_CONTEXT: return meet_of_inputs(solver, inputs);
	case FLOW_FORWARD: *value = common_value(solver, inputs); return meet_of_inputs(solver, inputs);
	case FLOW_CONSTANT:
	case FLOW_ARITHMETIC:
		*value = computed_value(solver, node->instr, inputs);
		return *value ? (*value)->state : meet_of_inputs(solver, inputs);
	case FLOW_DEVICE_ID: {
		HloAxis axis = node->instr->op == HLO_REPLICA_ID ? HLO_REPLICAS : HLO_PARTITIONS;
		*value = computed_value(solver, node->instr, inputs);
		return grid_product(grid, axis, grid->along[axis].unique,
		                    grid->along[other_axis(axis)].replicated);
	}
	case FLOW_EXCHANGE: {
		Exchange exchange;
		read_exchange(solver->analysis, solver->solution, id, solver->solution->n_changes, &exchange);
		return exchange_state(solver->lattice, &exchange);
	}
	case FLOW_ANNOTATION: return annotated_state(grid, node->instr, flow_leaf(solver->flow, id));
	default: return solver->lattice->unique;
	}
}

static bool
is_assumed(const StateSolver *solver, NodeId node)
{
	return solver->with_assumptions && (assumed_state(solver->analysis, HLO_REPLICAS, node) ||
	                                    assumed_state(solver->analysis, HLO_PARTITIONS, node));
}

static const Agreement *
as_assumed(Replication *analysis, NodeId node, const Agreement *state)
{
	const Agreement *along[2];
	for (HloAxis axis = HLO_REPLICAS; axis <= HLO_PARTITIONS; axis++) {
		const Agreement *assumed = assumed_state(analysis, axis, node);
		along[axis] = assumed ? assumed : grid_project(&analysis->grid, axis, state);
	}
	return grid_product(&analysis->grid, HLO_REPLICAS, along[HLO_REPLICAS], along[HLO_PARTITIONS]);
}

/* The edges reversed. A module without loops or shared callees never needs them. */
static void
find_readers(StateSolver *solver)
{
	const Flow *flow = solver->flow;
	uint32_t *ends = solver->first_reader = g_new0(uint32_t, flow->n_nodes + 1);
	for (size_t i = 0; i < flow->n_inputs; i++)
		ends[flow->inputs[i]]++;
	for (NodeId node = 0; node < flow->n_nodes; node++)
		ends[flow->nodes[node].gate]++;
	for (NodeId node = 0; node < flow->n_nodes; node++)
		ends[node + 1] += ends[node];

	/* Each range is filled from its end, so that `ends` is left holding the starts. */
	solver->readers = g_new(NodeId, ends[flow->n_nodes]);
	for (NodeId node = 0; node < flow->n_nodes; node++) {
		NodeIds inputs = flow_inputs(flow, node);
		for (size_t i = 0; i < inputs.n; i++)
			solver->readers[--ends[inputs.at[i]]] = node;
		solver->readers[--ends[flow->nodes[node].gate]] = node;
	}
}

/* Without this test, a parameter with thousands of callers would read them all again for each one that
 * changes. */
static bool
may_change(const StateSolver *solver, NodeId reader, NodeId input)
{
	FlowRule rule = solver->flow->nodes[reader].rule;
	const Integers *value = value_of(solver, reader);
	if (rule == FLOW_EXCHANGE || (value && (rule != FLOW_FORWARD || value != value_of(solver, input))))
		return true;
	const Agreement *state = state_of(solver, reader);
	return lattice_meet(solver->lattice, state, state_of(solver, input)) != state ||
	       is_assumed(solver, reader);
}

static void
tell_readers(StateSolver *solver, NodeId node)
{
	if (!solver->readers)
		find_readers(solver);
	for (uint32_t i = solver->first_reader[node]; i < solver->first_reader[node + 1]; i++) {
		NodeId reader = solver->readers[i];
		if (solver->stale[reader] || !may_change(solver, reader, node))
			continue;
		solver->stale[reader] = true;
		if (reader <= node)
			solver->rewind = MIN(solver->rewind, reader);
	}
}

static bool
lower_state(StateSolver *solver, NodeId node, const Agreement *bound)
{
	Solution *solution = solver->solution;
	const Agreement *state = lattice_meet(solver->lattice, state_of(solver, node), bound);
	if (state == state_of(solver, node))
		return false;
	size_t n_changes = 0;
	for (ChangeId change = solution->last_change[node]; change;
	     change = solution->changes[change].previous)
		n_changes++;
	if (n_changes >= MOST_CHANGES)
		state = solver->lattice->unique;
	solution->changes =
	    with_room(solution->changes, &solution->capacity, solution->n_changes + 1, sizeof(StateChange));
	solution->changes[solution->n_changes] = (StateChange){ state, node, solution->last_change[node] };
	solution->last_change[node] = solution->n_changes++;
	return true;
}

static void
update(StateSolver *solver, NodeId node)
{
	bool is_new = node == solver->n_visited;
	solver->stale[node] = false;
	const Integers *value = NULL;
	const Agreement *state = apply_rule(solver, node, &value);
	state = lattice_meet(solver->lattice, state, state_of(solver, solver->flow->nodes[node].gate));
	if (is_assumed(solver, node)) {
		state = as_assumed(solver->analysis, node, state);
		value = NULL;
	}
	bool changed = lower_state(solver, node, state);
	if (is_new) {
		solver->n_visited++;
		changed = solver->flow->nodes[node].feeds_back;
		if (solver->values)
			solver->values[node] = value;
	} else if (value_of(solver, node) && value_of(solver, node) != value) {
		solver->values[node] = NULL;
		changed = true;
	}
	if (changed)
		tell_readers(solver, node);
}

/* Returns to an earlier node only between instructions, so that all leaves of a loop's state advance by
 * one iteration together. */
static NodeId
next_node(StateSolver *solver, NodeId last)
{
	const Flow *flow = solver->flow;
	NodeId next =
	    (NodeId)((bool *)memchr(solver->stale + last + 1, true, flow->n_nodes - last) - solver->stale);
	if (solver->rewind < next && flow->nodes[next].instr != flow->nodes[last].instr) {
		next = solver->rewind;
		solver->rewind = flow->n_nodes;
	}
	return next;
}

static bool
sweep(StateSolver *solver, GError **error)
{
	for (NodeId node = 1; node < solver->flow->n_nodes; node = next_node(solver, node)) {
		update(solver, node);
		if (hlo_interrupted(error))
			return false;
		if (solver->lattice->work > MOST_DEVICE_VISITS)
			return hlo_fail(error,
			                "the module has too many distinct replication states for %u devices; "
			                "cut it down with :extract",
			                solver->lattice->n_devices);
	}
	return true;
}

bool
solve(Replication *analysis, bool with_assumptions, Solution *solution, GError **error)
{
	NodeId n_nodes = analysis->flow.n_nodes;
	StateSolver solver = {
		.analysis = analysis,
		.flow = &analysis->flow,
		.lattice = &analysis->grid.all,
		.solution = solution,
		.with_assumptions = with_assumptions,
		.values = analysis->flow.has_device_ids ? g_new0(const Integers *, n_nodes) : NULL,
		.integers = { .grid = &analysis->grid },
		.n_visited = 1,
		.stale = memset(g_new(bool, n_nodes + 1), true, n_nodes + 1),
		.rewind = n_nodes,
	};
	solution->last_change = g_new0(ChangeId, n_nodes);
	solution->changes = with_room(NULL, &solution->capacity, n_nodes, sizeof(StateChange));
	solution->changes[solution->n_changes++] = (StateChange){ .state = solver.lattice->replicated };

	bool solved = sweep(&solver, error);

	g_free(solver.values);
	g_free(solver.stale);
	g_free(solver.first_reader);
	g_free(solver.readers);
	integer_cache_clear(&solver.integers);
	return solved;
}

void
solution_clear(Solution *solution)
{
	g_free(solution->changes);
	g_free(solution->last_change);
}

/* The inside of a Replication, for the files of this folder. */
#ifndef HLOSH_PASSES_REPLICATION_ANALYSIS_H
#define HLOSH_PASSES_REPLICATION_ANALYSIS_H

#include "passes/core/pass.h"
#include "passes/replication/exchange.h"
#include "passes/replication/flow.h"

/* Changes are numbered from 1 in the order in which they happen; 0 means none. */
typedef uint32_t ChangeId;

/* A node's groups are split further. Every state starts out replicated. */
typedef struct {
	const Agreement *state;
	NodeId node;
	ChangeId previous; /* of the same node */
} StateChange;

typedef struct {
	StateChange *changes; /* the first stands for none, and is replicated */
	ChangeId n_changes;
	size_t capacity;
	ChangeId *last_change; /* by node */
} Solution;

/* An assumption about one node. */
typedef struct {
	const Agreement *along[2]; /* by HloAxis; NULL leaves that axis to the analysis */
} Override;

struct Replication {
	const HloModule *module;
	HloDevices devices;
	Grid grid;
	HloSetsCache *sets;
	Flow flow;
	GHashTable *overrides; /* from NodeId to Override */
	Solution solution;
	Solution proven; /* without the overrides; empty if there are none */
	const HloInstr *unpartitioned;
	bool sought_unpartitioned;
	GHashTable *words; /* from a partial state, or the text of a list of groups, to its compact text */
	GHashTable *group_lists; /* from a partial state to its groups in JSON */
};

/* Finds the highest states that satisfy the flow. Call solution_clear even if it fails. */
bool solve(Replication *analysis, bool with_overrides, Solution *solution, GError **error);
void solution_clear(Solution *solution);

static inline const StateChange *
solution_change(const Solution *solution, ChangeId change)
{
	return &solution->changes[change];
}

static inline const Agreement *
solution_state(const Solution *solution, NodeId node)
{
	return solution_change(solution, solution->last_change[node])->state;
}

static inline const Agreement *
node_state(Replication *analysis, HloAxis axis, NodeId node)
{
	return grid_project(&analysis->grid, axis, solution_state(&analysis->solution, node));
}

static inline const Override *
node_override(const Replication *analysis, NodeId node)
{
	return g_hash_table_lookup(analysis->overrides, GUINT_TO_POINTER(node));
}

/* Of a FLOW_EXCHANGE node, given the states of its inputs. */
static inline Exchange
node_exchange(const Replication *analysis, NodeId node, const GPtrArray *input_states)
{
	const HloInstr *instr = analysis->flow.nodes[node].instr;
	return (Exchange){ instr, flow_leaf(&analysis->flow, node),
		           hlo_sets_cache_get(analysis->sets, instr, NULL),
		           (const Agreement *const *)input_states->pdata, input_states->len };
}

/* annotations.c: what shardings and `parameter_replication` promise about the values that enter a module. */

typedef enum { DECLARED_NOTHING, DECLARED_FALSE, DECLARED_TRUE } Declared;

/* What `parameter_replication` says of a leaf. */
Declared declared_replication(const HloInstr *instr, size_t leaf);

/* Of an entry parameter or an infeed. `memo` remembers shardings, in the grid's arena. */
const Agreement *annotated_state(Grid *grid, HloTable *memo, const HloInstr *instr, size_t leaf);

/* See replication_unpartitioned. */
const HloInstr *find_unpartitioned(const HloModule *module);

/* The analysis as passes see it: under these Pass.settings, and never under an assumption. */
extern const char *const replication_settings[];
Replication *replication_for_pass(Rewrite *rw, GError **error);

#endif

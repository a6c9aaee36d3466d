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

struct Replication {
	const HloModule *module;
	HloDevices devices;
	const HloMesh *mesh; /* with names, or NULL */
	Grid grid;
	HloSetsCache *sets;
	Flow flow;
	GHashTable *assumed[2]; /* by HloAxis: from a NodeId to the state that it is assumed to have */
	Solution solution;
	Solution proven; /* without the assumptions; empty if there are none */
	const HloInstr *unpartitioned;
	bool sought_unpartitioned;
	GHashTable *words; /* from a partial state, or the text of a list of groups, to its compact text */
	GHashTable *group_lists; /* from a partial state to its groups in JSON */
};

/* Finds the highest states that satisfy the flow. Call solution_clear even if it fails. */
bool solve(Replication *analysis, bool with_assumptions, Solution *solution, GError **error);
void solution_clear(Solution *solution);

/* Of a FLOW_EXCHANGE node, with the states that its inputs had before the change `limit`. */
void read_exchange(const Replication *analysis, const Solution *solution, NodeId node, ChangeId limit,
                   Exchange *exchange);

static inline const Agreement *
solution_state(const Solution *solution, NodeId node)
{
	return solution->changes[solution->last_change[node]].state;
}

static inline const Agreement *
node_state(Replication *analysis, HloAxis axis, NodeId node)
{
	return grid_project(&analysis->grid, axis, solution_state(&analysis->solution, node));
}

/* NULL leaves that axis to the analysis. */
static inline const Agreement *
assumed_state(const Replication *analysis, HloAxis axis, NodeId node)
{
	return g_hash_table_lookup(analysis->assumed[axis], GUINT_TO_POINTER(node));
}

/* annotations.c: what shardings and `parameter_replication` promise about the values that enter a module. */

typedef enum { DECLARED_NOTHING, DECLARED_FALSE, DECLARED_TRUE } Declared;

/* What `parameter_replication` says of a leaf. */
Declared declared_replication(const HloInstr *instr, size_t leaf);

/* Of an entry parameter or an infeed. */
const Agreement *annotated_state(Grid *grid, const HloInstr *instr, size_t leaf);

/* The analysis as passes see it: under these Pass.settings, and never under an assumption. */
extern const char *const replication_settings[];
Replication *replication_for_pass(Rewrite *rw, GError **error);

#endif

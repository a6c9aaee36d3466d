/* The module as a graph of equations: a node for each leaf, and a few for control flow. Nodes are numbered in
 * the order in which they first run, so only loops and second callers give an edge that points back. */
#ifndef HLOSH_PASSES_REPLICATION_FLOW_H
#define HLOSH_PASSES_REPLICATION_FLOW_H

#include "passes/replication/replication.h"

/* How a node's state follows from its inputs. */
typedef enum {
	FLOW_OPERANDS,   /* their meet */
	FLOW_FORWARD,    /* likewise, and it has the very value of one of them */
	FLOW_ARITHMETIC, /* from the integer on each device, if that is known; else their meet */
	FLOW_EXCHANGE,   /* a collective's */
	FLOW_CONSTANT,

	/* From here on, a rule for a value is a source: it makes devices differ whatever its inputs. */
	FLOW_DEVICE_ID,
	FLOW_ANNOTATION, /* an entry parameter or an infeed */

	/* These are no values. Devices that agree on them take the same path. */
	FLOW_TRIPS,   /* of a loop; the input is its condition */
	FLOW_CONTEXT, /* of a computation: the meet of all that decides whether it runs */

	/* These are unique. */
	FLOW_SIDE_EFFECT,
	FLOW_OPAQUE,
	FLOW_CUSTOM_CALL,
	FLOW_IMPURE_CALLEE,
	FLOW_UNMODELLED,
	FLOW_MISMATCH,
	FLOW_APPLIED, /* the context of a computation that also serves as a reducer or the like */
} FlowRule;

/* Node 0 is always replicated, and stands for "none". */
typedef uint32_t NodeId;

typedef struct {
	const HloInstr *instr; /* for a context, the computation's root */
	uint32_t first_input;
	NodeId gate; /* what decides whether it runs; devices that differ on that never agree here */
	FlowRule rule : 8;
	bool is_value : 1;
	bool feeds_back : 1; /* an earlier node reads it */
} FlowNode;

typedef struct {
	NodeId context; /* the gate of its values */
	/* The gate of its collectives. It differs from `context` only in a loop's condition, whose constants
	 * stay replicated however often it runs. */
	NodeId lockstep;
	bool covered;
} FlowComputation;

typedef struct {
	FlowNode *nodes; /* and one more, which ends the last node's inputs */
	NodeId *inputs;
	uint32_t n_nodes, n_inputs;
	size_t nodes_capacity, inputs_capacity;
	NodeId *first_node;            /* by instruction id */
	FlowComputation *computations; /* by id */
	NodeId *trips;                 /* by instruction id: the FLOW_TRIPS node of a while, else 0 */
	GPtrArray *collectives;        /* in the order in which they first run */
	bool has_callees, has_device_ids;
} Flow;

/* Grows an array to hold `count` elements. A GArray would add half to the analysis's time. */
static inline void *
with_room(void *array, size_t *capacity, size_t count, size_t element_size)
{
	if (count <= *capacity)
		return array;
	*capacity = 2 * count;
	return g_realloc_n(array, *capacity, element_size);
}

/* Call flow_clear even if it fails. */
bool flow_build(Flow *flow, const HloModule *module, const char *pure_custom_calls, GError **error);
void flow_clear(Flow *flow);

typedef struct {
	const NodeId *at;
	size_t n;
} NodeIds;

static inline NodeIds
flow_inputs(const Flow *flow, NodeId node)
{
	uint32_t first = flow->nodes[node].first_input;
	return (NodeIds){ flow->inputs + first, flow->nodes[node + 1].first_input - first };
}

static inline NodeId
flow_node(const Flow *flow, const HloInstr *instr, size_t leaf)
{
	return flow->first_node[instr->id] + (NodeId)leaf;
}

/* 0 for a node that is no value. */
static inline size_t
flow_leaf(const Flow *flow, NodeId node)
{
	return flow->nodes[node].is_value ? node - flow->first_node[flow->nodes[node].instr->id] : 0;
}

#endif

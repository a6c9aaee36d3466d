/* Building a Flow: flow.c numbers the nodes and joins the computations, wiring.c knows the opcodes. */
#ifndef HLOSH_PASSES_REPLICATION_WIRING_H
#define HLOSH_PASSES_REPLICATION_WIRING_H

#include "ir/graph/call_graph.h"
#include "passes/analysis/effects.h"
#include "passes/replication/flow.h"

enum { MOST_NODES = 1 << 24, MOST_INPUTS = 1 << 26 };

typedef struct {
	Flow *flow;
	CallGraph *calls;
	Effects *impurities;
	char **pure_targets;
	NodeId node; /* the one being wired */
} Wiring;

/* Adds an input to the node being wired. A leaf that does not exist makes it a FLOW_MISMATCH. */
void wire_node(Wiring *wiring, NodeId input);
void wire_leaf(Wiring *wiring, const HloInstr *instr, size_t leaf);

/* Sets the rule, the inputs and the gate of a value's node. */
void wire_value(Wiring *wiring, const HloInstr *instr, size_t leaf);

/* Its callees run on whole values, which the analysis follows. */
bool runs_callees(const HloInstr *instr);

/* What a reducer or the like must not hold, if equal arguments are to give equal results. */
bool depends_on_device(const HloInstr *instr);

#endif

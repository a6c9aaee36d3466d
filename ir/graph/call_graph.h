/* Who calls each computation, and how. A snapshot: make a new one after edits that change calls. */
#ifndef HLOSH_IR_GRAPH_CALL_GRAPH_H
#define HLOSH_IR_GRAPH_CALL_GRAPH_H

#include "ir/graph/module.h"

typedef struct CallGraph CallGraph;

typedef struct {
	HloInstr *instr;
	uint32_t index; /* in instr->called */
} CallSite;

typedef struct {
	const CallSite *at;
	size_t n;
} CallSites;

/* These combine. */
typedef enum {
	CALLED_AS_CONTROL_FLOW = 1 << 0, /* the entry, and what it reaches through control flow alone */
	CALLED_EMBEDDED = 1 << 1,        /* a fusion body, a reducer or the like, and all that it calls */
} CallContext;

CallGraph *call_graph_new(const HloModule *module);
void call_graph_free(CallGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallGraph, call_graph_free)

/* In list order, those in unreachable computations included. */
CallSites call_graph_callers(const CallGraph *graph, const HloComputation *computation);

/* The instruction of its only call site, or NULL. */
HloInstr *call_graph_only_caller(const CallGraph *graph, const HloComputation *computation);

/* That, if it is a fusion; otherwise NULL. */
HloInstr *call_graph_only_fusion(const CallGraph *graph, const HloComputation *computation);

/* The CallContexts in which the entry reaches it; 0 if it does not. */
unsigned call_graph_context(const CallGraph *graph, const HloComputation *computation);

bool call_graph_is_fusion_body(const CallGraph *graph, const HloComputation *computation);

/* A call, while, conditional or async instruction: its callees run on whole values, as the entry does. */
bool is_control_flow(const HloInstr *instr);

#endif

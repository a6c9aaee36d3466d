/* Breakpoints: a hit is a step of a trace, found by searching it. They last as long as the shell. */
#ifndef HLOSH_REPL_MODEL_BREAKPOINTS_H
#define HLOSH_REPL_MODEL_BREAKPOINTS_H

#include "passes/core/trace.h"
#include "repl/model/filter.h"

typedef struct {
	int64_t number;
	char *text;     /* as listed */
	char *rule;     /* NULL: any */
	Filter *filter; /* for the step's subject, or an instruction that it edits; NULL: any */
} Breakpoint;

void breakpoint_free(Breakpoint *breakpoint);

typedef struct {
	GPtrArray *list;
	int64_t last_number;
} Breakpoints;

/* Of Breakpoint, in the order of their numbers. Removing one frees it. */
GPtrArray *workspace_breakpoints(Workspace *ws);

/* From `rule=NAME`, opcodes, and the words of a filter. */
const Breakpoint *breakpoint_add(Workspace *ws, char *const *words, size_t count, GError **error);

typedef struct {
	StepNumber step; /* 0: none */
	const Breakpoint *breakpoint;
} BreakpointHit;

/* The first hit after step `from`, or with a `direction` of -1 the last before it. Leaves the cursor where it
 * was. */
BreakpointHit breakpoints_search(Workspace *ws, Trace *trace, StepNumber from, int direction);

#endif

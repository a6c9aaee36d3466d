/* Breakpoints: a hit is a step of a trace, found by searching it. They last as long as the shell. */
#ifndef HLOSH_REPL_BREAKPOINTS_H
#define HLOSH_REPL_BREAKPOINTS_H

#include "passes/trace.h"
#include "repl/filter.h"
#include "repl/shell.h"

typedef struct {
	int64_t number;
	char *text;     /* as listed */
	char *rule;     /* NULL: any */
	Filter *filter; /* for the step's subject, or an instruction that it edits; NULL: any */
} Breakpoint;

/* Of Breakpoint, in the order of their numbers. Removing one frees it. */
GPtrArray *shell_breakpoints(Shell *shell);

/* From `rule=NAME`, opcodes, and the words of a filter. */
const Breakpoint *breakpoint_add(Shell *shell, char *const *words, size_t count, GError **error);

typedef struct {
	StepNumber step; /* 0: none */
	const Breakpoint *breakpoint;
} Hit;

/* The first hit after step `from`, or the last before it. Leaves the cursor where it was. */
Hit breakpoints_next(Shell *shell, Trace *trace, StepNumber from);
Hit breakpoints_previous(Shell *shell, Trace *trace, StepNumber from);

#endif

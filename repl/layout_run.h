/* Finds the run of layout assignment that explains an instruction of the current module. */
#ifndef HLOSH_REPL_LAYOUT_RUN_H
#define HLOSH_REPL_LAYOUT_RUN_H

#include "repl/shell.h"

typedef struct {
	const Trace *trace; /* borrowed until the next call or change of the workspace */
	const Revision *revision;
} LayoutRun;

/* The latest run among the current revision and its ancestors. Fails, saying what to do, if there is none. */
bool layout_run_latest(Shell *shell, LayoutRun *run, GError **error);

/* What an instruction of the current module was in that run's module. Fails if it came later. */
const HloInstr *layout_run_counterpart(Shell *shell, const LayoutRun *run, const HloInstr *instr,
                                       GError **error);

/* The current revision's trace if it is a half-played run of layout assignment, or else NULL. */
const Trace *layout_run_under_way(Shell *shell);

bool revision_assigns_layouts(const Revision *revision);

#endif

/* Finds the run of layout assignment that explains the current module: one of ours, or for a dump a replay of
 * XLA's. What these give is borrowed until the workspace next changes. */
#ifndef HLOSH_REPL_LAYOUT_RUN_H
#define HLOSH_REPL_LAYOUT_RUN_H

#include "repl/shell.h"

typedef struct {
	const Trace *trace;
	const Revision *revision;
} LayoutRun;

bool revision_assigns_layouts(const Revision *revision);

/* The latest finished or current run among `revision` and its ancestors, or NULL. */
const Revision *layout_run_before(const Revision *revision);

/* The run that last decided the layouts. Fails, saying what to do, if there is none. */
bool layout_run_latest(Shell *shell, LayoutRun *run, GError **error);

/* The same for any revision. A replay is borrowed until one of another run is asked for. */
bool layout_run_behind(Shell *shell, const Revision *shown, LayoutRun *run, GError **error);

/* What an instruction of the current module was in that run's module. Fails if it came later. */
const HloInstr *layout_run_counterpart(Shell *shell, const LayoutRun *run, const HloInstr *instr,
                                       GError **error);

/* The revision that created an instruction of the current module; NULL on failure. */
const Revision *layout_run_creator(Shell *shell, const HloInstr *instr, GError **error);

/* The current revision's trace if it is a half-played run, or else NULL. */
const Trace *layout_run_under_way(Shell *shell);

#endif

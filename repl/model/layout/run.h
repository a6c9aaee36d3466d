/* Finds the run of layout assignment that explains the layouts of a view. */
#ifndef HLOSH_REPL_MODEL_LAYOUT_RUN_H
#define HLOSH_REPL_MODEL_LAYOUT_RUN_H

#include "repl/model/view.h"

bool revision_assigns_layouts(const Revision *revision);

/* The latest finished or current run among `revision` and its ancestors, or NULL. */
const Revision *layout_run_before(const Revision *revision);

/* Fails, saying what to do, if there is none. The trace is borrowed until another run is asked for. */
bool view_layout_run(RevisionView *view, LayoutRun *run, GError **error);

/* What an instruction of the view was in that run's module. Fails if it came later. */
const HloInstr *layout_run_counterpart(RevisionView *view, const LayoutRun *run, const HloInstr *instr,
                                       GError **error);

/* The trace of a half-played run that the view shows, or NULL. */
const Trace *view_layout_under_way(const RevisionView *view);

#endif

/* One run of a pass in the shell: its inputs, its revision and its report. */
#ifndef HLOSH_REPL_COMMANDS_PASSES_PASS_RUN_H
#define HLOSH_REPL_COMMANDS_PASSES_PASS_RUN_H

#include "repl/shell/command.h"

/* The pass options that were typed, by name. Fails if one belongs to none of `passes`. */
json_t *pass_options_of_call(const Call *call, const GPtrArray *passes, GError **error);

/* What the pass would be given now: its share of `options`, its settings, and what the hooks add. */
json_t *pass_inputs(Shell *shell, const Pass *pass, json_t *options, GError **error);

/* Makes the run the current revision, with its cursor at the end. The trace is borrowed. */
Trace *pass_start(Shell *shell, const Pass *pass, json_t *options, Output *out, GError **error);

/* Says what the current revision's pass did, and adds the run to the JSON array `runs`. */
bool pass_report(Shell *shell, Trace *trace, Output *out, json_t *runs, GError **error);

#endif

/* What other topics add to every run of a pass. */
#ifndef HLOSH_REPL_COMMANDS_PASSES_PASS_HOOK_H
#define HLOSH_REPL_COMMANDS_PASSES_PASS_HOOK_H

#include "repl/shell/command.h"

/* Before layout assignment runs on the current module. `inputs` holds its options and settings, and takes
 * more strings. The revision stores them, and `:export` restores them. */
bool add_layout_inputs(Workspace *ws, json_t *inputs, GError **error);

/* Once the pass is played to its end and its summary is printed; its revision is current. `fields` is
 * the run's JSON object. Failing stops a pipeline, and leaves the revision. */
bool check_after_pass(const Call *call, json_t *fields, GError **error);
void report_pass_cost(const Call *call, Trace *trace, json_t *fields);
void report_layout_run(const Call *call, const Trace *trace, json_t *fields);

#endif

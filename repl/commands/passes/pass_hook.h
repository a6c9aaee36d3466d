/* How another topic takes part in every run of a pass. */
#ifndef HLOSH_REPL_COMMANDS_PASSES_PASS_HOOK_H
#define HLOSH_REPL_COMMANDS_PASSES_PASS_HOOK_H

#include "repl/shell/shell.h"

/* Either function may be NULL. */
typedef struct {
	/* Before the pass runs on the current module. `inputs` holds its options and settings, and takes more
	 * strings. The revision stores them, and `:export` restores them. */
	bool (*prepare)(Shell *shell, const Pass *pass, json_t *inputs, GError **error);

	/* Once the pass is played to its end and its summary is printed; its revision is current. `fields` is
	 * the run's JSON object. Failing stops a pipeline, and leaves the revision. */
	bool (*report)(Shell *shell, Trace *trace, Output *out, json_t *fields, GError **error);
} PassHook;

extern const PassHook hook_check, hook_cost, hook_layout;

#endif

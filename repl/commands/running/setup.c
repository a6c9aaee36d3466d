#include "repl/commands/running/setup.h"

bool
read_run_options(const Call *call, const HloModule *module, HloArguments *given, HloEvalOptions *options,
                 GError **error)
{
	int64_t seed = 0;
	const char *source = call_option(call, "--args");
	if (!call_option_int(call, "--seed", 0, INT64_MAX, &seed, error) ||
	    (source && !hlo_read_arguments(source, module->entry, given, error)))
		return false;
	if (call->command)
		out_run_notes(call->out, module, given->untyped);
	*options = workspace_eval_options(call->workspace);
	options->seed = (uint64_t)seed;
	options->arguments = source ? (HloValue **)given->values->pdata : NULL;
	return true;
}

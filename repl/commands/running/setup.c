#include "repl/commands/running/setup.h"

#include "repl/model/questions/recorded.h"

bool
read_run_options(const Call *call, const HloModule *module, HloArguments *given, HloEvalOptions *options,
                 GError **error)
{
	int64_t seed = 0;
	const char *source = call_option(call, "--args");
	if (!source && !call_option(call, "--seed"))
		source = workspace_setting(call->workspace, "args");
	if (!call_option_int(call, "--seed", 0, INT64_MAX, &seed, error) ||
	    (source && !hlo_read_arguments(source, module->entry, given, error)))
		return false;
	g_autoptr(GError) misfit = NULL;
	if (!source && !call_option(call, "--seed") &&
	    !find_recorded_run(call->workspace, module, given, &misfit))
		out_note(call->out, "%s; the arguments are random", misfit->message);
	if (call->command && !source && given->values)
		out_note(call->out, "this runs on the snapshot's arguments; --seed gives random ones");
	if (call->command)
		out_run_notes(call->out, module, given->untyped);
	*options = workspace_eval_options(call->workspace);
	options->seed = (uint64_t)seed;
	options->arguments = given->values ? (HloValue **)given->values->pdata : NULL;
	return true;
}

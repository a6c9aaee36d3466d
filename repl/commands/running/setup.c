#include "repl/commands/running/setup.h"

#include "ir/eval/values/arguments.h"

const Setting setting_eval_memory = {
	.name = "eval-memory",
	.initial = "4096",
	.help = "The MiB that the values of a run may take, on all devices together",
	.least = 1,
	.most = (int64_t)1 << 30,
};

const Setting setting_eval_work = {
	.name = "eval-work",
	.initial = "100000",
	.help = "The millions of operations that a run may take, on all devices together",
	.least = 1,
	.most = (int64_t)1 << 40,
};

const Setting setting_eval_iterations = {
	.name = "eval-iterations",
	.initial = "1000000",
	.help = "The iterations after which a loop is taken to be endless",
	.least = 1,
	.most = INT64_MAX,
};

void
run_setup_clear(RunSetup *setup)
{
	g_clear_pointer(&setup->arguments, g_ptr_array_unref);
}

bool
run_setup_read(RunSetup *setup, const Shell *shell, const Call *call, const HloModule *module, GError **error)
{
	int64_t seed = 0;
	const char *source = call ? call_option(call, "--args") : NULL;
	g_auto(HloArguments) given = { 0 };
	if ((call && !call_option_int(call, "--seed", 0, INT64_MAX, &seed, error)) ||
	    (source && !hlo_read_arguments(source, module->entry, &given, error)))
		return false;
	if (call)
		out_run_notes(call->out, module, given.untyped);
	setup->arguments = g_steal_pointer(&given.values);
	setup->options = workspace_eval_options(shell->workspace);
	setup->options.seed = (uint64_t)seed;
	setup->options.arguments = source ? (HloValue **)setup->arguments->pdata : NULL;
	return true;
}

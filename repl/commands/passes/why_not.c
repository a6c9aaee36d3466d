/* :why not, which runs a pass on a copy of the module and reads its near misses. */
#include "ir/verify/verify.h"
#include "repl/commands/passes/player.h"
#include "repl/views/answers/passes.h"

static bool
run_why_not(const Call *call, GError **error)
{
	const Pass *pass = pass_find(call->args[0], error);
	if (!pass)
		return false;
	json_auto_t *options = pass_options_of_call(call, &pass, 1, error);
	json_auto_t *inputs = options ? pass_inputs(call->workspace, pass, options, error) : NULL;
	g_autoptr(HloModule) module =
	    inputs ? workspace_read(call->workspace, workspace_current(call->workspace), error) : NULL;
	if (!module || !hlo_require_valid(module, "try a pass", error))
		return false;
	const HloInstr *instr = call->args[1] ? resolve_instr(module, call->args[1], error) : NULL;
	if (call->args[1] && !instr)
		return false;

	gint64 began = g_get_monotonic_time();
	g_autoptr(Trace) trace = pass_run(pass, module, inputs, error);
	out_add_work(call->out, g_get_monotonic_time() - began);
	if (!trace)
		return false;
	g_auto(WhyNotAnswer) answer = ask_why_not(trace, instr);
	out_why_not(call->out, &answer);
	return true;
}

const Command command_why_not = {
	.name = "why not",
	.usage = ":why not PASS [%x] [OPTION]...",
	.summary = "Say why a pass leaves something alone",
	.help =
	    "Tries the pass on a copy of the module, and lists what it nearly rewrote and what stopped it.\n"
	    "With %x, answers for that instruction. Changes nothing.",
	.example = ":why not dce %error\n:why not simplify-while-loops",
	.args = { ARG_PASS, ARG_INSTR | ARG_OPTIONAL },
	.traits = NEEDS_MODULE | TAKES_PASS_OPTIONS,
	.run = run_why_not,
};

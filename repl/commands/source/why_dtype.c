/* :why dtype. */
#include "repl/model/source/dtype.h"
#include "repl/shell/command.h"
#include "repl/views/explanation.h"

static bool
run_why_dtype(const Call *call, GError **error)
{
	g_auto(DtypeAnswer) answer = { 0 };
	if (!why_dtype(call->view, call->leaves, &answer, error))
		return false;
	out_fields(call->out,
	           out_explanation(call->out, answer.as_of, answer.why, call_option(call, "--all")));
	if (answer.is_elsewhere)
		out_styled(call->out, STYLE_FAINT,
		           "the names and figures are those of revision 1, before optimisation\n");
	return true;
}

const Command command_why_dtype = {
	.name = "why dtype",
	.usage = ":why dtype [%x] [--all]",
	.summary = "Find where a wide element type entered",
	.help = "Follows the type back to a NumPy scalar, a constant, an argument, a cast or a pass of the "
	        "compiler,\n"
	        "and gives the line, with the bytes and flops that follow from it.\n"
	        "Without %x, it asks about the costliest operation that is wider than the narrowest float.",
	.example = ":why dtype %dot.7",
	.args = { ARG_INSTR | ARG_OPTIONAL },
	.options = OPTIONS({ "--all", NULL, "list every place where the type enters" }),
	.traits = NEEDS_MODULE | TAKES_INSTR,
	.page = { PAGE_PANEL, "Why this type", .names_past = true },
	.run = run_why_dtype,
};

/* :users, :operands and :path. */
#include "passes/analysis/path.h"
#include "repl/shell/command.h"
#include "repl/views/answers/looking.h"

static bool
run_users(const Call *call, G_GNUC_UNUSED GError **error)
{
	out_users(call->out, call->leaves);
	return true;
}

const Command command_users = {
	.name = "users",
	.usage = ":users %x",
	.summary = "List the instructions that read a value",
	.help = "Each is listed once, in the order of the text. Control successors follow.",
	.example = ":users %trained",
	.args = { ARG_INSTR },
	.traits = NEEDS_MODULE | TAKES_INSTR,
	.run = run_users,
};

static bool
run_operands(const Call *call, G_GNUC_UNUSED GError **error)
{
	out_operands(call->out, call->instr);
	return true;
}

const Command command_operands = {
	.name = "operands",
	.usage = ":operands %x",
	.summary = "List the values that an instruction reads",
	.help = "They are numbered from 0. Control predecessors follow.",
	.example = ":operands %squared",
	.args = { ARG_INSTR },
	.traits = NEEDS_MODULE | TAKES_INSTR,
	.run = run_operands,
};

static bool
run_path(const Call *call, GError **error)
{
	HloInstr *a = call->instr, *b = resolve_instr(call->module, call->args[1], error);
	if (!b)
		return false;
	g_autoptr(GPtrArray) path = path_between(a, b);
	if (!path)
		path = path_between(b, a);
	out_path(call->out, a, b, path, call_option(call, "--all"));
	return true;
}

const Command command_path = {
	.name = "path",
	.usage = ":path %a %b [--all]",
	.summary = "Show a shortest chain of dependencies between two instructions",
	.help =
	    "Either may come first. It follows operands and control dependencies, and between computations\n"
	    "parameters and roots. It takes a tuple as one value, and does not go round a loop.",
	.example = ":path %weights %loss",
	.args = { ARG_INSTR, ARG_INSTR },
	.options = OPTIONS({ "--all", NULL, "list all of a long path, not only its ends" }),
	.traits = NEEDS_MODULE | TAKES_INSTR,
	.run = run_path,
};

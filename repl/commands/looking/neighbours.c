/* :users, :operands and :path. */
#include "passes/analysis/path.h"
#include "repl/shell/command.h"
#include "repl/views/answers/looking.h"

static bool
run_users(G_GNUC_UNUSED Shell *shell, const Call *call, GError **error)
{
	const HloInstr *instr = resolve_instr(call->module, call->args[0], error);
	if (instr)
		out_users(call->out, instr);
	return instr != NULL;
}

const Command command_users = {
	.name = "users",
	.topic = TOPIC_LOOKING,
	.usage = ":users %x",
	.summary = "List the instructions that read a value",
	.help = "Each is listed once, in the order of the text. Control successors follow.",
	.example = ":users %trained",
	.min_args = 1,
	.max_args = 1,
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR },
	.run = run_users,
};

static bool
run_operands(G_GNUC_UNUSED Shell *shell, const Call *call, GError **error)
{
	const HloInstr *instr = resolve_instr(call->module, call->args[0], error);
	if (instr)
		out_operands(call->out, instr);
	return instr != NULL;
}

const Command command_operands = {
	.name = "operands",
	.topic = TOPIC_LOOKING,
	.usage = ":operands %x",
	.summary = "List the values that an instruction reads",
	.help = "They are numbered from 0. Control predecessors follow.",
	.example = ":operands %squared",
	.min_args = 1,
	.max_args = 1,
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR },
	.run = run_operands,
};

static bool
run_path(G_GNUC_UNUSED Shell *shell, const Call *call, GError **error)
{
	HloInstr *a = resolve_instr(call->module, call->args[0], error);
	HloInstr *b = a ? resolve_instr(call->module, call->args[1], error) : NULL;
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
	.topic = TOPIC_LOOKING,
	.usage = ":path %a %b [--all]",
	.summary = "Show a shortest chain of dependencies between two instructions",
	.help =
	    "Either may come first. It follows operands and control dependencies, and between computations\n"
	    "parameters and roots. It takes a tuple as one value, and does not go round a loop.",
	.example = ":path %weights %loss",
	.min_args = 2,
	.max_args = 2,
	.options =
	    (const CommandOption[]){ { "--all", NULL, "list all of a long path, not only its ends" }, { 0 } },
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR, COMPLETE_INSTR },
	.run = run_path,
};

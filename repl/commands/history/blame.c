/* :blame */
#include "repl/shell/command.h"
#include "repl/views/answers/history.h"

static bool
run_blame_all(const Call *call, GError **error)
{
	g_autoptr(Filter) filter = filter_parse_here(call->view, call->args, call->n_args, error);
	g_auto(CreatorsAnswer) answer = { 0 };
	if (!filter || !ask_creators(call->view, filter, &answer, error))
		return false;
	out_creators(call->out, &answer);
	return true;
}

static bool
run_blame(const Call *call, GError **error)
{
	if (call_option(call, "--all"))
		return run_blame_all(call, error);
	if (call->n_args != 1 || filter_is_term(call->args[0]))
		return hlo_fail(error, ":blame takes one instruction; for several, try :blame --all op=copy");
	const HloInstr *instr = resolve_instr(call->module, call->args[0], error);
	g_auto(BlameAnswer) answer = { 0 };
	if (!instr || !ask_blame(call->view, instr, &answer, error))
		return false;
	out_blame(call->out, &answer);
	return true;
}

const Command command_blame = {
	.name = "blame",
	.usage = ":blame %x | --all [FILTER]...",
	.summary = "Say which pass created an instruction, and which changed it",
	.help = "Follows it back through renaming, cloning, fusing and inlining, to its line of source.\n"
	        "A step that rests on structure rather than on a name is marked as inferred.",
	.example = ":blame %copy.5\n:blame --all op=copy",
	.args = { ARG_INSTR | ARG_FILTER | ARG_OPTIONAL, ARG_FILTER | ARG_OPTIONAL | ARG_REPEATED },
	.options =
	    OPTIONS({ "--all", NULL,
	              "count the instructions that satisfy the filters by the pass that created them" }),
	.traits = NEEDS_MODULE,
	.page = { PAGE_PANEL, "Blame", .names_past = true },
	.run = run_blame,
};

/* :why layout and :why copy. */
#include "repl/model/questions/why.h"
#include "repl/shell/command.h"
#include "repl/views/answers/layout.h"
#include "repl/views/explanation.h"

enum { MOST_LEAVES_EXPLAINED = 8 };

static bool
run_why_layout(const Call *call, GError **error)
{
	bool whole = call_option(call, "--all") || out_is_json(call->out);
	LeafChoice leaves;
	LayoutOrigin origin;
	size_t n_left;
	if (!resolve_leaves(call->module, call->args[0], &leaves, error))
		return false;
	g_autoptr(GPtrArray) explanations =
	    why_layout(call->view, leaves, whole ? SIZE_MAX : MOST_LEAVES_EXPLAINED, &origin, &n_left, error);
	if (!explanations)
		return false;
	out_layout_origin(call->out, &origin);
	out_explanations(call->out, call->view, "leaves", explanations, whole, n_left);
	if (explanations->len == 0)
		out_text(call->out,
		         "%s has no array of two or more dimensions, so there was nothing to decide\n",
		         call->args[0]);
	return true;
}

const Command command_why_layout = {
	.name = "why layout",
	.usage = ":why layout %x[{INDEX}] [--all]",
	.summary = "Trace a layout back to its source",
	.help = "Each line is caused by the next, down to a fixed constraint or a default. It works during a "
	        "run of\n"
	        "layout assignment, at any later revision, and on XLA's dumps, whose pass it replays.",
	.example = ":run cpu-layout-assignment\n:why layout %dot.7",
	.args = { ARG_INSTR },
	.options = OPTIONS({ "--all", NULL, "show every fact" }),
	.traits = NEEDS_MODULE,
	.page = { PAGE_PANEL, "Why this layout", .names_past = true },
	.run = run_why_layout,
};

static bool
run_why_copy(const Call *call, GError **error)
{
	LayoutOrigin origin;
	g_autoptr(Explanation) why = why_copy(call->view, call->instr, true, &origin, error);
	if (!why)
		return false;
	if (call->instr->op == HLO_FUSION) {
		out_text(call->out, "%%%s is a fusion that holds %%%s\n", call->instr->name,
		         origin.instr->name);
		out_field(call->out, "fusion", json_of_instr(call->instr));
	}
	out_layout_origin(call->out, &origin);
	out_fields(call->out, out_explanation(call->out, call->view, why, call_option(call, "--all")));
	return true;
}

const Command command_why_copy = {
	.name = "why copy",
	.usage = ":why copy %c [--all]",
	.summary = "Say why a copy is there, and what would remove it",
	.help = "For a copy that changes no layout, it gives the write and the read that would clash without "
	        "it.\n"
	        "For one that does, it gives why the value has one layout and why its user wants another.\n"
	        "Remedies are tried on the module first, or marked as untried. %c may be a fusion that holds "
	        "a copy.",
	.example = ":run cpu-layout-assignment\n:why copy %copy.4",
	.args = { ARG_INSTR },
	.options = OPTIONS({ "--all", NULL, "show every fact" }),
	.traits = NEEDS_MODULE | TAKES_INSTR,
	.page = { PAGE_PANEL, "Why this copy", .names_past = true },
	.run = run_why_copy,
};

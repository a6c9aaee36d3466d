/* :kernels, :padding and :why not fused. */
#include "repl/views/device/device.h"

#include "repl/model/device/not_fused.h"
#include "repl/shell/command.h"
#include "repl/views/explanation.h"

enum { MOST_USERS_EXPLAINED = 6 };

static bool
run_kernels(const Call *call, GError **error)
{
	g_auto(KernelsAnswer) answer = { 0 };
	if (!ask_kernels(call->view, call_groups(call), call_option_choice(call, "--sort", KERNELS_IN_ORDER),
	                 &answer, error) ||
	    !call_cut_table(call, answer.groups.rows, error) ||
	    !call_cut_table(call, answer.kernels, error) || !call_cut_table(call, answer.transfers, error))
		return false;
	out_kernels(call->out, &answer);
	return true;
}

const Command command_kernels = {
	.name = "kernels",
	.usage = ":kernels [--by GROUP] [--open KEY] [--sort MEASURE] [--top N | --all]",
	.summary = "List what the device will launch, in order",
	.help = "Gives each kernel's kind, what is fused inside, its lines, and its flops and bytes over all "
	        "its runs.\n"
	        "On the TPU it adds the cycles that XLA expects, and lists background transfers apart.",
	.example = ":kernels\n:kernels --by kind --sort bytes",
	.options = OPTIONS({ "--by", KERNEL_GROUPING_NAMES, "what a row stands for" }, OPEN_OPTION,
	                   { "--sort", KERNEL_RANKING_NAMES, "what ranks the rows" },
	                   { "--top", "N", "how many rows to show, instead of 40" },
	                   { "--all", NULL, "show every row" }),
	.traits = NEEDS_MODULE,
	.page = { PAGE_TAB, .title = "Kernels" },
	.run = run_kernels,
};

static bool
run_padding(const Call *call, GError **error)
{
	g_auto(PaddingAnswer) answer = { 0 };
	if (!ask_padding(call->view, call_groups(call), &answer, error) ||
	    !call_cut_table(call, answer.groups.rows, error) || !call_cut_table(call, answer.rows, error))
		return false;
	out_padding(call->out, &answer);
	return true;
}

const Command command_padding = {
	.name = "padding",
	.usage = ":padding [--by GROUP] [--open KEY] [--top N | --all]",
	.summary = "List the memory that tiles waste, the worst first",
	.help = "A TPU pads the minor dimensions of each array to whole tiles. This gives each value that "
	        "has a buffer,\n"
	        "with the dimension that is stretched most.",
	.example = ":padding\n:padding --by source",
	.options = OPTIONS(GROUPING_OPTIONS, { "--top", "N", "how many rows to show, instead of 10" },
	                   { "--all", NULL, "show every row" }),
	.traits = NEEDS_MODULE,
	.page = { PAGE_TAB, .title = "Padding" },
	.run = run_padding,
};

static bool
run_why_not_fused(const Call *call, GError **error)
{
	const HloInstr *other = call->args[1] ? resolve_instr(call->module, call->args[1], error) : NULL;
	if (call->args[1] && !other)
		return false;
	size_t n_left;
	g_autoptr(GPtrArray) pairs =
	    why_not_fused(call->view, call->instr, other, MOST_USERS_EXPLAINED, &n_left, error);
	if (!pairs)
		return false;
	out_explanations(call->out, call->view, "pairs", pairs, true, 0);
	out_field(call->out, "more_users", json_integer((json_int_t)n_left));
	if (n_left)
		out_styled(call->out, STYLE_FAINT, "... and %s; name one after it\n",
		           words_count((int64_t)n_left, "more user").text);
	return true;
}

const Command command_why_not_fused = {
	.name = "why not fused",
	.usage = ":why not fused %a [%b]",
	.summary = "Say why two instructions are in different kernels",
	.help = "Gives a fact of the module, a rule of the CPU's fusion pass, or XLA's own words from the "
	        "dump, and says which.\n"
	        "Otherwise it says that it cannot tell. Without %b, it asks about each user of %a.",
	.example = ":why not fused %dot.7",
	.args = { ARG_INSTR, ARG_INSTR | ARG_OPTIONAL },
	.traits = NEEDS_MODULE | TAKES_INSTR,
	.run = run_why_not_fused,
};

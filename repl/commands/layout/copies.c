/* :copies, :assert copies and :assert copy-bytes. */
#include "repl/shell/comparison.h"
#include "repl/views/answers/layout.h"

static bool
run_copies(const Call *call, GError **error)
{
	g_auto(CopiesAnswer) answer = { 0 };
	if (!ask_copies(call->view, call_groups(call), &answer, error) ||
	    !call_cut_table(call, answer.groups.rows, error) || !call_cut_table(call, answer.rows, error))
		return false;
	table_cut(answer.by_cause, answer.rows->most);
	table_cut(answer.by_source, answer.rows->most);
	out_copies(call->out, &answer);
	return true;
}

const Command command_copies = {
	.name = "copies",
	.usage = ":copies [--by GROUP] [--open KEY] [--top N] [--all]",
	.summary = "Rank the copies by the bytes that they move",
	.help = "Multiplies each by the trip counts of the loops around it, where those are constant. Then "
	        "groups\n"
	        "them by cause, as :why copy finds it, and by source line.",
	.example = ":run cpu-layout-assignment\n:copies",
	.options = OPTIONS({ "--by", COPY_GROUPING_NAMES, "what a row stands for" }, OPEN_OPTION,
	                   { "--top", "N", "how many rows to show, instead of 10" },
	                   { "--all", NULL, "list every copy and group" }),
	.traits = NEEDS_MODULE,
	.page = { PAGE_TAB, .title = "Copies" },
	.run = run_copies,
};

static bool
run_assert_copies(const Call *call, GError **error)
{
	return comparison_assert(call, copies_totals(call->module).count, "copy", error);
}

const Command command_assert_copies = {
	.name = "assert copies",
	.usage = ":assert copies OP N",
	.summary = "Fail unless the module has so many copies",
	.help = "Counts the instructions that :copies lists. OP is ==, !=, <, <=, > or >=.",
	.example = ":assert copies <= 130",
	.args = { ARG_WORD, ARG_WORD },
	.traits = NEEDS_MODULE,
	.run = run_assert_copies,
};

static bool
run_assert_copy_bytes(const Call *call, GError **error)
{
	CopyTotals totals = copies_totals(call->module);
	return comparison_assert_total(call, (double)totals.bytes, totals.bounds, "copied byte",
	                               ":copies shows which copies are uncertain", error);
}

const Command command_assert_copy_bytes = {
	.name = "assert copy-bytes",
	.usage = ":assert copy-bytes OP N",
	.summary = "Fail unless the copies move so many bytes",
	.help = "Takes the total of :copies, so known trip counts multiply. N may have a unit, as in 64KiB.\n"
	        "It holds only if it does in every run, whatever the unknown trip counts and the branches.",
	.example = ":assert copy-bytes < 1MiB",
	.args = { ARG_WORD, ARG_WORD },
	.traits = NEEDS_MODULE,
	.run = run_assert_copy_bytes,
};

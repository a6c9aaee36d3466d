/* :find and :assert count. */
#include "repl/shell/comparison.h"
#include "repl/views/answers/looking.h"

static Table *
find_matches(const Call *call, size_t n_words, GError **error)
{
	g_autoptr(Filter) filter = filter_parse_here(call->view, call->args, n_words, error);
	Table *matches = filter ? ask_matches(call->view, filter) : NULL;
	out_end_work(call->out);
	return matches;
}

static bool
run_find(const Call *call, GError **error)
{
	g_autoptr(Table) matches = find_matches(call, call->n_args, error);
	g_auto(Groups) groups = call_groups(call);
	if (!matches || !group_matches(matches, &groups, error) || !call_cut_table(call, matches, error) ||
	    !call_cut_table(call, groups.rows, error))
		return false;
	int order = call_option_choice(call, "--sort", -1);
	if (order >= 0)
		TABLE_SORT(matches, (size_t)order);
	out_matches(call->out, matches, &groups, order);
	return true;
}

const Command command_find_instrs = {
	.name = "find",
	.usage = ":find FILTER... [--by GROUP] [--open KEY] [--sort KEY] [--all]",
	.summary = "List the instructions that satisfy every filter",
	.help = "Searches every computation, fusion bodies included. The filters are\n"
	        "  op=OPCODE  name=NAME  shape=SHAPE  source=FILE[:LINE]  in=COMPUTATION  op_name=NAME  "
	        "target=NAME\n"
	        "  layout={0,1}|row-major  sharding=tiled|none|TEXT  replication=STATE  bytes>=1MiB\n"
	        "  scope=layer*/attention  phase=forward|backward|recomputed  argument=NAME\n"
	        "A bare word is a name. Values may hold * and ?, op=add,dot means either, and != negates.\n"
	        "shape= takes a shape with or without its layout, or an element type. in=ENTRY is the entry.",
	.example = ":find op=all-reduce\n:find shape=f32[64,*] source=train.py:15 op!=broadcast\n"
	           ":find layout!=row-major bytes>1KiB --sort bytes",
	.args = { ARG_FILTER | ARG_REPEATED },
	.options = OPTIONS(
	    GROUPING_OPTIONS,
	    { "--sort", "bytes|uses|name|op", "order them: the largest or most used first, or by name" },
	    { "--all", NULL, "list every match, not only the first 40" }),
	.traits = NEEDS_MODULE,
	.page = { .place = PAGE_HELPER },
	.run = run_find,
};

static bool
run_assert_count(const Call *call, GError **error)
{
	g_autoptr(Table) matches = find_matches(call, call->n_args - 2, error);
	return matches && comparison_assert(call, matches->rows->len, "instruction", error);
}

const Command command_assert_count = {
	.name = "assert count",
	.usage = ":assert count [FILTER]... OP N",
	.summary = "Fail unless so many instructions satisfy the filters",
	.help = "The filters are those of :find; without any, every instruction counts.\n"
	        "OP is one of == != < <= > >=.",
	.example = ":assert count op=all-reduce <= 3",
	.args = { ARG_FILTER, ARG_FILTER | ARG_REPEATED },
	.traits = NEEDS_MODULE,
	.run = run_assert_count,
};

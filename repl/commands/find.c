/* :find and :assert count. */
#include "repl/comparison.h"
#include "repl/filter.h"
#include "repl/words.h"

enum { MOST_MATCHES = 40 };

static GPtrArray *
select_instrs(const Call *call, size_t n_words, GError **error)
{
	g_autoptr(Filter) filter = filter_parse(call->args, n_words, error);
	if (!filter)
		return NULL;
	gint64 start = g_get_monotonic_time();
	GPtrArray *matches = filter_select(filter, call->module);
	out_add_work(call->out, g_get_monotonic_time() - start);
	return matches;
}

static bool
run_find(G_GNUC_UNUSED Shell *shell, const Call *call, GError **error)
{
	g_autoptr(GPtrArray) matches = select_instrs(call, call->n_args, error);
	if (!matches)
		return false;
	HloInstr **instrs = (HloInstr **)matches->pdata;
	if (out_is_json(call->out)) {
		out_field(call->out, "instructions", json_of_instrs(instrs, matches->len));
		return true;
	}

	size_t shown = call_option(call, "--all") ? matches->len : MIN(matches->len, MOST_MATCHES);
	for (size_t i = 0; i < shown; i++) {
		if (i == 0 || instrs[i]->computation != instrs[i - 1]->computation)
			out_styled(call->out, STYLE_HEADING, "in %%%s\n", instrs[i]->computation->name);
		out_instr(call->out, STYLE_PLAIN, "  ", instrs[i]);
	}
	out_text(call->out, "%s", words_count(matches->len, "match").text);
	if (shown < matches->len)
		out_text(call->out, ", the first %zu shown; --all lists them all", shown);
	out_text(call->out, "\n");
	return true;
}

const Command command_find_instrs = {
	.name = "find",
	.topic = TOPIC_LOOKING,
	.usage = ":find FILTER... [--all]",
	.summary = "List the instructions that satisfy every filter",
	.help = "Searches every computation, fusion bodies included. The filters are\n"
	        "  op=OPCODE  name=NAME  shape=SHAPE  source=FILE[:LINE]  in=COMPUTATION  op_name=NAME  "
	        "target=NAME\n"
	        "A bare word is a name. Values may hold * and ?, op=add,dot means either, and != negates.\n"
	        "shape= takes a shape with or without its layout, or an element type. in=ENTRY is the entry.",
	.example = ":find op=all-reduce\n:find shape=f32[64,*] source=train.py:15 op!=broadcast",
	.min_args = 1,
	.max_args = ANY_ARGS,
	.options =
	    (const CommandOption[]){ { "--all", NULL, "list every match, not only the first 40" }, { NULL } },
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_FILTER, COMPLETE_FILTER },
	.run = run_find,
};

static bool
run_assert_count(G_GNUC_UNUSED Shell *shell, const Call *call, GError **error)
{
	g_autoptr(GPtrArray) matches = select_instrs(call, call->n_args - 2, error);
	return matches && comparison_assert(call, matches->len, "instruction", error);
}

const Command command_assert_count = {
	.name = "assert count",
	.topic = TOPIC_SHELL,
	.usage = ":assert count [FILTER]... OP N",
	.summary = "Fail unless so many instructions satisfy the filters",
	.help = "The filters are those of :find; without any, every instruction counts.\n"
	        "OP is one of == != < <= > >=.",
	.example = ":assert count op=all-reduce <= 3",
	.min_args = 2,
	.max_args = ANY_ARGS,
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_FILTER, COMPLETE_FILTER },
	.run = run_assert_count,
};

/* :find and :assert count. */
#include "ir/query.h"
#include "repl/comparison.h"
#include "repl/filter.h"
#include "repl/words.h"

enum { MOST_MATCHES = 40 };

static GPtrArray *
select_instrs(Shell *shell, const Call *call, size_t n_words, GError **error)
{
	g_autoptr(Filter) filter = filter_parse_here(shell, call->args, n_words, error);
	if (!filter)
		return NULL;
	gint64 start = g_get_monotonic_time();
	GPtrArray *matches = filter_select(filter, call->module);
	out_add_work(call->out, g_get_monotonic_time() - start);
	return matches;
}

static int
largest_first(const HloInstr *a, const HloInstr *b)
{
	return (a->shape->bytes < b->shape->bytes) - (a->shape->bytes > b->shape->bytes);
}

static int
most_used_first(const HloInstr *a, const HloInstr *b)
{
	return (a->n_uses < b->n_uses) - (a->n_uses > b->n_uses);
}

static int
by_name(const HloInstr *a, const HloInstr *b)
{
	return strverscmp(a->name, b->name);
}

static int
by_opcode(const HloInstr *a, const HloInstr *b)
{
	return strcmp(hlo_instr_opcode_name(a), hlo_instr_opcode_name(b));
}

typedef struct {
	const char *name;
	int (*compare)(const HloInstr *a, const HloInstr *b);
} Order;

static const Order orders[] = {
	{ "bytes", largest_first },
	{ "uses", most_used_first },
	{ "name", by_name },
	{ "op", by_opcode },
};

static int
compare_in_order(const void *a, const void *b, void *order)
{
	return ((const Order *)order)->compare(*(HloInstr *const *)a, *(HloInstr *const *)b);
}

/* Ties stay in list order. `name` may be NULL. */
static void
sort_matches(GPtrArray *matches, const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
		if (g_strcmp0(name, orders[i].name) == 0)
			g_ptr_array_sort_with_data(matches, compare_in_order, (void *)&orders[i]);
}

static void
print_match(Output *out, const HloInstr *instr, const char *order)
{
	g_autoptr(GString) lead = g_string_new("  ");
	if (g_strcmp0(order, "bytes") == 0)
		g_string_append_printf(lead, "%9s  ", words_bytes(instr->shape->bytes).text);
	if (g_strcmp0(order, "uses") == 0)
		g_string_append_printf(lead, "%6s  ", words_number(instr->n_uses).text);
	out_instr(out, STYLE_PLAIN, lead->str, instr);
}

static bool
run_find(Shell *shell, const Call *call, GError **error)
{
	g_autoptr(GPtrArray) matches = select_instrs(shell, call, call->n_args, error);
	if (!matches)
		return false;
	const char *order = call_option(call, "--sort");
	sort_matches(matches, order);
	HloInstr **instrs = (HloInstr **)matches->pdata;
	if (out_is_json(call->out)) {
		out_field(call->out, "instructions", json_of_instrs(instrs, matches->len));
		return true;
	}

	size_t shown = call_option(call, "--all") ? matches->len : MIN(matches->len, MOST_MATCHES);
	for (size_t i = 0; i < shown; i++) {
		if (i == 0 || instrs[i]->computation != instrs[i - 1]->computation)
			out_styled(call->out, STYLE_HEADING, "in %%%s\n", instrs[i]->computation->name);
		print_match(call->out, instrs[i], order);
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
	.usage = ":find FILTER... [--sort KEY] [--all]",
	.summary = "List the instructions that satisfy every filter",
	.help = "Searches every computation, fusion bodies included. The filters are\n"
	        "  op=OPCODE  name=NAME  shape=SHAPE  source=FILE[:LINE]  in=COMPUTATION  op_name=NAME  "
	        "target=NAME\n"
	        "  layout={0,1}|row-major  sharding=tiled|none|TEXT  replication=STATE  bytes>=1MiB\n"
	        "A bare word is a name. Values may hold * and ?, op=add,dot means either, and != negates.\n"
	        "shape= takes a shape with or without its layout, or an element type. in=ENTRY is the entry.",
	.example = ":find op=all-reduce\n:find shape=f32[64,*] source=train.py:15 op!=broadcast\n"
	           ":find layout!=row-major bytes>1KiB --sort bytes",
	.min_args = 1,
	.max_args = ANY_ARGS,
	.options = (const CommandOption[]){ { "--sort", "bytes|uses|name|op",
	                                      "order them: the largest or most used first, or by name" },
	                                    { "--all", NULL, "list every match, not only the first 40" },
	                                    { 0 } },
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_FILTER, COMPLETE_FILTER },
	.run = run_find,
};

static bool
run_assert_count(Shell *shell, const Call *call, GError **error)
{
	g_autoptr(GPtrArray) matches = select_instrs(shell, call, call->n_args - 2, error);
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

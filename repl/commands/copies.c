/* :copies, :assert copies and :assert copy-bytes. */
#include "passes/analysis/copies.h"
#include "passes/layout/explain.h"
#include "repl/bounds.h"
#include "repl/comparison.h"
#include "repl/layout_run.h"
#include "repl/table.h"
#include "repl/words.h"

enum { USUAL_ROWS = 10 };

/* `run->trace` is NULL if no run of layout assignment can be asked. The caller frees it. */
static char *
cause_of(Shell *shell, const LayoutRun *run, const HloInstr *copy)
{
	const HloInstr *then = run->trace ? layout_run_counterpart(shell, run, copy, NULL) : NULL;
	const Conversion *conversion = then ? layout_conversion(layout_record(run->trace), then) : NULL;
	if (conversion)
		return conversion_cause(run->trace, conversion);
	const Revision *creator = layout_run_creator(shell, copy, NULL);
	if (!creator)
		return g_strdup("unknown");
	return creator->parent ? g_strconcat("made by ", creator->pass, NULL) : g_strdup("in the input");
}

typedef struct {
	const char *key;
	int64_t count, bytes;
	Bounds bounds;
} Group;

static int
compare_groups(const void *a, const void *b)
{
	const Group *x = a, *y = b;
	return x->bytes != y->bytes ? (x->bytes < y->bytes) - (x->bytes > y->bytes) : strcmp(x->key, y->key);
}

/* `keys` has one for each copy. */
static GArray *
group_by(const GArray *costs, const GPtrArray *keys)
{
	GArray *groups = g_array_new(FALSE, FALSE, sizeof(Group));
	g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < costs->len; i++) {
		char *key = keys->pdata[i] ? keys->pdata[i] : "(none)";
		guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
		if (!number) {
			number = g_array_append_vals(groups, &(Group){ .key = key }, 1)->len;
			g_hash_table_insert(numbers, key, GUINT_TO_POINTER(number));
		}
		Group *group = &g_array_index(groups, Group, number - 1);
		group->count++;
		group->bytes = saturating_sum(group->bytes, g_array_index(costs, CopyCost, i).total);
		bounds_add(&group->bounds, g_array_index(costs, CopyCost, i).bounds, bounds_exactly(1));
	}
	g_array_sort(groups, compare_groups);
	return groups;
}

static void
print_table(Output *out, const Table *table, guint n_rows, guint most)
{
	table_print(table, out);
	if (n_rows > most)
		out_styled(out, STYLE_FAINT, "... and %s more; --all lists them\n",
		           words_number(n_rows - most).text);
}

static void
out_groups(Output *out, const char *by, const GArray *costs, const GPtrArray *keys, guint most)
{
	g_autoptr(GArray) groups = group_by(costs, keys);
	g_autoptr(Table) table = table_new("rrl");
	json_t *list = json_array();
	table_add(table, "moved", "copies", by, NULL);
	for (guint i = 0; i < groups->len; i++) {
		const Group *group = &g_array_index(groups, Group, i);
		if (i < most)
			table_add(table, words_bounded_bytes(group->bytes, group->bounds).text,
			          words_number(group->count).text, group->key, NULL);
		json_t *entry = json_pack("{so sI sI}", by, json_of_text(group->key), "count",
		                          (json_int_t)group->count, "bytes", (json_int_t)group->bytes);
		json_add_bounds(entry, "bytes", group->bounds);
		json_array_append_new(list, entry);
	}
	g_autofree char *field = g_strconcat("by_", by, NULL);
	out_field(out, field, list);
	if (groups->len == 0 || (groups->len == 1 && !keys->pdata[0]))
		return;
	out_text(out, "\n");
	print_table(out, table, groups->len, most);
}

static json_t *
json_of_copy(const CopyCost *cost, const char *cause, const char *source)
{
	json_t *object = json_of_instr(cost->copy);
	json_object_update_new(
	    object,
	    json_pack("{so sI sI sb sI so so}", "shape", json_of_text(hlo_shape_text(cost->copy->shape)),
	              "bytes", (json_int_t)cost->bytes, "runs", (json_int_t)cost->runs.count, "runs_known",
	              bounds_are_exact(cost->runs.bounds), "total_bytes", (json_int_t)cost->total, "cause",
	              json_of_text(cause), "source", json_of_text(source)));
	json_add_bounds(object, "runs", cost->runs.bounds);
	json_add_bounds(object, "total_bytes", cost->bounds);
	return object;
}

static void
out_ranking(Output *out, const GArray *costs, const GPtrArray *causes, const GPtrArray *sources, guint most)
{
	g_autoptr(Table) table = table_new("rrlll");
	json_t *list = json_array();
	bool any_open = false;
	table_add(table, "moved", "runs", "copy", "shape", "cause", NULL);
	for (guint i = 0; i < costs->len; i++) {
		const CopyCost *cost = &g_array_index(costs, CopyCost, i);
		any_open |= bounds_are_open(cost->bounds);
		if (out_is_json(out))
			json_array_append_new(list, json_of_copy(cost, causes->pdata[i], sources->pdata[i]));
		if (i >= most)
			continue;
		g_autofree char *name = words_instr_name(cost->copy);
		const HloShape *moved = cost->copy->operands[0]->shape;
		table_add(table, words_bounded_bytes(cost->total, cost->bounds).text,
		          words_runs(cost->runs).text, name,
		          hlo_shape_is_tuple(moved) ? "a tuple" : hlo_shape_text(moved->plain),
		          causes->pdata[i], NULL);
	}
	out_field(out, "copies", list);
	if (costs->len)
		print_table(out, table, costs->len, most);
	if (any_open)
		out_styled(out, STYLE_FAINT,
		           "?: there is no upper bound; a loop of unknown trip count counts as one trip, and "
		           "an unbounded size as 0\n");
}

static bool
run_copies(Shell *shell, const Call *call, GError **error)
{
	LayoutRun run = { 0 };
	g_autoptr(GArray) costs = copies_ranked(call->module);
	g_autoptr(GError) why_not = NULL;
	if (costs->len && layout_run_before(workspace_here(shell_workspace(shell), NULL)) &&
	    !layout_run_latest(shell, &run, &why_not))
		out_note(call->out, "%s", why_not->message);
	g_autoptr(GPtrArray) causes = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
	for (guint i = 0; i < costs->len; i++) {
		if (hlo_interrupted(error))
			return false;
		const HloInstr *copy = g_array_index(costs, CopyCost, i).copy;
		g_ptr_array_add(causes, cause_of(shell, &run, copy));
		g_ptr_array_add(sources, words_source_line(copy));
	}
	CopyTotals totals = copies_totals(call->module);
	out_field(call->out, "count", json_integer(totals.count));
	out_field(call->out, "bytes", json_integer(totals.bytes));
	out_bounds(call->out, "bytes", totals.bounds);
	out_text(call->out, "%s, moving %s\n", words_count(totals.count, "copy").text,
	         words_bounded_bytes(totals.bytes, totals.bounds).text);
	guint most = call_option(call, "--all") ? G_MAXUINT : USUAL_ROWS;
	out_ranking(call->out, costs, causes, sources, most);
	out_groups(call->out, "cause", costs, causes, most);
	out_groups(call->out, "source", costs, sources, most);
	return true;
}

const Command command_copies = {
	.name = "copies",
	.topic = TOPIC_LAYOUT,
	.usage = ":copies [--all]",
	.summary = "Rank the copies by the bytes that they move",
	.help = "Multiplies each by the trip counts of the loops around it, where those are constant. Then "
	        "groups\n"
	        "them by cause, which names the sources of the two layouts, and by source line.",
	.example = ":run cpu-layout-assignment\n:copies",
	.options = (const CommandOption[]){ { "--all", NULL, "list every copy and group" }, { 0 } },
	.traits = NEEDS_MODULE,
	.run = run_copies,
};

static bool
run_assert_copies(Shell *shell G_GNUC_UNUSED, const Call *call, GError **error)
{
	return comparison_assert(call, copies_totals(call->module).count, "copy", error);
}

const Command command_assert_copies = {
	.name = "assert copies",
	.topic = TOPIC_SHELL,
	.usage = ":assert copies OP N",
	.summary = "Fail unless the module has so many copies",
	.help = "Counts the instructions that :copies lists. OP is ==, !=, <, <=, > or >=.",
	.example = ":assert copies <= 130",
	.min_args = 2,
	.max_args = 2,
	.traits = NEEDS_MODULE,
	.run = run_assert_copies,
};

static bool
run_assert_copy_bytes(Shell *shell G_GNUC_UNUSED, const Call *call, GError **error)
{
	CopyTotals totals = copies_totals(call->module);
	return comparison_assert_total(call, (double)totals.bytes, totals.bounds, "copied byte",
	                               ":copies shows which copies are uncertain", error);
}

const Command command_assert_copy_bytes = {
	.name = "assert copy-bytes",
	.topic = TOPIC_SHELL,
	.usage = ":assert copy-bytes OP N",
	.summary = "Fail unless the copies move so many bytes",
	.help = "Takes the total of :copies, so known trip counts multiply. N may have a unit, as in 64KiB.\n"
	        "It holds only if it does in every run, whatever the unknown trip counts and the branches.",
	.example = ":assert copy-bytes < 1MiB",
	.min_args = 2,
	.max_args = 2,
	.traits = NEEDS_MODULE,
	.run = run_assert_copy_bytes,
};

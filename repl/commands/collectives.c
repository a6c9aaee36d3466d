/* :collectives. */
#include "passes/analysis/collectives.h"

#include "ir/graph/trip_count.h"
#include "ir/query.h"
#include "repl/bounds.h"
#include "repl/commands/replication_question.h"
#include "repl/table.h"
#include "repl/words.h"

static const CollectiveRow *
row_at(const GArray *rows, size_t i)
{
	return &g_array_index(rows, CollectiveRow, i);
}

static bool
is_flagged(const CollectiveRow *row)
{
	return row->n_redundant || row->divergent;
}

static json_t *
json_of_state(const Agreement *state, GHashTable *group_lists)
{
	json_t *object = json_object();
	json_set_state(object, state, group_lists);
	return object;
}

static json_t *
json_of_row(Replication *analysis, const CollectiveRow *row, GHashTable *group_lists)
{
	json_t *redundant = json_array();
	for (size_t i = 0; row->n_redundant && i < row->instr->n_operands; i++)
		if (collective_is_redundant(analysis, row->instr, i))
			json_array_append_new(redundant, json_integer((json_int_t)i));
	const HloGroups *groups = hlo_collective_groups(row->instr);
	g_autofree char *source = words_source_line(row->instr);
	json_t *object = json_of_instr(row->instr);
	json_object_update_new(
	    object,
	    json_pack("{so ss ss sI sI sb so so so sb so so sb}", "groups",
	              json_of_text(groups ? groups->text : "{}"), "group_shape", row->group_shape, "mode",
	              hlo_group_mode_name(row->mode), "bytes", (json_int_t)row->bytes, "runs",
	              (json_int_t)row->runs.count, "runs_known", bounds_are_exact(row->runs.bounds), "source",
	              json_of_text(source), "before", json_of_state(row->before, group_lists), "after",
	              json_of_state(row->after, group_lists), "redundant", row->n_redundant > 0,
	              "redundant_operands", redundant, "may_hang_under",
	              json_of_text(row->divergent ? row->divergent->name : NULL), "assumed",
	              row->rests_on_assumption));
	json_add_bounds(object, "bytes", row->bytes_bounds);
	json_add_bounds(object, "runs", row->runs.bounds);
	return object;
}

static void
print_rows(Output *out, Replication *analysis, const GArray *rows)
{
	g_autoptr(Table) table = table_new("llllrrlll");
	table_add(table, "collective", "kind", "groups", "mode", "bytes", "runs", "before", "after", "source",
	          NULL);
	for (size_t i = 0; i < rows->len; i++) {
		const CollectiveRow *row = row_at(rows, i);
		g_autofree char *name = words_instr_name(row->instr), *source = words_source_line(row->instr);
		g_autofree char *after = g_strconcat(replication_state_text(analysis, row->after),
		                                     row->rests_on_assumption ? " (assumed)" : "", NULL);
		table_add(table, name, hlo_instr_opcode_name(row->instr), row->groups,
		          hlo_group_mode_name(row->mode),
		          words_bounded_bytes(row->bytes, row->bytes_bounds).text, words_runs(row->runs).text,
		          replication_state_text(analysis, row->before), after, source ? source : "", NULL);
	}
	table_print(table, out);
}

static void
print_redundant(Output *out, Replication *analysis, const CollectiveRow *row, const char *name,
                const char *mark)
{
	const HloInstr *instr = row->instr;
	for (size_t i = 0; i < instr->n_operands; i++) {
		if (!collective_is_redundant(analysis, instr, i))
			continue;
		out_styled(out, STYLE_WARNING, "redundant");
		out_text(out, "  %s", name);
		if (instr->n_operands > 1)
			out_text(out, " operand %zu", i);
		if (collective_sets(analysis, instr)->set_size == 1)
			out_text(out, ": each group is a single device\n");
		else
			out_text(out, ": %%%s is already the same within %s%s\n", instr->operands[i]->name,
			         row->groups, mark);
	}
}

static void
print_flags(Output *out, Replication *analysis, const GArray *rows)
{
	bool any_flagged = false, any_assumed = false;
	for (size_t i = 0; i < rows->len; i++) {
		const CollectiveRow *row = row_at(rows, i);
		g_autofree char *name = words_instr_name(row->instr);
		const char *mark = row->rests_on_assumption ? " (assumed)" : "";
		any_flagged |= is_flagged(row);
		any_assumed |= row->rests_on_assumption;
		if (row->n_redundant)
			print_redundant(out, analysis, row, name, mark);
		if (row->divergent) {
			out_styled(out, STYLE_ERROR, "may hang ");
			out_text(out, "  %s: devices of one group may %s %%%s%s\n", name,
			         row->divergent->op == HLO_WHILE ? "stop at different iterations of"
			                                         : "take different branches of",
			         row->divergent->name, mark);
		}
	}
	if (!any_flagged)
		out_text(out,
		         "none is known to be redundant, and none runs under a condition that may differ%s\n",
		         any_assumed ? " (assumed)" : "");
}

typedef struct {
	const char *name;
	int64_t n_collectives, bytes;
	RunCount runs;
	Bounds bytes_bounds;
} Total;

static int
compare_totals(const void *a, const void *b)
{
	int64_t left = ((const Total *)a)->bytes, right = ((const Total *)b)->bytes;
	return (left < right) - (left > right);
}

static const char *
kind_of(const CollectiveRow *row)
{
	return hlo_instr_opcode_name(row->instr);
}

static const char *
group_shape_of(const CollectiveRow *row)
{
	return row->group_shape;
}

static GArray *
totals_by(const GArray *rows, const char *(*name_of)(const CollectiveRow *))
{
	GArray *totals = g_array_new(FALSE, TRUE, sizeof(Total));
	for (size_t i = 0; i < rows->len; i++) {
		const CollectiveRow *row = row_at(rows, i);
		guint at = 0;
		while (at < totals->len && !g_str_equal(g_array_index(totals, Total, at).name, name_of(row)))
			at++;
		g_array_set_size(totals, MAX(totals->len, at + 1));
		Total *total = &g_array_index(totals, Total, at);
		total->name = name_of(row);
		total->n_collectives++;
		total->runs.count = saturating_sum(total->runs.count, row->runs.count);
		total->runs.in_unknown |= row->runs.in_unknown;
		bounds_add(&total->runs.bounds, row->runs.bounds, bounds_exactly(1));
		total->bytes = saturating_sum(total->bytes, saturating_product(row->bytes, row->runs.count));
		bounds_add(&total->bytes_bounds, row->bytes_bounds, row->runs.bounds);
	}
	g_array_sort(totals, compare_totals);
	return totals;
}

static void
out_totals(Output *out, const char *key, const char *heading, const GArray *totals)
{
	g_autoptr(Table) table = table_new("lrrrl");
	table_add(table, heading, "count", "runs", "bytes", "", NULL);
	json_t *list = json_array();
	for (size_t i = 0; i < totals->len; i++) {
		const Total *total = &g_array_index(totals, Total, i);
		table_add(table, total->name, words_number(total->n_collectives).text,
		          words_runs(total->runs).text,
		          words_bounded_bytes(total->bytes, total->bytes_bounds).text,
		          total->runs.in_unknown ? "with loops of unknown length run once" : "", NULL);
		json_t *entry = json_pack("{ss sI sI sI sb}", "name", total->name, "count",
		                          (json_int_t)total->n_collectives, "runs",
		                          (json_int_t)total->runs.count, "bytes", (json_int_t)total->bytes,
		                          "runs_known", bounds_are_exact(total->runs.bounds));
		json_add_bounds(entry, "runs", total->runs.bounds);
		json_add_bounds(entry, "bytes", total->bytes_bounds);
		json_array_append_new(list, entry);
	}
	out_field(out, key, list);
	if (totals->len) {
		out_text(out, "\n");
		table_print(table, out);
	}
}

static bool
run_collectives(Shell *shell, const Call *call, GError **error)
{
	Question question;
	if (!question_from_call(shell, call, &question, error))
		return false;
	Output *out = call->out;
	gint64 start = g_get_monotonic_time();
	g_autoptr(GArray) rows = collectives_list(question.analysis, question.axis);
	out_add_work(out, g_get_monotonic_time() - start);
	out_question(out, &question);

	if (out_is_json(out)) {
		g_autoptr(GHashTable) group_lists = g_hash_table_new(NULL, NULL);
		json_t *list = json_array();
		for (size_t i = 0; i < rows->len; i++)
			json_array_append_new(list,
			                      json_of_row(question.analysis, row_at(rows, i), group_lists));
		out_field(out, "collectives", list);
	} else if (rows->len == 0) {
		out_text(out, "the entry runs no collectives\n");
	} else {
		if (!call_option(call, "--summary"))
			print_rows(out, question.analysis, rows);
		out_text(out, "\n");
		print_flags(out, question.analysis, rows);
	}
	g_autoptr(GArray) by_kind = totals_by(rows, kind_of), by_shape = totals_by(rows, group_shape_of);
	out_totals(out, "by_kind", "kind", by_kind);
	out_totals(out, "by_group_shape", "groups", by_shape);
	return true;
}

const Command command_collectives = {
	.name = "collectives",
	.topic = TOPIC_LOOKING,
	.usage = ":collectives",
	.summary = "List the collectives, and flag those that are redundant or may hang",
	.help =
	    "Gives each one's groups, mode, bytes on a device, runs, source line, and the replication state\n"
	    "before and after it. Totals are by kind and by the shape of the groups.",
	.example = ":collectives\n:collectives --summary",
	.options = (const CommandOption[]){ ACROSS_OPTION,
	                                    SAME_TRIPS_OPTION,
	                                    { "--summary", NULL, "only the flags and the totals" },
	                                    { 0 } },
	.traits = NEEDS_MODULE,
	.run = run_collectives,
};

#include "repl/model/questions/collectives.h"

#include <math.h>

#include "ir/graph/query.h"
#include "passes/analysis/kernels.h"
#include "passes/replication/collectives.h"
#include "repl/model/sharding/collective_why.h"

enum {
	NAME,
	KIND,
	GROUPS,
	MODE,
	BYTES,
	RUNS,
	TIME,
	BEFORE,
	AFTER,
	OVERLAP,
	SOURCE,
	GROUP_SHAPE,
	TOTAL_BYTES,
	DETAILS
};

static const Column columns[] = {
	[NAME] = { NULL, "collective", .type = COLUMN_TEXT },
	[KIND] = { NULL, "kind", .type = COLUMN_TEXT },
	[GROUPS] = { NULL, "groups", .type = COLUMN_TEXT },
	[MODE] = { "mode", "mode", .type = COLUMN_TEXT },
	[BYTES] = { "bytes", "bytes", COLUMN_BYTES, .bounded = true },
	[RUNS] = { "runs", "runs", COLUMN_RUNS, .bounded = true },
	[BEFORE] = { NULL, "before", .type = COLUMN_TEXT },
	[AFTER] = { NULL, "after", .type = COLUMN_TEXT },
	[OVERLAP] = { NULL, NULL, .type = COLUMN_TEXT },
	[SOURCE] = { "source", "source", .type = COLUMN_SOURCE },
	[GROUP_SHAPE] = { "group_shape", NULL, .type = COLUMN_TEXT },
	[TOTAL_BYTES] = { NULL, NULL, .type = COLUMN_BYTES },
	[DETAILS] = { NULL, NULL, .type = COLUMN_JSON },
};

static void
add_flag(CollectivesAnswer *answer, const CollectiveRow *row, bool may_hang, GString *text)
{
	CollectiveFlag flag = { row->instr, may_hang,
		                g_strconcat(hlo_instr_label(row->instr), text->str,
		                            row->rests_on_assumption ? " (assumed)" : "", NULL) };
	g_array_append_val(answer->flags, flag);
	g_string_truncate(text, 0);
}

/* Gives the numbers of the redundant operands. */
static json_t *
add_flags(CollectivesAnswer *answer, const CollectiveRow *row)
{
	Replication *analysis = answer->question.analysis;
	const HloInstr *instr = row->instr;
	json_t *redundant = json_array();
	g_autoptr(GString) text = g_string_new(NULL);
	for (size_t i = 0; row->n_redundant && i < instr->n_operands; i++) {
		if (!collective_is_redundant(analysis, instr, i))
			continue;
		json_array_append_new(redundant, json_integer((json_int_t)i));
		if (instr->n_operands > 1)
			g_string_printf(text, " operand %zu", i);
		if (collective_sets(analysis, instr)->set_size == 1)
			g_string_append(text, ": each group is a single device");
		else
			g_string_append_printf(text, ": %%%s is already the same within %s",
			                       instr->operands[i]->name, row->groups);
		add_flag(answer, row, false, text);
	}
	if (row->divergent) {
		g_string_printf(text, ": devices of one group may %s %%%s",
		                row->divergent->op == HLO_WHILE ? "stop at different iterations of"
		                                                : "take different branches of",
		                row->divergent->name);
		add_flag(answer, row, true, text);
	}
	return redundant;
}

/* The async-start that wraps it, or itself. */
static const HloInstr *
start_of(RevisionView *view, const HloInstr *collective)
{
	const HloInstr *caller = call_graph_only_caller(view_calls(view), collective->computation);
	return caller && caller->op == HLO_ASYNC_START ? caller : collective;
}

/* Windows share their work, so these figures are never added up. */
static void
add_overlap(Table *rows, const HloInstr *start, Cell *cells)
{
	const Costs *costs = view_costs(rows->view, NULL);
	bool is_fused = call_graph_is_fusion_body(view_calls(rows->view), start->computation);
	if (!costs || is_fused || !hlo_module_is_scheduled(rows->view->module)) {
		cells[OVERLAP] = cell_text(is_fused ? "inside a fusion" : NULL);
		json_object_set_new(cells[DETAILS].json, "overlap", json_null());
		return;
	}
	Overlap overlap = overlap_of(start);
	g_autoptr(GPtrArray) work = overlap.work;
	Cost cost = { 0 };
	for (guint i = 0; i < work->len; i++)
		cost_add(&cost, costs_of_instr(costs, work->pdata[i]), 1);
	cells[OVERLAP] = cell_text(
	    overlap.blocks ? "blocks"
	    : !work->len && overlap.done
	        ? "nothing"
	        : hlo_intern_printf(
	              "%s%s, %s flops, %s", overlap.done ? "" : "at least ",
	              words_count(work->len, "kernel").text,
	              words_bounded(cost.of[COST_FLOPS], cost.bounds[COST_FLOPS], words_operations).text,
	              words_bounded(cost.of[COST_BYTES], cost.bounds[COST_BYTES], words_traffic).text));
	json_object_set_new(cells[DETAILS].json, "overlap",
	                    json_pack("{s:b, s:o, s:o, s:o, s:o, s:o}", "blocks", overlap.blocks, "start",
	                              json_of_instr(start), "done", json_of_instr(overlap.done), "work",
	                              json_of_instrs((HloInstr **)work->pdata, work->len), "flops",
	                              json_of_figure(cost.of[COST_FLOPS]), "bytes_accessed",
	                              json_of_figure(cost.of[COST_BYTES])));
	if (hlo_op_is(start->op, HLO_OP_STARTS))
		rows->columns[OVERLAP].heading = "meanwhile";
}

static void
add_collective(CollectivesAnswer *answer, const CollectiveRow *row)
{
	Replication *analysis = answer->question.analysis;
	const HloGroups *groups = hlo_collective_groups(row->instr);
	g_autofree char *after = g_strconcat(replication_state_text(analysis, row->after),
	                                     row->rests_on_assumption ? " (assumed)" : "", NULL);
	Cell *cells = table_add(answer->rows, row->instr);
	const HloInstr *start = start_of(answer->rows->view, row->instr),
	               *named = row->instr->computation->async_sugar ? start : row->instr;
	cells[NAME] = cell_text(hlo_instr_label(named));
	cells[KIND] =
	    cell_text(start == row->instr ? hlo_instr_opcode_name(start) : hlo_instr_short_async_name(start));
	cells[GROUPS] = cell_text(row->groups);
	cells[MODE] = cell_text(hlo_group_mode_name(row->mode));
	cells[BYTES] = cell_within((double)row->bytes, row->bytes_bounds);
	cells[RUNS] = cell_within((double)row->runs.count, row->runs.bounds);
	cells[TIME] = cell_of_time(answer->rows->view, start);
	cells[BEFORE] = cell_text(replication_state_text(analysis, row->before));
	cells[AFTER] = cell_text(after);
	cells[GROUP_SHAPE] = cell_text(row->group_shape);
	cells[TOTAL_BYTES].figure = cells[BYTES].figure * cells[RUNS].figure;
	bounds_add(&cells[TOTAL_BYTES].bounds, row->bytes_bounds, row->runs.bounds);
	cells[DETAILS].json = json_pack(
	    "{s:o, s:o, s:o, s:b, s:o, s:o, s:b}", "groups", json_of_text(groups ? groups->text : "{}"),
	    "before", replication_state_json(analysis, row->before), "after",
	    replication_state_json(analysis, row->after), "redundant", row->n_redundant > 0,
	    "redundant_operands", add_flags(answer, row), "may_hang_under",
	    json_of_text(row->divergent ? row->divergent->name : NULL), "assumed", row->rests_on_assumption);
	json_object_update_new(
	    cells[DETAILS].json,
	    json_pack("{s:s, s:s}", "computation", named->computation->name, "instruction", named->name));
	add_overlap(answer->rows, start, cells);
	answer->assumed |= row->rests_on_assumption;
}

static Table *
totals_by(const Table *rows, size_t column, const char *heading)
{
	const GroupColumn totals[] = {
		{ { .key = "name", .heading = heading, .type = COLUMN_TEXT }, GROUP_KEY },
		{ { .key = "count", .heading = "count", .type = COLUMN_COUNT }, GROUP_SIZE },
		{ columns[RUNS], RUNS },
		{ columns[BYTES], TOTAL_BYTES },
	};
	Table *groups = TABLE_GROUP(rows, &rows->columns[column], totals);
	TABLE_SORT(groups, G_N_ELEMENTS(totals) - 1);
	return groups;
}

static Cell
cell_part(Cell whole, double share)
{
	return cell_within(round(whole.figure * share),
	                   (Bounds){ round(whole.bounds.least * share), round(whole.bounds.most * share) });
}

/* A combined collective becomes a row for each cause, with its operands' share of the bytes. */
static bool
key_by_cause(Table *rows, Row *row, GError **error)
{
	g_autoptr(GArray) reasons = view_collective_reasons(rows->view, row->instr, error);
	if (!reasons)
		return false;
	double bytes[CAUSE_OPERAND + 1] = { 0 }, total = 0;
	bool is_guess = false;
	for (guint i = 0; i < reasons->len; i++) {
		const CollectiveReason *reason = &g_array_index(reasons, CollectiveReason, i);
		double size = (double)MAX(row->instr->operands[i]->shape->bytes, 1);
		bytes[reason->cause] += size;
		total += size;
		is_guess |= !reason->owner.instr && reason->cause > CAUSE_WRITTEN;
	}
	g_autofree Cell *whole = g_memdup2(row->cells, rows->n_columns * sizeof(Cell));
	Row *part = NULL;
	for (CollectiveCause cause = 0; cause <= CAUSE_OPERAND; cause++) {
		if (!bytes[cause])
			continue;
		if (part) {
			memcpy(table_add(rows, row->instr), whole, rows->n_columns * sizeof(Cell));
			json_incref(whole[DETAILS].json);
		}
		part = part ? table_row(rows, rows->rows->len - 1) : row;
		part->key = hlo_intern_printf(is_guess && cause ? "%s (a guess)" : "%s",
		                              collective_cause_name(cause));
		part->cells[BYTES] = cell_part(whole[BYTES], bytes[cause] / total);
		part->cells[TIME] = cell_part(whole[TIME], bytes[cause] / total);
		part->cells[TOTAL_BYTES] = cell_part(whole[TOTAL_BYTES], bytes[cause] / total);
	}
	return true;
}

static bool
give_keys(Table *rows, Grouping by, GError **error)
{
	for (guint i = 0, count = rows->rows->len; i < count; i++) {
		Row *row = table_row(rows, i);
		if (by == BY_CAUSE && !key_by_cause(rows, row, error))
			return false;
		const char *axes = by == BY_AXIS ? words_collective_axes(rows->view, row->instr) : NULL;
		row->key = axes ? strchr(axes, ' ') + 1 : row->key;
	}
	return true;
}

static void
flag_clear(void *flag)
{
	g_free(((CollectiveFlag *)flag)->text);
}

bool
ask_collectives(RevisionView *view, const ReplicationQuestion *question, Groups groups,
                CollectivesAnswer *answer, GError **error)
{
	*answer = (CollectivesAnswer){ *question, TABLE_IN(view, columns), .groups = groups,
		                       .flags = g_array_new(FALSE, FALSE, sizeof(CollectiveFlag)) };
	g_array_set_clear_func(answer->flags, flag_clear);
	answer->rows->columns[TIME] = column_of_time(view);
	g_autoptr(GArray) rows = collectives_list(question->analysis, question->axis);
	for (guint i = 0; i < rows->len; i++)
		add_collective(answer, &g_array_index(rows, CollectiveRow, i));
	answer->by_kind = totals_by(answer->rows, KIND, "kind");
	answer->by_group_shape = totals_by(answer->rows, GROUP_SHAPE, "groups");
	const GroupColumn sums[] = {
		{ columns[BYTES], TOTAL_BYTES },
		{ { "count", "collectives", .type = COLUMN_COUNT }, GROUP_SIZE },
		{ columns[RUNS], RUNS },
		{ column_of_time(view), TIME },
	};
	return give_keys(answer->rows, groups.by, error) &&
	       GROUPS_FILL(&answer->groups, answer->rows, sums, 0, error);
}

void
collectives_answer_clear(CollectivesAnswer *answer)
{
	g_clear_pointer(&answer->rows, table_free);
	g_clear_pointer(&answer->by_kind, table_free);
	g_clear_pointer(&answer->by_group_shape, table_free);
	g_clear_pointer(&answer->flags, g_array_unref);
	groups_clear(&answer->groups);
}

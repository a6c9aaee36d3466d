#include "repl/model/questions/copies.h"

#include "passes/analysis/storage.h"
#include "passes/layout/explain.h"
#include "repl/model/buffers/copy_cause.h"
#include "repl/model/layout/run.h"

enum { MOVED, RUNS, TIME, NAME, OPERAND, SOURCE, ARGUMENT, CAUSE, REMARK, SHAPE, BYTES, FUSION };

static const Column columns[] = {
	[MOVED] = { "total_bytes", "moved", COLUMN_BYTES, .bounded = true },
	[RUNS] = { "runs", "runs", COLUMN_RUNS, .bounded = true },
	[NAME] = { NULL, "copy", .type = COLUMN_TEXT },
	[OPERAND] = { NULL, "shape", .type = COLUMN_TEXT },
	[CAUSE] = { "cause", "cause", .type = COLUMN_TEXT },
	[REMARK] = { "remark", NULL, .type = COLUMN_TEXT },
	[FUSION] = { "fusion", NULL, .type = COLUMN_JSON },
	[SHAPE] = { "shape", NULL, .type = COLUMN_TEXT },
	[BYTES] = { "bytes", NULL, .type = COLUMN_BYTES },
	[SOURCE] = { "source", "source", .type = COLUMN_SOURCE },
	[ARGUMENT] = { "argument", NULL, .type = COLUMN_TEXT },
};

/* `run->trace` is NULL if no run of layout assignment can be asked. The caller frees it. */
static char *
cause_of(RevisionView *view, const LayoutRun *run, const HloInstr *copy)
{
	g_auto(CopyCause) cause = { 0 };
	if (!find_copy_cause(view, copy, false, &cause, NULL))
		return g_strdup("unknown");
	if (cause.kind != COPY_CHANGES_LAYOUT && cause.kind != COPY_NOT_NEEDED)
		return g_strdup(cause.kind == COPY_FREED ? "would go, as assumed" : copy_cause_name(&cause));
	const HloInstr *then = run->trace ? layout_run_counterpart(view, run, copy, NULL) : NULL;
	const Conversion *conversion = then ? layout_conversion(layout_record(run->trace), then) : NULL;
	if (conversion)
		return conversion_cause(run->trace, conversion);
	return g_strdup(copy_cause_name(&cause));
}

/* What its name and shape do not say, or NULL. */
static const char *
remark_on(const HloInstr *copy, const HloInstr *fusion)
{
	const HloLayout *from = copy->operands[0]->shape->layout,
	                *to = from && copy->shape->n_leaves ? hlo_shape_leaf(copy->shape, 0)->layout : NULL;
	if (!to)
		return NULL;
	if (copy->op == HLO_TRANSPOSE)
		return fusion ? hlo_intern_printf("transposes, in %s", hlo_instr_label(copy))
		              : "a transpose that moves data";
	if (from->extras.memory_space != to->extras.memory_space)
		return hlo_intern_printf("from space %" PRId64 " to space %" PRId64,
		                         from->extras.memory_space, to->extras.memory_space);
	if (!fusion)
		return NULL;
	for (size_t i = 0; i < storage_n_results(copy->computation); i++)
		if (storage_result(copy->computation, i) == copy)
			return NULL;
	return hlo_intern_printf("%sinside %s, with no buffer of its own",
	                         from == to ? "" : hlo_intern_printf("%s to %s, ", from->text, to->text),
	                         hlo_instr_label(fusion));
}

static void
add_copy(Table *rows, const CopyCost *cost, const char *cause)
{
	const HloShape *moved = cost->copy->operands[0]->shape;
	Cell *cells = table_add(rows, cost->copy);
	HloArgument argument =
	    hlo_shape_is_array(moved)
	        ? hlo_leaf_argument(view_calls(rows->view), (HloLeaf){ cost->copy->operands[0], 0 })
	        : (HloArgument){ 0 };
	cells[ARGUMENT] = cell_text(argument.parameter.instr ? hlo_argument_label(argument.parameter) : NULL);
	if (argument.parameter.instr && hlo_argument_name(argument.parameter.instr))
		rows->columns[ARGUMENT].heading = "argument";
	const HloInstr *fusion = call_graph_only_fusion(view_calls(rows->view), cost->copy->computation);
	cells[NAME] =
	    cell_text(hlo_instr_label(fusion && cost->copy->op == HLO_TRANSPOSE ? fusion : cost->copy));
	cells[TIME] = cell_of_time(rows->view, cost->copy);
	cells[FUSION].json = json_of_instr(fusion);
	cells[REMARK] = cell_text(remark_on(cost->copy, fusion));
	if (cells[REMARK].text)
		rows->columns[REMARK].heading = "";
	cells[MOVED] = cell_within((double)cost->total, cost->bounds);
	cells[RUNS] = cell_within((double)cost->runs.count, cost->runs.bounds);
	cells[OPERAND] = cell_text(hlo_shape_is_tuple(moved) ? "a tuple" : hlo_shape_text(moved->plain));
	cells[CAUSE] = cell_text(cause);
	table_row(rows, rows->rows->len - 1)->key = cells[CAUSE].text;
	cells[SHAPE] = cell_text(hlo_shape_text(cost->copy->shape));
	cells[BYTES] = cell_exactly((double)cost->bytes);
}

static Table *
totals_by(const Table *rows, const Column *by)
{
	enum { TOTAL, COUNT, KEY };
	const GroupColumn totals[] = {
		[TOTAL] = { { "bytes", "moved", COLUMN_BYTES, .bounded = true }, MOVED },
		[COUNT] = { { .key = "count", .heading = "copies", .type = COLUMN_COUNT }, GROUP_SIZE },
		[KEY] = { { .key = by->key, .heading = by->key, .type = COLUMN_TEXT }, GROUP_KEY },
	};
	Table *groups = TABLE_GROUP(rows, by, totals);
	for (guint i = 0; i < groups->rows->len; i++) {
		Row *group = table_row(groups, i);
		group->minor = !group->cells[KEY].text && groups->rows->len == 1;
		group->cells[KEY] = group->cells[KEY].text ? group->cells[KEY] : cell_text("(none)");
	}
	TABLE_SORT(groups, TOTAL, KEY);
	return groups;
}

bool
ask_copies(RevisionView *view, Groups groups, CopiesAnswer *answer, GError **error)
{
	*answer = (CopiesAnswer){ .totals = copies_totals(view->module),
		                  .rows = TABLE_IN(view, columns),
		                  .groups = groups };
	answer->rows->columns[TIME] = column_of_time(view);
	g_autoptr(GArray) costs = copies_ranked(view->module);
	LayoutRun run = { 0 };
	if (costs->len && layout_run_before(view->revision))
		view_layout_run(view, &run, &answer->unexplained);
	for (guint i = 0; i < costs->len; i++) {
		if (hlo_interrupted(error))
			return false;
		const CopyCost *cost = &g_array_index(costs, CopyCost, i);
		g_autofree char *cause = cause_of(view, &run, cost->copy);
		add_copy(answer->rows, cost, cause);
	}
	if (!costs->len || !hlo_source_kinds(view_provenances(view)).lines)
		answer->rows->columns[SOURCE].heading = NULL;
	answer->by_cause = totals_by(answer->rows, &answer->rows->columns[CAUSE]);
	answer->by_source = totals_by(answer->rows, &(Column){ "source", .text_of = row_source });
	const GroupColumn sums[] = {
		{ { "bytes", "moved", COLUMN_BYTES, .bounded = true }, MOVED },
		{ { "count", "copies", .type = COLUMN_COUNT }, GROUP_SIZE },
		{ columns[RUNS], RUNS },
		{ column_of_time(view), TIME },
	};
	return GROUPS_FILL(&answer->groups, answer->rows, sums, 0, error);
}

void
copies_answer_clear(CopiesAnswer *answer)
{
	g_clear_pointer(&answer->rows, table_free);
	g_clear_pointer(&answer->by_cause, table_free);
	g_clear_pointer(&answer->by_source, table_free);
	groups_clear(&answer->groups);
	g_clear_error(&answer->unexplained);
}

#include "repl/model/questions/layout.h"

#include "ir/types/layout_words.h"
#include "passes/layout/explain.h"
#include "passes/layout/state.h"
#include "repl/model/layout/run.h"

LeafLayout
ask_leaf_layout(const RevisionView *view, const HloInstr *instr, size_t leaf)
{
	const Trace *under_way = view_layout_under_way(view);
	const HloShape *written = hlo_shape_leaf(instr->shape, leaf);
	if (!under_way || !is_ordered(written) || !layout_solves(under_way, instr))
		return (LeafLayout){ .shape = written };
	StepNumber step = layout_decision(under_way, instr, leaf);
	return (
	    LeafLayout){ hlo_shape_with_layout(written, step ? layout_event(under_way, step)->layout : NULL),
		         !step, step };
}

char *
leaf_layout_words(LeafLayout leaf)
{
	if (leaf.undecided)
		return g_strdup("undecided");
	g_autofree char *words = hlo_leaf_layout_words(leaf.shape);
	return leaf.step ? g_strdup_printf("%s (step %" PRIu32 ")", words, leaf.step)
	                 : g_steal_pointer(&words);
}

char *
ask_layout_in_brief(const RevisionView *view, const HloInstr *instr)
{
	const HloShape *shape = instr->shape;
	if (!hlo_shape_is_tuple(shape))
		return is_ordered(shape) ? leaf_layout_words(ask_leaf_layout(view, instr, 0)) : g_strdup("");
	size_t n_undecided = 0, n_unusual = 0;
	for (size_t i = 0; i < shape->n_leaves; i++) {
		LeafLayout leaf = ask_leaf_layout(view, instr, i);
		n_undecided += leaf.undecided;
		n_unusual += is_ordered(leaf.shape) && leaf.shape->layout->bare != leaf.shape->plain->layout;
	}
	if (n_undecided || n_unusual)
		return g_strdup_printf("%zu of %zu leaves %s", n_undecided ? n_undecided : n_unusual,
		                       shape->n_leaves, n_undecided ? "undecided" : "not row-major");
	return g_strdup(has_ordered_leaf(shape) ? "row-major" : "");
}

enum { BYTES, LAYOUT };
enum { GROUP_COUNT, GROUP_LAYOUT, GROUP_WORDS, GROUP_LARGEST, GROUP_LARGEST_JSON };

static const GroupColumn by_layout[] = {
	[GROUP_COUNT] = { { .key = "count", .heading = "arrays", .type = COLUMN_COUNT }, GROUP_SIZE },
	[GROUP_LAYOUT] = { { .key = "layout", .heading = "layout", .type = COLUMN_TEXT }, GROUP_KEY },
	[GROUP_WORDS] = { { .heading = "", .type = COLUMN_TEXT }, GROUP_BLANK },
	[GROUP_LARGEST] = { { .heading = "largest", .type = COLUMN_TEXT, .text_of = row_label },
	                    GROUP_BLANK },
	[GROUP_LARGEST_JSON] = { { .key = "largest", .type = COLUMN_JSON }, GROUP_BLANK },
};

static void
count_array(LayoutSummary *summary, Table *arrays, const HloInstr *instr, LeafLayout leaf)
{
	const HloLayout *layout = leaf.shape->layout;
	bool is_flat = leaf.shape->rank < 2 && layout == layout->bare;
	summary->n_arrays++;
	summary->n_flat += is_flat;
	summary->n_undecided += !is_flat && leaf.undecided;
	if (is_flat || leaf.undecided)
		return;
	summary->n_unusual += layout->bare != hlo_layout_row_major(leaf.shape->rank);
	summary->n_unwritten += !leaf.shape->has_layout;
	Cell *cells = table_add(arrays, instr);
	cells[BYTES] = cell_exactly((double)leaf.shape->bytes);
	cells[LAYOUT] = cell_text(layout->text);
}

LayoutSummary
ask_layout_summary(const RevisionView *view)
{
	static const Column columns[] = {
		[BYTES] = { .type = COLUMN_BYTES }, [LAYOUT] = { .type = COLUMN_TEXT }
	};
	LayoutSummary summary = { .under_way = view_layout_under_way(view) != NULL };
	g_autoptr(Table) arrays = TABLE_OF(columns);
	HLO_EACH_COMPUTATION (computation, view->module)
		HLO_EACH_INSTR (instr, computation)
			if (hlo_shape_is_array(instr->shape))
				count_array(&summary, arrays, instr, ask_leaf_layout(view, instr, 0));
	TABLE_SORT(arrays, BYTES);
	summary.layouts = TABLE_GROUP(arrays, &arrays->columns[LAYOUT], by_layout);
	TABLE_SORT(summary.layouts, GROUP_COUNT, GROUP_LAYOUT);
	for (guint i = 0; i < summary.layouts->rows->len; i++) {
		Row *row = table_row(summary.layouts, i);
		g_autoptr(GString) words = g_string_new(NULL);
		hlo_layout_append_words(words, ask_leaf_layout(view, row->instr, 0).shape->layout);
		row->cells[GROUP_WORDS] = cell_text(words->str);
		row->cells[GROUP_LARGEST_JSON].json = json_of_instr(row->instr);
	}
	return summary;
}

void
layout_summary_clear(LayoutSummary *summary)
{
	table_free(summary->layouts);
}

#include "repl/model/source/figures.h"

#include "ir/graph/query.h"
#include "repl/model/questions/cost.h"
#include "repl/model/questions/memory.h"

const Column figure_columns[N_FIGURES] = {
	[FIGURE_TIME] = { "step_ps", "time", .type = COLUMN_TIME },
	[FIGURE_FLOPS] = { "flops", "flops", COLUMN_OPERATIONS, .bounded = true },
	[FIGURE_ACCESSED] = { "bytes_accessed", "accessed", COLUMN_TRAFFIC, .bounded = true },
	[FIGURE_PEAK] = { "peak_bytes", "at peak", .type = COLUMN_BYTES },
	[FIGURE_COPIES] = { "copies", "copies", .type = COLUMN_COUNT },
	[FIGURE_COLLECTIVES] = { "collectives", "collectives", .type = COLUMN_COUNT },
	[FIGURE_SENT] = { "bytes_sent", "sent", COLUMN_TRAFFIC, .bounded = true },
};

static void
add_costs(Table *rows, const Costs *costs)
{
	g_autoptr(GArray) shares = costs_shares(costs, rows->view->module->entry, FUSIONS_KEEP_NOTHING);
	for (guint i = 0; i < shares->len; i++) {
		const CostShare *share = &g_array_index(shares, CostShare, i);
		if (hlo_instr_only_names(share->instr) && share->cost.bounds[COST_BYTES].most == 0)
			continue;
		Cell *cells = table_add(rows, share->instr);
		cells[FIGURE_FLOPS] = cost_cell(share->cost, COST_FLOPS);
		cells[FIGURE_ACCESSED] = cost_cell(share->cost, COST_BYTES);
		cells[FIGURE_SENT] = cost_cell(share->cost, COST_SENT);
	}
}

static bool
add_buffers(Table *rows, GError **error)
{
	g_auto(MemoryAnswer) memory = { 0 };
	if (!ask_memory(rows->view, -1, (Groups){ 0 }, &memory, error))
		return false;
	for (guint i = 0; i < memory.buffers->rows->len; i++) {
		const Row *buffer = table_row(memory.buffers, i);
		table_add(rows, buffer->instr)[FIGURE_PEAK] = buffer->cells[0];
		Row *row = table_row(rows, rows->rows->len - 1);
		row->source = buffer->source;
		row->argument = buffer->argument;
	}
	return true;
}

Table *
ask_figures(RevisionView *view, GError **error)
{
	const Costs *costs = view_costs(view, error);
	if (!costs)
		return NULL;
	g_autoptr(Table) rows = TABLE_IN(view, figure_columns);
	add_costs(rows, costs);
	const Timing *timing = view_timing(view);
	HLO_EACH_COMPUTATION (computation, view->module) {
		HLO_EACH_INSTR (instr, computation) {
			if (timing && timing->by_id[instr->id].part > 0)
				table_add(rows, instr)[FIGURE_TIME] =
				    cell_exactly(ceil(timing->by_id[instr->id].part));
			if (hlo_instr_is_copy(instr) || hlo_op_is(instr->op, HLO_OP_COLLECTIVE))
				table_add(
				    rows,
				    instr)[hlo_instr_is_copy(instr) ? FIGURE_COPIES : FIGURE_COLLECTIVES] =
				    cell_exactly(1);
		}
	}
	return add_buffers(rows, error) && table_split_by_provenance(rows, error) ? g_steal_pointer(&rows)
	                                                                          : NULL;
}

#include "repl/model/questions/stats.h"

static const GroupColumn by_opcode[] = {
	[OPCODES_COUNT] = { { .heading = "count", .type = COLUMN_COUNT }, GROUP_SIZE },
	[OPCODES_NAME] = { { .heading = "opcode", .type = COLUMN_TEXT }, GROUP_KEY },
};

ModuleStats
ask_stats(RevisionView *view)
{
	ModuleStats stats = { .module = view->module };
	g_autoptr(Table) instrs = table_new(NULL, 0);
	HLO_EACH_COMPUTATION (computation, view->module) {
		stats.n_fusion_bodies += call_graph_is_fusion_body(view_calls(view), computation);
		stats.n_uncalled += call_graph_context(view_calls(view), computation) == 0;
		HLO_EACH_INSTR (instr, computation) {
			table_add(instrs, instr);
			if (hlo_shape_is_array(instr->shape) &&
			    (!stats.largest || hlo_shape_padded_bytes(instr->shape) >
			                           hlo_shape_padded_bytes(stats.largest->shape)))
				stats.largest = instr;
		}
	}
	const HloComputation *entry = view->module->entry;
	for (size_t i = 0; i < entry->n_parameters; i++)
		stats.argument_bytes =
		    saturating_sum(stats.argument_bytes, hlo_shape_padded_bytes(entry->parameters[i]->shape));
	stats.opcodes = TABLE_GROUP(instrs, &(Column){ .text_of = row_opcode }, by_opcode);
	TABLE_SORT(stats.opcodes, OPCODES_COUNT, OPCODES_NAME);
	return stats;
}

void
module_stats_clear(ModuleStats *stats)
{
	table_free(stats->opcodes);
}

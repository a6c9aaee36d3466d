#include "ir/graph/query.h"
#include "repl/views/answers/looking.h"
#include "repl/views/table.h"

static void
print_summary(Output *out, const HloModule *module, const ModuleStats *stats)
{
	const HloComputation *entry = module->entry;
	out_text(out, "%s: %s in %s", module->name, words_count(module->n_instrs, "instruction").text,
	         words_count(module->n_computations, "computation").text);
	if (stats->n_fusion_bodies)
		out_text(out, ", %s", words_count(stats->n_fusion_bodies, "fusion body").text);
	if (stats->n_uncalled)
		out_text(out, ", %s never called", words_number(stats->n_uncalled).text);
	out_text(out, "%s\n", hlo_module_is_scheduled(module) ? "; scheduled" : "");
	out_text(out, "entry %%%s: %s, %s of %s, a result of %s\n", entry->name,
	         words_count(entry->n_instrs, "instruction").text,
	         words_count(entry->n_parameters, "parameter").text, words_bytes(stats->argument_bytes).text,
	         words_bytes(hlo_shape_padded_bytes(entry->root->shape)).text);
	if (!stats->largest)
		return;
	out_text(out, "largest array: %s, %s, %s\n", hlo_instr_label(stats->largest),
	         hlo_shape_text(stats->largest->shape->plain),
	         words_bytes(hlo_shape_padded_bytes(stats->largest->shape)).text);
}

void
out_stats(Output *out, const ModuleStats *stats)
{
	const HloModule *module = stats->module;
	print_summary(out, module, stats);
	out_table(out, NULL, stats->opcodes, (UsualLength){ 15, "--all" });
	out_field(out, "instructions", json_integer(module->n_instrs));
	out_field(out, "computations", json_integer(module->n_computations));
	out_field(out, "fusion_bodies", json_integer(stats->n_fusion_bodies));
	out_field(out, "uncalled", json_integer(stats->n_uncalled));
	out_field(out, "argument_bytes", json_integer(stats->argument_bytes));
	out_field(out, "result_bytes", json_integer(hlo_shape_padded_bytes(module->entry->root->shape)));
	out_field(out, "largest", json_of_instr(stats->largest));
	json_t *opcodes = json_object();
	for (guint i = 0; i < stats->opcodes->rows->len; i++) {
		const Cell *cells = table_row(stats->opcodes, i)->cells;
		json_object_set_new(opcodes, cells[OPCODES_NAME].text,
		                    json_of_figure(cells[OPCODES_COUNT].figure));
	}
	out_field(out, "opcodes", opcodes);
}

#include "repl/model/questions/verify.h"

#include "passes/buffers/hazards.h"

static const Column columns[] = {
	[FAULT_SEVERITY] = { "severity", .type = COLUMN_TEXT },
	[FAULT_MESSAGE] = { "message", .type = COLUMN_TEXT },
	[FAULT_PLACE] = { .type = COLUMN_TEXT },
	[FAULT_POSITION] = { .type = COLUMN_JSON },
};

bool
ask_verify(const RevisionView *view, HloVerifyScope scope, VerifyAnswer *answer, GError **error)
{
	g_autoptr(GArray) faults = hlo_verify(view->module, scope, error);
	if (!faults)
		return false;
	int64_t n_errors = (int64_t)hlo_count_errors(faults);
	if (scope == HLO_VERIFY_LAYOUTS && !n_errors)
		add_buffer_hazards(view->module, faults);
	if (hlo_interrupted(error))
		return false;
	*answer =
	    (VerifyAnswer){ view->module->n_instrs, n_errors, faults->len - n_errors, TABLE_OF(columns) };
	for (guint i = 0; i < faults->len; i++) {
		const HloFault *fault = &g_array_index(faults, HloFault, i);
		g_autofree char *place = hlo_fault_place(view->module, fault);
		Cell *cells = table_add(answer->faults, fault->instr);
		cells[FAULT_SEVERITY] = cell_text(fault->is_error ? "error" : "warning");
		cells[FAULT_MESSAGE] = cell_text(fault->message);
		cells[FAULT_PLACE] = cell_text(place);
		uint32_t line, column;
		if (fault->instr && hlo_instr_place(fault->instr, &line, &column))
			cells[FAULT_POSITION].json =
			    json_pack("{s:i, s:i}", "line", (int)line, "column", (int)column);
	}
	return true;
}

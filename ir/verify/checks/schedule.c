/* In a scheduled module the text's order is the order of execution. The reader sorts what names a later line,
 * so only the places in the source still show it. */
#include "ir/graph/edit.h"
#include "ir/verify/checks/checks.h"

bool
check_schedule(const HloInstr *instr, GError **error)
{
	/* Once edited, the module is written in list order. */
	if (!instr->span.end || hlo_journal_mark(instr->computation->module) > 0)
		return true;
	for (size_t i = 0; i < hlo_instr_n_inputs(instr); i++) {
		const HloInstr *input = hlo_instr_input(instr, i);
		if (input->span.start >= instr->span.end)
			return hlo_fail(error,
			                "schedule: expected it after %%%s, which it needs, found it before",
			                input->name);
	}
	return true;
}

#include "repl/views/answers/passes.h"
#include "repl/views/table.h"

/* As a compiler prints it, so that an editor can jump there. */
static void
print_fault(Output *out, const Row *fault)
{
	const char *severity = fault->cells[FAULT_SEVERITY].text;
	out_text(out, "%s: ", fault->cells[FAULT_PLACE].text);
	out_styled(out, g_str_equal(severity, "error") ? STYLE_ERROR : STYLE_WARNING, "%s", severity);
	out_text(out, ": %s%s\n", fault->instr ? "" : "header: ", fault->cells[FAULT_MESSAGE].text);
	if (fault->instr)
		out_instr(out, STYLE_FAINT, "  ", fault->instr);
}

void
out_verify(Output *out, const VerifyAnswer *answer)
{
	out_field(out, "errors", json_integer(answer->n_errors));
	out_field(out, "warnings", json_integer(answer->n_warnings));
	if (out_is_json(out))
		out_table(out, "faults", answer->faults, ALL_ROWS);
	for (guint i = 0; i < answer->faults->rows->len; i++)
		print_fault(out, table_row(answer->faults, i));
	if (!answer->n_errors)
		out_text(out, "no errors in %s%s%s\n", words_count(answer->n_instrs, "instruction").text,
		         answer->n_warnings ? ", " : "",
		         answer->n_warnings ? words_count(answer->n_warnings, "warning").text : "");
}

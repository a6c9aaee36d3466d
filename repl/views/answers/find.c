#include "repl/views/answers/looking.h"
#include "repl/views/source/groups.h"

void
out_matches(Output *out, const Table *matches, const Groups *groups, int sorted_by)
{
	static const UsualLength usual = { 40, "--all" };
	if (out_groups(out, groups, usual))
		return;
	if (out_is_json(out)) {
		out_table(out, "instructions", matches, usual);
		return;
	}
	size_t shown = table_rows_shown(
	    matches, out_sheet(out) ? (UsualLength){ out_sheet(out)->most_rows, NULL } : usual);
	for (size_t i = 0; i < shown; i++) {
		const Row *row = table_row(matches, i);
		if (i == 0 || row->instr->computation != table_row(matches, i - 1)->instr->computation)
			out_styled(out, STYLE_HEADING, "in %%%s\n", row->instr->computation->name);
		if (sorted_by == MATCH_BYTES || sorted_by == MATCH_USES)
			out_text(out, "  %*s", sorted_by == MATCH_BYTES ? 9 : 6,
			         words_cell(matches->columns[sorted_by].type, row->cells[sorted_by]).text);
		out_instr(out, STYLE_PLAIN, "  ", row->instr);
	}
	out_text(out, "%s", words_count(matches->rows->len, "match").text);
	if (shown < matches->rows->len)
		out_text(out, ", the first %zu shown%s", shown,
		         out_sheet(out) ? "" : "; --all lists them all");
	out_text(out, "\n");
	if (out_sheet(out) && shown < matches->rows->len)
		sheet_add(out_sheet(out), "more", json_object());
}

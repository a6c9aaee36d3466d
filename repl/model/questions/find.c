#include "repl/model/questions/find.h"

static const Column columns[] = {
	[MATCH_BYTES] = { .type = COLUMN_BYTES },
	[MATCH_USES] = { .type = COLUMN_COUNT },
	[MATCH_NAME] = { .type = COLUMN_TEXT, .text_of = row_name },
	[MATCH_OPCODE] = { .type = COLUMN_TEXT, .text_of = row_opcode },
};

Table *
ask_matches(const RevisionView *view, const Filter *filter)
{
	Table *table = TABLE_OF(columns);
	HLO_EACH_COMPUTATION (computation, view->module) {
		HLO_EACH_INSTR (instr, computation) {
			Cell *cells = table_add(table, instr);
			cells[MATCH_BYTES] = cell_exactly((double)instr->shape->bytes);
			cells[MATCH_USES] = cell_exactly(instr->n_uses);
		}
	}
	table_filter(table, filter);
	return table;
}

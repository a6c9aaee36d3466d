#include "repl/model/questions/find.h"

static const Column columns[] = {
	[MATCH_BYTES] = { .type = COLUMN_BYTES },
	[MATCH_USES] = { .type = COLUMN_COUNT },
	[MATCH_NAME] = { .type = COLUMN_TEXT, .text_of = row_name },
	[MATCH_OPCODE] = { .type = COLUMN_TEXT, .text_of = row_opcode },
};

static Table *
every_instr(RevisionView *view)
{
	Table *table = TABLE_IN(view, columns);
	HLO_EACH_COMPUTATION (computation, view->module) {
		HLO_EACH_INSTR (instr, computation) {
			Cell *cells = table_add(table, instr);
			cells[MATCH_BYTES] = cell_exactly((double)hlo_shape_padded_bytes(instr->shape));
			cells[MATCH_USES] = cell_exactly(instr->n_uses);
		}
	}
	return table;
}

Table *
ask_matches(RevisionView *view, const Filter *filter)
{
	Table *table = every_instr(view);
	table_filter(table, filter);
	return table;
}

static bool
has_line(HloProvenance provenance, const void *data)
{
	const HloSourceLine *line = data;
	const HloFrame *frame = provenance.stack;
	while (frame && !(frame->at.file == line->file && frame->at.line == line->line))
		frame = frame->caller;
	return frame != NULL;
}

static bool
is_made_from(const Row *row, const void *line)
{
	return view_comes_from(row->view, row->instr, has_line, line);
}

Table *
ask_made_from(RevisionView *view, const char *path, int64_t line)
{
	Table *table = every_instr(view);
	table_keep(table, is_made_from, &(HloSourceLine){ .file = path, .line = line });
	return table;
}

bool
group_matches(Table *matches, Groups *groups, GError **error)
{
	const GroupColumn sums[] = {
		{ { NULL, "matches", .type = COLUMN_COUNT }, GROUP_SIZE },
		{ { "bytes", "size", .type = COLUMN_BYTES }, MATCH_BYTES },
	};
	return GROUPS_FILL(groups, matches, sums, 1, error);
}

#include "repl/model/questions/blame.h"

enum { MOST_EXAMPLES = 3 };

static Blame
blame_of(RevisionView *view, const Lineage *lineage, const HloInstr *instr)
{
	return (Blame){ instr, lineage_past(lineage, view->revision, instr_name(instr)),
		        view_traced_provenance(view, instr) };
}

bool
ask_blame(RevisionView *view, const HloInstr *instr, BlameAnswer *answer, GError **error)
{
	const Lineage *lineage = view_lineage(view, error);
	if (!lineage)
		return false;
	*answer = (BlameAnswer){ .asked = blame_of(view, lineage, instr) };
	/* A fusion without a line is there for its root, and its own neighbours may have nothing to do with
	 * that. */
	if (instr->op == HLO_FUSION &&
	    hlo_provenance(view_provenances(view), instr).basis != HLO_FROM_ITSELF &&
	    instr->called[0]->root->op != HLO_TUPLE) {
		answer->fused_root = blame_of(view, lineage, instr->called[0]->root);
		answer->asked.source = (HloProvenance){ 0 };
	}
	return true;
}

void
blame_answer_clear(BlameAnswer *answer)
{
	g_clear_pointer(&answer->asked.events, g_array_unref);
	g_clear_pointer(&answer->fused_root.events, g_array_unref);
}

enum { CREATOR, CERTAIN, INFERRED };

static const Column instr_columns[] = {
	[CREATOR] = { "created_by", NULL, .type = COLUMN_TEXT },
	[CERTAIN] = { "certain", NULL, .type = COLUMN_JSON },
	[INFERRED] = { NULL, NULL, .type = COLUMN_COUNT },
};

enum { PASS, N_CREATED, N_INFERRED, EXAMPLES };

static const GroupColumn pass_columns[] = {
	[PASS] = { { "pass", "pass", .type = COLUMN_TEXT }, GROUP_KEY },
	[N_CREATED] = { { "count", "created", .type = COLUMN_COUNT }, GROUP_SIZE },
	[N_INFERRED] = { { "inferred", "inferred", .type = COLUMN_COUNT }, INFERRED },
	[EXAMPLES] = { { NULL, "instructions", .type = COLUMN_TEXT }, GROUP_BLANK },
};

static Cell
examples_of(const Table *instrs, const char *pass)
{
	g_autoptr(GString) names = g_string_new(NULL);
	for (guint i = 0, found = 0; i < instrs->rows->len && found <= MOST_EXAMPLES; i++) {
		const Row *row = table_row(instrs, i);
		if (row->cells[CREATOR].text != pass)
			continue;
		const char *name = found < MOST_EXAMPLES ? row_label(row) : "...";
		g_string_append_printf(names, "%s%s", found++ ? " " : "", name);
	}
	return cell_text(names->str);
}

bool
ask_creators(RevisionView *view, const Filter *filter, CreatorsAnswer *answer, GError **error)
{
	*answer = (CreatorsAnswer){ .instrs = TABLE_OF(instr_columns) };
	g_autoptr(GPtrArray) instrs = filter_select(filter, view->module);
	for (guint i = 0; i < instrs->len; i++) {
		bool certain;
		const Revision *creator = view_creator(view, instrs->pdata[i], &certain, error);
		if (!creator || hlo_interrupted(error))
			return false;
		Cell *cells = table_add(answer->instrs, instrs->pdata[i]);
		cells[CREATOR] = cell_text(creator->pass);
		cells[CERTAIN].json = json_boolean(certain);
		cells[INFERRED] = cell_exactly(!certain);
	}
	answer->passes = TABLE_GROUP(answer->instrs, &answer->instrs->columns[CREATOR], pass_columns);
	for (guint i = 0; i < answer->passes->rows->len; i++) {
		Cell *cells = table_row(answer->passes, i)->cells;
		cells[EXAMPLES] = examples_of(answer->instrs, cells[PASS].text);
	}
	TABLE_SORT(answer->passes, N_CREATED, PASS);
	return true;
}

void
creators_answer_clear(CreatorsAnswer *answer)
{
	g_clear_pointer(&answer->instrs, table_free);
	g_clear_pointer(&answer->passes, table_free);
}

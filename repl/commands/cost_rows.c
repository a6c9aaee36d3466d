#include "repl/commands/cost_rows.h"

#include "ir/metadata.h"
#include "ir/query.h"
#include "repl/words.h"

static const char *
interned(const char *text)
{
	return text && *text ? hlo_intern_string(hlo_text(text)) : NULL;
}

static const char *
key_of(const HloInstr *instr, CostGrouping grouping)
{
	g_autofree char *source = grouping == BY_SOURCE ? words_source_line(instr) : NULL;
	switch (grouping) {
	case BY_OPCODE: return interned(hlo_instr_opcode_name(instr));
	case BY_COMPUTATION: return interned(instr->computation->name);
	case BY_OP_NAME: return interned(hlo_instr_metadata(instr).op_name);
	default: return interned(source);
	}
}

static int
compare_rows(const void *left, const void *right, void *first_measure)
{
	const CostRow *a = left, *b = right;
	for (size_t i = 0; i <= N_COST_MEASURES; i++) {
		CostMeasure m = i == 0 ? *(const CostMeasure *)first_measure : (CostMeasure)(i - 1);
		if (a->cost.of[m] != b->cost.of[m])
			return a->cost.of[m] > b->cost.of[m] ? -1 : 1;
	}
	return 0;
}

GArray *
cost_rows(const GArray *shares, CostGrouping grouping, CostMeasure measure)
{
	/* With room for all, rows stay where the table points. */
	GArray *rows = g_array_sized_new(false, false, sizeof(CostRow), shares->len);
	g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < shares->len; i++) {
		const CostShare *share = &g_array_index(shares, CostShare, i);
		const char *key = key_of(share->instr, grouping);
		CostRow *row = grouping == BY_INSTRUCTION ? NULL : g_hash_table_lookup(by_key, key);
		if (!row) {
			CostRow fresh = { .instr = share->instr,
				          .key = key,
				          .runs = share->runs,
				          .runs_known = share->runs_known };
			g_array_append_val(rows, fresh);
			row = &g_array_index(rows, CostRow, rows->len - 1);
			g_hash_table_insert(by_key, (char *)key, row);
		}
		row->n_instrs++;
		cost_add(&row->cost, share->cost, 1);
	}
	g_array_sort_with_data(rows, compare_rows, &measure);
	return rows;
}

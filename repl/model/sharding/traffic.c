#include "repl/model/sharding/traffic.h"

#include "repl/model/sharding/collective_why.h"

enum { COUNT, BYTES, WHAT, EXAMPLE, LINE, WEIGHT };

static const Column columns[] = {
	[COUNT] = { "count", "collectives", COLUMN_COUNT, .is_change = true },
	[BYTES] = { "bytes", "bytes", COLUMN_BYTES, .is_change = true },
	[WHAT] = { "what", "what", .type = COLUMN_TEXT },
	[EXAMPLE] = { "example", "such as", .type = COLUMN_TEXT },
	[LINE] = { "source", "source", .type = COLUMN_TEXT },
	[WEIGHT] = { .type = COLUMN_BYTES },
};

/* A combined collective counts by its operands, since one more member regroups them all. */
static void
count_side(Table *table, GHashTable *rows, RevisionView *view, int sign)
{
	HLO_EACH_WITH (instr, view->module, HLO_OP_COLLECTIVE) {
		double runs = (double)view_runs(view)[instr->computation->id].count;
		bool is_one = instr->op == HLO_ALL_TO_ALL;
		for (size_t i = 0; runs > 0 && i < (is_one ? MIN(instr->n_operands, 1) : instr->n_operands);
		     i++) {
			const HloShape *shape = instr->operands[i]->shape;
			double bytes = (double)shape->bytes * (is_one ? instr->n_operands : 1);
			const char *what =
			    hlo_intern_printf("%s %s, of %s", hlo_ops[hlo_collective_family(instr)].name,
			                      words_collective_axes(view, instr), words_size(bytes).text);
			Cell *cells = g_hash_table_lookup(rows, what);
			if (!cells)
				g_hash_table_insert(rows, (void *)what, cells = table_add(table, NULL));
			cells[COUNT] = cell_exactly(cells[COUNT].figure + sign * runs);
			cells[BYTES] = cell_exactly(cells[BYTES].figure + sign * runs * bytes);
			cells[WEIGHT] = cell_exactly(ABS(cells[BYTES].figure));
			cells[WHAT] = cell_text(what);
			if (sign < 0 || cells[COUNT].figure > 0) {
				cells[EXAMPLE] = cell_text(hlo_instr_label(instr));
				cells[LINE] = cell_text(words_source(view_provenance(view, instr)));
			}
		}
	}
}

static bool
has_changed(const Row *row, G_GNUC_UNUSED const void *data)
{
	return row->cells[COUNT].figure != 0;
}

Table *
compare_collectives(RevisionView *before, RevisionView *after)
{
	Table *table = TABLE_OF(columns);
	g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
	count_side(table, rows, before, -1);
	count_side(table, rows, after, 1);
	table_keep(table, has_changed, NULL);
	TABLE_SORT(table, WEIGHT);
	return table;
}

#include "repl/model/table.h"

#include "ir/graph/metadata.h"
#include "ir/graph/query.h"

Table *
table_new(const Column *columns, size_t n_columns)
{
	return table_new_in(NULL, columns, n_columns);
}

Table *
table_new_in(RevisionView *view, const Column *columns, size_t n_columns)
{
	Table *table = g_new(Table, 1);
	*table = (Table){
		g_memdup2(columns, n_columns * sizeof *columns), n_columns, g_ptr_array_new(), view, false, -1
	};
	return table;
}

static void
row_free(const Table *table, Row *row)
{
	for (size_t i = 0; i < table->n_columns; i++)
		json_decref(row->cells[i].json);
	g_free(row);
}

void
table_free(Table *table)
{
	for (guint i = 0; i < table->rows->len; i++)
		row_free(table, table_row(table, i));
	g_ptr_array_unref(table->rows);
	g_free(table->columns);
	g_free(table);
}

Cell *
table_add(Table *table, const HloInstr *instr)
{
	Row *row = g_malloc0(sizeof *row + table->n_columns * sizeof(Cell));
	row->instr = instr;
	row->view = table->view;
	g_ptr_array_add(table->rows, row);
	return row->cells;
}

Cell
cell_text(const char *text)
{
	return (Cell){ .text = text && *text ? hlo_intern_string(hlo_text(text)) : NULL };
}

Column
column_of_time(RevisionView *view)
{
	return (Column){ "step_ps", view_timing(view) ? "time" : NULL, COLUMN_TIME, .absent = "-" };
}

Cell
cell_of_time(RevisionView *view, const HloInstr *instr)
{
	return cell_exactly(ceil(timing_of(view_timing(view), instr)));
}

static const char *
text_in(const Table *table, const Row *row, const Column *column)
{
	if (column->type == COLUMN_SOURCE)
		return row->argument ? row->argument : words_source(row_provenance(row));
	return column->text_of ? cell_text(column->text_of(row)).text
	                       : row->cells[column - table->columns].text;
}

const char *
table_text(const Table *table, const Row *row, size_t column)
{
	return text_in(table, row, &table->columns[column]);
}

const char *
row_label(const Row *row)
{
	return hlo_instr_label(row->instr);
}

const char *
row_name(const Row *row)
{
	return row->instr->name;
}

const char *
row_opcode(const Row *row)
{
	return hlo_instr_opcode_name(row->instr);
}

const char *
row_computation(const Row *row)
{
	return row->instr->computation->name;
}

HloProvenance
row_provenance(const Row *row)
{
	return row->source ? *row->source : view_provenance(row->view, row->instr);
}

void
row_set_provenance(Row *row, HloProvenance provenance)
{
	row->source = hlo_intern_bytes(&provenance, sizeof provenance);
}

const char *
row_source(const Row *row)
{
	return hlo_provenance_line(row_provenance(row));
}

const char *
row_op_name(const Row *row)
{
	return hlo_instr_metadata(row->instr).op_name;
}

void
table_keep(Table *table, bool (*keep)(const Row *row, const void *data), const void *data)
{
	guint n_kept = 0;
	for (guint i = 0; i < table->rows->len; i++) {
		Row *row = table_row(table, i);
		if (keep(row, data))
			table->rows->pdata[n_kept++] = row;
		else
			row_free(table, row);
	}
	g_ptr_array_set_size(table->rows, (int)n_kept);
}

static bool
satisfies(const Row *row, const void *filter)
{
	return filter_matches(filter, row->instr);
}

void
table_filter(Table *table, const Filter *filter)
{
	table_keep(table, satisfies, filter);
}

typedef struct {
	const Table *table;
	const size_t *columns;
	size_t n_columns;
} RowOrder;

static int
compare_rows(const void *left, const void *right, void *data)
{
	const RowOrder *order = data;
	for (size_t i = 0; i < order->n_columns; i++) {
		const Cell *a = &(*(Row *const *)left)->cells[order->columns[i]],
		           *b = &(*(Row *const *)right)->cells[order->columns[i]];
		int sign = order->table->columns[order->columns[i]].type == COLUMN_TEXT
		               ? strverscmp(a->text ? a->text : "", b->text ? b->text : "")
		               : (a->figure < b->figure) - (a->figure > b->figure);
		if (sign)
			return sign;
	}
	return 0;
}

void
table_sort(Table *table, const size_t *columns, size_t n_columns)
{
	for (size_t i = 0; i < n_columns; i++)
		for (guint at = 0; table->columns[columns[i]].text_of && at < table->rows->len; at++)
			table_row(table, at)->cells[columns[i]].text =
			    table_text(table, table_row(table, at), columns[i]);
	g_ptr_array_sort_with_data(table->rows, compare_rows, &(RowOrder){ table, columns, n_columns });
}

static void
add_to_group(Row *group, const Row *row, const char *key, const GroupColumn *columns, size_t n_columns)
{
	group->minor &= row->minor;
	for (size_t i = 0; i < n_columns; i++) {
		Cell *sum = &group->cells[i];
		if (columns[i].from == GROUP_KEY)
			sum->text = key;
		if (columns[i].from < 0 && columns[i].from != GROUP_SIZE)
			continue;
		cell_add(sum, columns[i].from == GROUP_SIZE ? cell_exactly(1) : row->cells[columns[i].from]);
	}
}

Table *
table_group(const Table *table, const Column *by, const GroupColumn *columns, size_t n_columns)
{
	g_autofree Column *plain = g_new(Column, n_columns);
	for (size_t i = 0; i < n_columns; i++)
		plain[i] = columns[i].column;
	Table *groups = table_new_in(table->view, plain, n_columns);
	groups->grouped = true;
	g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < table->rows->len; i++) {
		const Row *row = table_row(table, i);
		const char *key = text_in(table, row, by);
		Row *group = g_hash_table_lookup(by_key, key);
		if (!group) {
			table_add(groups, row->instr);
			group = table_row(groups, groups->rows->len - 1);
			group->minor = true;
			g_hash_table_insert(by_key, (void *)key, group);
		}
		add_to_group(group, row, key, columns, n_columns);
	}
	return groups;
}

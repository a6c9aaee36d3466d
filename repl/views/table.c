#include "repl/views/table.h"

/* A wider cell pushes the rest of its own row aside, not that of every row. */
enum { WIDEST_COLUMN = 48 };

static Words
words_line(double number)
{
	Words words;
	g_snprintf(words.text, sizeof words.text, "%.0f", number);
	return words;
}

Words
words_cell(ColumnType type, Cell cell)
{
	static Words (*const spell[])(double figure) = {
		[COLUMN_COUNT] = words_figure,    [COLUMN_BYTES] = words_size,
		[COLUMN_RUNS] = words_figure,     [COLUMN_OPERATIONS] = words_operations,
		[COLUMN_TRAFFIC] = words_traffic, [COLUMN_SHARE] = words_share,
		[COLUMN_LINE] = words_line,       [COLUMN_TIME] = words_time,
		[COLUMN_RATE] = words_rate,
	};
	return words_bounded(cell.figure, cell.bounds, spell[type]);
}

void
json_add_cell(json_t *object, const Column *column, Cell cell)
{
	bool is_cost =
	    (column->type == COLUMN_OPERATIONS || column->type == COLUMN_TRAFFIC) && !column->is_change;
	bool is_partial = is_cost && bounds_are_open(cell.bounds);
	bool may_be_none =
	    is_partial || (IS_ONE_OF(column->type, COLUMN_TIME, COLUMN_RATE) && !column->is_change);
	json_object_set_new(object, column->key,
	                    may_be_none && cell.figure == 0 ? json_null() : json_of_figure(cell.figure));
	if (is_cost && !json_object_get(object, "partial"))
		json_object_set_new(object, "partial", json_array());
	if (is_partial)
		json_array_append_new(json_object_get(object, "partial"), json_string(column->key));
	if (column->type == COLUMN_RUNS)
		json_object_set_new(object, "runs_known", json_boolean(bounds_are_exact(cell.bounds)));
	if (column->bounded)
		json_add_bounds(object, column->key, cell.bounds);
}

static json_t *
json_of_row(const Table *table, const Row *row)
{
	json_t *object = table->grouped || !row->instr ? json_object() : json_of_instr(row->instr);
	for (size_t i = 0; i < table->n_columns; i++) {
		const Column *column = &table->columns[i];
		if (column->type == COLUMN_JSON && !column->key)
			json_object_update(object, row->cells[i].json);
		else if (column->type == COLUMN_JSON)
			json_object_set(object, column->key, row->cells[i].json);
		else if (column->type == COLUMN_SOURCE)
			json_add_source(object, row_provenance(row));
		else if (column->key && column->type == COLUMN_TEXT)
			json_object_set_new(object, column->key, json_of_text(table_text(table, row, i)));
		else if (column->key)
			json_add_cell(object, column, row->cells[i]);
	}
	return object;
}

static Words
words_in_column(const Column *column, Cell cell)
{
	if (!column->is_change)
		return words_cell(column->type, cell);
	Words words = { "" };
	if (cell.figure != 0)
		g_snprintf(words.text, sizeof words.text, "%c%s", cell.figure < 0 ? '-' : '+',
		           words_cell(column->type, cell_exactly(fabs(cell.figure))).text);
	return words;
}

/* Escapes take room, so they are made before a cell is measured. */
GPtrArray *
table_row_texts(const Table *table, const Row *row)
{
	GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
	for (size_t i = 0; i < table->n_columns; i++) {
		const Column *column = &table->columns[i];
		if (!column->heading)
			continue;
		Words figure = row && column_holds_figures(column) ? words_in_column(column, row->cells[i])
		                                                   : (Words){ "" };
		bool is_absent = row && column->absent && row->cells[i].bounds.most == 0;
		const char *text = !row                           ? column->heading
		                   : column_holds_figures(column) ? (is_absent ? NULL : figure.text)
		                                                  : table_text(table, row, i);
		GString *escaped = g_string_new(NULL);
		terminal_append(escaped,
		                hlo_text(text             ? text
		                         : column->absent ? column->absent
		                                          : ""),
		                STYLE_PLAIN);
		g_ptr_array_add(texts, g_string_free(escaped, FALSE));
	}
	return texts;
}

static void
print_rows(Output *out, const Table *table, const GPtrArray *rows)
{
	g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	g_autofree int *widths = g_new0(int, table->n_columns);
	for (guint i = 0; i <= rows->len; i++) {
		GPtrArray *texts = table_row_texts(table, i ? rows->pdata[i - 1] : NULL);
		for (guint at = 0; at < texts->len; at++)
			widths[at] =
			    MAX(widths[at], (int)MIN(g_utf8_strlen(texts->pdata[at], -1), WIDEST_COLUMN));
		g_ptr_array_add(lines, texts);
	}
	g_autoptr(GString) line = g_string_new(NULL);
	for (guint i = 0; i < lines->len; i++) {
		const GPtrArray *texts = lines->pdata[i];
		g_string_truncate(line, 0);
		for (size_t column = 0, at = 0; column < table->n_columns; column++) {
			if (!table->columns[column].heading)
				continue;
			const char *text = texts->pdata[at];
			int padding = MAX(widths[at] - (int)g_utf8_strlen(text, -1), 0);
			int before = column_holds_figures(&table->columns[column]) ? padding : 0;
			g_string_append_printf(line, "%*s%s%*s  ", before, "", text, padding - before, "");
			at++;
		}
		out_styled(out, i ? STYLE_PLAIN : STYLE_HEADING, "%s\n", g_strchomp(line->str));
	}
}

size_t
table_rows_shown(const Table *table, UsualLength usual)
{
	return (size_t)MIN(table->most < 0 ? usual.rows : table->most, table->rows->len);
}

json_t *
json_of_table(const Table *table)
{
	json_t *list = json_array();
	for (size_t i = 0; i < table_rows_shown(table, ALL_ROWS); i++)
		json_array_append_new(list, json_of_row(table, table_row(table, i)));
	return list;
}

void
out_table(Output *out, const char *key, const Table *table, UsualLength usual)
{
	if (out_is_json(out)) {
		if (key)
			out_field(out, key, json_of_table(table));
		return;
	}
	if (out_sheet(out)) {
		sheet_add_table(out_sheet(out), table);
		return;
	}
	size_t most = table_rows_shown(table, usual), n_left = 0;
	g_autoptr(GPtrArray) rows = g_ptr_array_new();
	for (guint i = 0; i < table->rows->len; i++) {
		if (!table_row(table, i)->minor && rows->len < most)
			g_ptr_array_add(rows, table_row(table, i));
		else
			n_left += !table_row(table, i)->minor;
	}
	if (rows->len)
		print_rows(out, table, rows);
	if (n_left)
		out_styled(out, STYLE_FAINT, "and %s more; %s lists them\n",
		           words_number((int64_t)n_left).text, usual.option);
}

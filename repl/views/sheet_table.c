/* A table on the page. The page sorts it, so of a long one it gets the largest rows in each column of
 * figures. */
#include "repl/views/table.h"

static int
larger_first(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;
	return (a < b) - (a > b);
}

static void
choose_largest(const GPtrArray *rows, size_t column, size_t most, bool *chosen)
{
	g_autofree double *figures = g_new(double, rows->len);
	for (guint i = 0; i < rows->len; i++)
		figures[i] = ((const Row *)rows->pdata[i])->cells[column].figure;
	qsort(figures, rows->len, sizeof *figures, larger_first);
	double least = figures[most - 1];
	size_t n_tied = 0;
	while (n_tied < most && figures[most - 1 - n_tied] == least)
		n_tied++;
	for (guint i = 0; i < rows->len; i++) {
		double figure = ((const Row *)rows->pdata[i])->cells[column].figure;
		bool is_tied = figure == least && n_tied > 0;
		n_tied -= is_tied;
		chosen[i] |= figure > least || is_tied;
	}
}

static json_t *
page_row(const Sheet *sheet, const Table *table, const Row *row)
{
	g_autoptr(GPtrArray) texts = table_row_texts(table, row);
	json_t *cells = json_array(), *figures = json_array();
	for (size_t i = 0, at = 0; i < table->n_columns; i++) {
		if (!table->columns[i].heading)
			continue;
		json_array_append_new(cells, json_of_text(texts->pdata[at++]));
		json_array_append_new(figures, json_of_figure(row->cells[i].figure));
	}
	return json_pack("{s:o, s:o, s:o, s:o, s:o}", "cells", cells, "figures", figures, "link",
	                 table->grouped ? json_null() : sheet_link(sheet, row->instr), "key",
	                 json_of_text(table->grouped ? row->key : NULL), "filter", json_of_text(row->filter));
}

void
sheet_add_table(Sheet *sheet, const Table *table)
{
	g_autoptr(GPtrArray) rows = g_ptr_array_new();
	for (guint i = 0; i < table->rows->len; i++)
		if (!table_row(table, i)->minor)
			g_ptr_array_add(rows, table_row(table, i));
	if (rows->len == 0)
		return;
	bool is_listing = false;
	json_t *columns = json_array(), *list = json_array();
	for (size_t i = 0; i < table->n_columns; i++) {
		const Column *column = &table->columns[i];
		is_listing |= column->type == COLUMN_LINE;
		if (column->heading)
			json_array_append_new(columns, json_pack("{s:s, s:b}", "heading", column->heading,
			                                         "numeric", column_holds_figures(column)));
	}
	size_t most = is_listing ? rows->len : MIN((size_t)sheet->most_rows, rows->len);
	g_autofree bool *chosen = g_new0(bool, rows->len);
	for (size_t i = 0; i < table->n_columns && most < rows->len; i++)
		if (table->columns[i].heading && column_holds_figures(&table->columns[i]))
			choose_largest(rows, i, most, chosen);
	for (guint i = 0; i < rows->len; i++)
		if (i < most || chosen[i])
			json_array_append_new(list, page_row(sheet, table, rows->pdata[i]));
	sheet_add(sheet, "table",
	          json_pack("{s:o, s:o, s:I, s:I, s:b}", "columns", columns, "rows", list, "shown",
	                    (json_int_t)most, "total", (json_int_t)rows->len, "listing", is_listing));
}

#include "repl/table.h"

/* A wider cell pushes the rest of its own row aside, not that of every row. */
enum { WIDEST_COLUMN = 48 };

struct Table {
	const char *alignments;
	size_t n_columns;
	size_t *widths;
	GPtrArray *cells;
};

Table *
table_new(const char *alignments)
{
	Table *table = g_new(Table, 1);
	size_t n_columns = strlen(alignments);
	*table = (Table){ alignments, n_columns, g_new0(size_t, n_columns),
		          g_ptr_array_new_with_free_func(g_free) };
	return table;
}

void
table_free(Table *table)
{
	g_free(table->widths);
	g_ptr_array_unref(table->cells);
	g_free(table);
}

void
table_add(Table *table, ...)
{
	va_list cells;
	va_start(cells, table);
	for (size_t column = 0; column < table->n_columns; column++) {
		/* Escapes take room, so they are made before the cell is measured. */
		GString *cell = g_string_new(NULL);
		terminal_append(cell, hlo_text(va_arg(cells, const char *)), STYLE_PLAIN);
		table->widths[column] = MAX(table->widths[column], MIN(cell->len, WIDEST_COLUMN));
		g_ptr_array_add(table->cells, g_string_free(cell, false));
	}
	va_end(cells);
}

void
table_print(const Table *table, Output *out)
{
	g_autoptr(GString) line = g_string_new(NULL);
	for (size_t first = 0; first < table->cells->len; first += table->n_columns) {
		g_string_truncate(line, 0);
		for (size_t column = 0; column < table->n_columns; column++)
			g_string_append_printf(line, table->alignments[column] == 'r' ? "%*s  " : "%-*s  ",
			                       (int)table->widths[column],
			                       (char *)table->cells->pdata[first + column]);
		out_styled(out, first ? STYLE_PLAIN : STYLE_HEADING, "%s\n", g_strchomp(line->str));
	}
}

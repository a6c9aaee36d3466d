/* A table as aligned text, as a list in JSON, and on the page. */
#ifndef HLOSH_REPL_VIEWS_TABLE_H
#define HLOSH_REPL_VIEWS_TABLE_H

#include "repl/model/table.h"
#include "repl/views/output.h"

/* How many rows text shows if the user asked for no number, and the option that shows more. */
typedef struct {
	int64_t rows;
	const char *option;
} UsualLength;

#define ALL_ROWS ((UsualLength){ INT64_MAX, NULL })

/* All rows for a pipe or a file, and a hundred for a terminal. */
static inline UsualLength
rows_for(const Output *out)
{
	return out_is_terminal(out) ? (UsualLength){ 100, "> FILE" } : ALL_ROWS;
}

/* `key` is its field in JSON, and may be NULL. A table without rows prints nothing. */
void out_table(Output *out, const char *key, const Table *table, UsualLength usual);

json_t *json_of_table(const Table *table);
void sheet_add_table(Sheet *sheet, const Table *table);

/* What a row shows in each column that has a heading; for a NULL row, those. */
GPtrArray *table_row_texts(const Table *table, const Row *row);

/* For views that lay the rows out themselves: how many to show. */
size_t table_rows_shown(const Table *table, UsualLength usual);

/* A figure as that type of column spells it, with its bounds. */
Words words_cell(ColumnType type, Cell cell);

/* Adds a figure to an object as a row of a table would have it. */
void json_add_cell(json_t *object, const Column *column, Cell cell);

#endif

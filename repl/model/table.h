/* The one table that answers hold: typed columns, and rows that each stand for an instruction or a group of
 * them. It is filtered, grouped, sorted and cut here, and repl/views/table.h renders it. */
#ifndef HLOSH_REPL_MODEL_TABLE_H
#define HLOSH_REPL_MODEL_TABLE_H

#include "repl/model/filter.h"
#include "repl/model/words.h"

/* Figures come first. They can be added up, and sort the largest first. */
typedef enum {
	COLUMN_COUNT,
	COLUMN_BYTES,
	COLUMN_RUNS,       /* a count, which JSON also says to be known or not */
	COLUMN_OPERATIONS, /* these two are costs: JSON has null for what is not known at all */
	COLUMN_TRAFFIC,
	COLUMN_TIME,  /* in picoseconds; 0 stands for none, which is null in JSON */
	COLUMN_RATE,  /* for a second; likewise */
	COLUMN_LINE,  /* a number that counts nothing, so it has no commas */
	COLUMN_SHARE, /* from 0 to 1 */
	COLUMN_TEXT,
	COLUMN_SOURCE, /* the row's line or argument, which needs no cell */
	COLUMN_JSON,   /* for scripts alone; without a key, the fields of its object join the row's */
} ColumnType;

typedef struct {
	double figure;
	Bounds bounds;
	const char *text; /* interned, or NULL */
	json_t *json;     /* the row owns it */
} Cell;

typedef struct {
	const HloInstr *instr;       /* of a group, its first */
	bool minor;                  /* too small to show, other than in JSON */
	RevisionView *view;          /* the table's */
	const HloProvenance *source; /* interned; NULL stands for that of the instruction */
	const char *argument;        /* the one that its value is, or NULL */
	const char *key;             /* of its group: what `--open` takes */
	const char *filter; /* for a row that is no instruction: a term of `:find` for those behind it */
	Cell cells[];
} Row;

typedef struct {
	const char *key;     /* in JSON; NULL leaves it out there */
	const char *heading; /* in text and on the page; likewise */
	ColumnType type;
	bool bounded;                           /* JSON says whether its figures are exact */
	const char *(*text_of)(const Row *row); /* works a text out when it is needed, in place of a cell */
	const char *absent; /* what text shows for no text, if not a blank, or in place of a figure of 0 */
	bool is_change;     /* its figures have a sign, and text leaves a 0 blank */
} Column;

static inline bool
column_holds_figures(const Column *column)
{
	return column->type < COLUMN_TEXT;
}

typedef struct {
	Column *columns;
	size_t n_columns;
	GPtrArray *rows;
	RevisionView *view; /* whose instructions the rows are; needed only for their sources */
	bool grouped;
	int64_t most; /* the number of rows asked for; negative if the view is to choose */
} Table;

/* Copies the columns. */
Table *table_new(const Column *columns, size_t n_columns);
#define TABLE_OF(columns) table_new(columns, G_N_ELEMENTS(columns))
Table *table_new_in(RevisionView *view, const Column *columns, size_t n_columns);
#define TABLE_IN(view, columns) table_new_in(view, columns, G_N_ELEMENTS(columns))
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Gives the cells of a new row, which are empty. */
Cell *table_add(Table *table, const HloInstr *instr);

static inline Row *
table_row(const Table *table, size_t i)
{
	return table->rows->pdata[i];
}

static inline Cell
cell_exactly(double figure)
{
	return (Cell){ .figure = figure, .bounds = bounds_exactly(figure) };
}

static inline Cell
cell_within(double figure, Bounds bounds)
{
	return (Cell){ .figure = figure, .bounds = bounds };
}

static inline void
cell_add(Cell *sum, Cell part)
{
	sum->figure = figure_capped(sum->figure + part.figure);
	bounds_add(&sum->bounds, part.bounds, bounds_exactly(1));
}

Cell cell_text(const char *text);

/* The time in a step. It has a heading only under a profile. */
Column column_of_time(RevisionView *view);
Cell cell_of_time(RevisionView *view, const HloInstr *instr);

/* Interned, or NULL. */
const char *table_text(const Table *table, const Row *row, size_t column);

/* What any row can be named or grouped by, as Column.text_of. */
const char *row_label(const Row *row);
const char *row_name(const Row *row);
const char *row_opcode(const Row *row);
const char *row_computation(const Row *row);
const char *row_source(const Row *row);
const char *row_op_name(const Row *row);

HloProvenance row_provenance(const Row *row);
void row_set_provenance(Row *row, HloProvenance provenance);

/* Keeps the rows for which `keep` is true. */
void table_keep(Table *table, bool (*keep)(const Row *row, const void *data), const void *data);

/* Keeps the rows whose instruction satisfies the filter. */
void table_filter(Table *table, const Filter *filter);

/* By the first of the columns, then the second, and so on. Rows that tie keep their order. */
void table_sort(Table *table, const size_t *columns, size_t n_columns);
#define TABLE_SORT(table, ...)                                                                               \
	table_sort(table, (const size_t[]){ __VA_ARGS__ }, G_N_ELEMENTS(((size_t[]){ __VA_ARGS__ })))

/* Where a column of groups comes from: the sum of a column of the rows, or one of these. */
enum { GROUP_KEY = -1, GROUP_SIZE = -2, GROUP_BLANK = -3 };

typedef struct {
	Column column;
	int from;
} GroupColumn;

/* A row for each text of `by`, which is a column of the table or has a `text_of`, in the order of their first
 * rows. */
Table *table_group(const Table *table, const Column *by, const GroupColumn *columns, size_t n_columns);
#define TABLE_GROUP(table, by, columns) table_group(table, by, columns, G_N_ELEMENTS(columns))

/* Views then give at most so many rows, in JSON too. The rest still count in groups. */
static inline void
table_cut(Table *table, int64_t most)
{
	table->most = most;
}

#endif

/* `--by` and `--open`: any table of instructions, added up by the user's lines and layers. */
#ifndef HLOSH_REPL_MODEL_SOURCE_GROUPS_H
#define HLOSH_REPL_MODEL_SOURCE_GROUPS_H

#include "repl/model/table.h"

#define GROUPING_NAMES "instruction|opcode|computation|source|op_name|scope|phase"
#define COPY_GROUPING_NAMES GROUPING_NAMES "|cause"
#define COLLECTIVE_GROUPING_NAMES COPY_GROUPING_NAMES "|axis"

/* In the order of those names. */
typedef enum {
	BY_INSTRUCTION,
	BY_OPCODE,
	BY_COMPUTATION,
	BY_SOURCE,
	BY_OP_NAME,
	BY_SCOPE,
	BY_PHASE,
	BY_CAUSE, /* for these three, the rows come with their keys */
	BY_AXIS,
	BY_KIND,
} Grouping;

const char *grouping_name(Grouping grouping);

/* The name must be one of them. */
Grouping grouping_named(const char *name);

/* All zero asks for no groups. */
typedef struct {
	Grouping asked;
	Grouping by;      /* the nearest to that which the module's metadata allows */
	const char *open; /* the key of the one group whose rows are wanted, or NULL */
	bool scopes_are_functions;
	bool is_first_without_metadata; /* the user has not yet heard that this module has none */
	Table *rows;                    /* the largest first; NULL if the rows were not grouped */
} Groups;

Groups groups_choose(RevisionView *view, Grouping asked, const char *open);
void groups_clear(Groups *groups);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Groups, groups_clear)

static inline bool
grouping_is_by_provenance(Grouping grouping)
{
	return grouping == BY_SOURCE || grouping == BY_SCOPE || grouping == BY_PHASE;
}

/* The columns that follow the caller's in a table of groups. */
enum {
	GROUPS_INSTRS,
	GROUPS_KEY,
	GROUPS_LABEL,
	GROUPS_OTHER,
	GROUPS_REMARK,
	GROUPS_DETAILS,
	N_GROUPS_COLUMNS
};

static inline Cell *
groups_cell(const Table *groups, Row *row, size_t column)
{
	return &row->cells[groups->n_columns - N_GROUPS_COLUMNS + column];
}

/* Gives each row its provenance. One in a computation that is called from several lines becomes a row for
 * each, with that line's share of its figures. Fails only on Ctrl-C. */
bool table_split_by_provenance(Table *rows, GError **error);

/* Makes the groups, with these columns, of which `leading` ranks them. With `open`, it leaves only that
 * group's rows in `rows` instead. */
bool groups_fill(Groups *groups, Table *rows, const GroupColumn *columns, size_t n_columns, size_t leading,
                 GError **error);
#define GROUPS_FILL(groups, rows, columns, leading, error)                                                   \
	groups_fill(groups, rows, columns, G_N_ELEMENTS(columns), leading, error)

#endif

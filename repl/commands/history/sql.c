/* :sql */
#include "history/store/query.h"
#include "repl/shell/command.h"
#include "repl/views/table.h"

/* NULL for NULL. The caller frees it. */
static char *
text_of_value(const json_t *value)
{
	if (json_is_string(value))
		return g_strdelimit(g_strdup(json_string_value(value)), "\n\t", ' ');
	if (json_is_real(value))
		return g_strdup_printf("%.15g", json_real_value(value));
	if (json_is_integer(value))
		return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
	return NULL;
}

static void
print_table(Output *out, const json_t *names, const json_t *rows)
{
	size_t n_columns = json_array_size(names);
	g_autofree Column *columns = g_new(Column, n_columns);
	for (size_t i = 0; i < n_columns; i++)
		columns[i] =
		    (Column){ .heading = json_string_value(json_array_get(names, i)), .type = COLUMN_TEXT };
	g_autoptr(Table) table = table_new(columns, n_columns);
	for (size_t row = 0; row < json_array_size(rows); row++) {
		Cell *cells = table_add(table, NULL);
		for (size_t i = 0; i < n_columns; i++) {
			g_autofree char *text = text_of_value(json_array_get(json_array_get(rows, row), i));
			cells[i] = cell_text(text);
		}
	}
	out_table(out, NULL, table, rows_for(out));
	for (size_t i = 0; !table->rows->len && i < n_columns; i++)
		out_styled(out, STYLE_FAINT, "%s%s%s", i ? ", " : "no rows of ", columns[i].heading,
		           i + 1 < n_columns ? "" : "\n");
}

/* No statement starts with a quote, so quotes round the whole of it can only be a habit from other commands.
 */
static char *
statement_of(const char *typed)
{
	char *unquoted = *typed == '"' || *typed == '\'' ? g_shell_unquote(typed, NULL) : NULL;
	return unquoted ? unquoted : g_strdup(typed);
}

static bool
run_sql(const Call *call, GError **error)
{
	g_autofree char *statement = statement_of(call->rest);
	json_auto_t *answer = history_query(workspace_history(call->workspace), statement, error);
	if (!answer)
		return false;
	json_t *columns = json_object_get(answer, "columns"), *rows = json_object_get(answer, "rows");
	if (!out_is_json(call->out))
		print_table(call->out, columns, rows);
	out_field(call->out, "columns", json_incref(columns));
	out_field(call->out, "rows", json_incref(rows));
	return true;
}

const Command command_sql = {
	.name = "sql",
	.usage = ":sql QUERY",
	.summary = "Query the history with SQL",
	.help =
	    "Runs one SELECT. The main tables and columns:\n"
	    "  modules      module, name, current\n"
	    "  revisions    module, revision, parent, kind, pass, instructions, copies, collectives, steps\n"
	    "  steps        module, revision, step, rule, reason, computation, instruction\n"
	    "  changes      module, revision, step, change, computation, instruction, before, after\n"
	    "  tags         module, name, revision\n"
	    "  attachments  module, revision, kind, name, bytes\n"
	    "PRAGMA table_info(TABLE) lists all the columns of one.",
	.example = ":run dce\n:sql SELECT rule, count(*) FROM steps GROUP BY rule",
	.traits = TAKES_RAW_TEXT,
	.run = run_sql,
};

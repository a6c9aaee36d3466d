/* :sql */
#include "history/store/query.h"
#include "repl/model/words.h"
#include "repl/shell/command.h"

/* A longer value sticks out of its column, rather than widening every row. */
enum { WIDEST_COLUMN = 60 };

/* The caller frees it. */
static char *
text_of_value(const json_t *value)
{
	if (json_is_string(value))
		return g_strdelimit(g_strdup(json_string_value(value)), "\n\t", ' ');
	if (json_is_real(value))
		return g_strdup_printf("%.15g", json_real_value(value));
	if (json_is_integer(value))
		return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
	return g_strdup("");
}

static void
widen(long *widths, const json_t *row)
{
	for (size_t i = 0; i < json_array_size(row); i++) {
		g_autofree char *text = text_of_value(json_array_get(row, i));
		long width = g_utf8_strlen(text, -1);
		widths[i] = MAX(widths[i], MIN(width, WIDEST_COLUMN));
	}
}

static void
print_row(Output *out, Style style, const long *widths, const json_t *row)
{
	g_autoptr(GString) line = g_string_new(NULL);
	for (size_t i = 0; i < json_array_size(row); i++) {
		g_autofree char *text = text_of_value(json_array_get(row, i));
		long padding = widths[i] - g_utf8_strlen(text, -1);
		g_string_append_printf(line, "%s%*s  ", text, (int)MAX(padding, 0), "");
	}
	out_styled(out, style, "%s\n", g_strchomp(line->str));
}

static void
print_table(Output *out, const json_t *columns, const json_t *rows)
{
	g_autofree long *widths = g_new0(long, json_array_size(columns));
	widen(widths, columns);
	for (size_t i = 0; i < json_array_size(rows); i++)
		widen(widths, json_array_get(rows, i));
	print_row(out, STYLE_HEADING, widths, columns);
	for (size_t i = 0; i < json_array_size(rows); i++)
		print_row(out, STYLE_PLAIN, widths, json_array_get(rows, i));
	if (json_array_size(rows) == 0)
		out_styled(out, STYLE_FAINT, "no rows\n");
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
run_sql(Shell *shell, const Call *call, GError **error)
{
	g_autofree char *statement = statement_of(call->rest);
	json_auto_t *answer = history_query(workspace_history(shell->workspace), statement, error);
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
	.topic = TOPIC_HISTORY,
	.usage = ":sql QUERY",
	.summary = "Query the history with SQL",
	.help =
	    "Runs one SELECT. The main tables and columns:\n"
	    "  modules    module, name, current\n"
	    "  revisions  module, revision, parent, kind, pass, instructions, copies, collectives, steps\n"
	    "  steps      module, revision, step, rule, reason, computation, instruction\n"
	    "  changes    module, revision, step, change, computation, instruction, before, after\n"
	    "  tags       module, name, revision\n"
	    "PRAGMA table_info(TABLE) lists all the columns of one.",
	.example = ":run dce\n:sql SELECT rule, count(*) FROM steps GROUP BY rule",
	.max_args = ANY_ARGS,
	.traits = TAKES_RAW_TEXT,
	.run = run_sql,
};

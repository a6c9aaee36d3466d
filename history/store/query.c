#include "history/store/query.h"

#include <math.h>

#include "history/store/store.h"
#include "ir/graph/label.h"

enum {
	MOST_VALUES = 2000000,
	MOST_BYTES = 256 << 20,
	OPERATIONS_BETWEEN_POLLS = 1000,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

static int
allow_only_reading(G_GNUC_UNUSED void *data, int action, const char *first, const char *second,
                   G_GNUC_UNUSED const char *database, G_GNUC_UNUSED const char *trigger)
{
	switch (action) {
	case SQLITE_SELECT:
	case SQLITE_READ:
	case SQLITE_RECURSIVE: return SQLITE_OK;
	case SQLITE_FUNCTION:
		return strcmp(second, "load_extension") == 0 || strcmp(second, "fts3_tokenizer") == 0
		           ? SQLITE_DENY
		           : SQLITE_OK;
	case SQLITE_PRAGMA:
		return strcmp(first, "table_info") == 0 || strcmp(first, "integrity_check") == 0
		           ? SQLITE_OK
		           : SQLITE_DENY;
	/* SQLite asks this when it first sets up a table function such as json_each. The statement as a whole
	 * must still be read-only. */
	case SQLITE_UPDATE: return strcmp(first, "sqlite_master") == 0 ? SQLITE_OK : SQLITE_DENY;
	default: return SQLITE_DENY;
	}
}

static int
poll_interrupt(G_GNUC_UNUSED void *data)
{
	return hlo_interrupted(NULL);
}

static json_t *
json_of_column(sqlite3_stmt *row, int column)
{
	switch (sqlite3_column_type(row, column)) {
	case SQLITE_NULL: return json_null();
	case SQLITE_INTEGER: return json_integer(sqlite3_column_int64(row, column));
	case SQLITE_BLOB: return json_sprintf("(%d bytes)", sqlite3_column_bytes(row, column));
	case SQLITE_FLOAT:
		if (isfinite(sqlite3_column_double(row, column)))
			return json_real(sqlite3_column_double(row, column));
		break;
	default: break;
	}
	const char *text = db_column_text(row, column);
	g_autofree char *valid = g_utf8_make_valid(text ? text : "", sqlite3_column_bytes(row, column));
	return json_string(valid);
}

static bool
refuse_writing(GError **error)
{
	return hlo_fail(error, ":sql only reads the history; give it a SELECT");
}

static bool
fail(sqlite3 *connection, GError **error)
{
	if (hlo_interrupted(error))
		return false;
	if (sqlite3_errcode(connection) == SQLITE_AUTH)
		return refuse_writing(error);
	return hlo_fail(error, "%s; :help sql lists the tables", sqlite3_errmsg(connection));
}

static bool
gather_rows(sqlite3_stmt *statement, json_t *rows, GError **error)
{
	size_t values = 0, bytes = 0;
	int status;
	while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
		json_t *row = json_array();
		json_array_append_new(rows, row);
		for (int i = 0; i < sqlite3_column_count(statement); i++) {
			json_t *value = json_of_column(statement, i);
			json_array_append_new(row, value);
			bytes += json_string_length(value);
			if (++values > MOST_VALUES || bytes > MOST_BYTES)
				return hlo_fail(
				    error, "the answer has over %d million values or %d MiB; add a LIMIT",
				    MOST_VALUES / 1000000, MOST_BYTES >> 20);
		}
	}
	return status == SQLITE_DONE || fail(sqlite3_db_handle(statement), error);
}

static bool
prepare_one(sqlite3 *connection, const char *sql, sqlite3_stmt **statement, GError **error)
{
	const char *rest;
	if (sqlite3_prepare_v2(connection, sql, -1, statement, &rest) != SQLITE_OK)
		return fail(connection, error);
	g_autoptr(sqlite3_stmt) second = NULL;
	if (!*statement || sqlite3_prepare_v2(connection, rest, -1, &second, NULL) != SQLITE_OK || second)
		return hlo_fail(error,
		                ":sql takes one statement, such as: SELECT revision, pass FROM revisions");
	return sqlite3_stmt_readonly(*statement) || refuse_writing(error);
}

static json_t *
answer(sqlite3 *connection, const char *sql, GError **error)
{
	g_autoptr(sqlite3_stmt) statement = NULL;
	json_auto_t *rows = json_array();
	if (!prepare_one(connection, sql, &statement, error) || !gather_rows(statement, rows, error))
		return NULL;
	json_t *columns = json_array();
	for (int i = 0; i < sqlite3_column_count(statement); i++)
		json_array_append_new(columns, json_of_text(sqlite3_column_name(statement, i)));
	return json_pack("{so sO}", "columns", columns, "rows", rows);
}

json_t *
history_query(History *history, const char *sql, GError **error)
{
	/* A history that was never written has no tables yet, so empty ones stand in. */
	Database *db = history->modules->len ? history->db : database_open(NULL, error);
	if (!db)
		return NULL;
	if (db != history->db)
		database_begin(db, NULL);
	sqlite3 *connection = db->connection;
	sqlite3_set_authorizer(connection, allow_only_reading, NULL);
	sqlite3_progress_handler(connection, OPERATIONS_BETWEEN_POLLS, poll_interrupt, NULL);
	json_t *result = answer(connection, sql, error);
	sqlite3_progress_handler(connection, 0, NULL, NULL);
	sqlite3_set_authorizer(connection, NULL, NULL);
	if (db != history->db)
		database_close(db);
	return result;
}

/* One SQLite connection: opening it safely, transactions, and failures in the user's words. Private to
 * history/. */
#ifndef HLOSH_HISTORY_STORE_DATABASE_H
#define HLOSH_HISTORY_STORE_DATABASE_H

#include <sqlite3.h>

#include "ir/base/error.h"

#define HISTORY_APPLICATION_ID 0x484c4f48 /* "HLOH" */
#define HISTORY_FORMAT 2

/* By a file's format, where 0 is an empty file: the statements that bring it to HISTORY_FORMAT. */
extern const char *const schema_upgrades[HISTORY_FORMAT];

typedef struct {
	sqlite3 *connection;
	char *title;            /* what messages call it */
	int lock;               /* the descriptor that holds history_file_lock, or -1 */
	int64_t format;         /* of the file, as last committed */
	GHashTable *statements; /* by the address of their text */
	GError *failure;        /* the first of this transaction, which then cannot be committed */
} Database;

/* With a NULL path it is in memory. Otherwise it locks the file, creates it if need be, and checks it. */
Database *database_open(const char *path, GError **error);
void database_close(Database *db);

/* Its pages, or NULL; and a connection that reads those, which must outlive it. */
GBytes *database_copy(Database *db);
Database *database_open_copy(GBytes *copy);

typedef struct {
	int type; /* SQLITE_INTEGER, SQLITE_TEXT, SQLITE_BLOB or SQLITE_NULL */
	int64_t integer;
	const void *pointer;
} DbValue;

static inline DbValue
db_int(int64_t integer)
{
	return (DbValue){ .type = SQLITE_INTEGER, .integer = integer };
}

static inline DbValue
db_text(const char *text)
{
	return (DbValue){ .type = text ? SQLITE_TEXT : SQLITE_NULL, .pointer = text };
}

static inline DbValue
db_blob(GBytes *bytes)
{
	return (DbValue){ .type = bytes ? SQLITE_BLOB : SQLITE_NULL, .pointer = bytes };
}

/* A transaction first brings the file to the present format. A write that fails turns the later ones off, and
 * database_commit reports it. `sql` must last, and `values` has one entry for each `?`. */
bool database_begin(Database *db, GError **error);
void database_write(Database *db, const char *sql, const DbValue *values);
bool database_commit(Database *db, GError **error);
void database_roll_back(Database *db);

/* Calls `take` for each row. If that returns false, the row makes no sense and the file counts as damaged. */
typedef bool (*TakeRow)(sqlite3_stmt *row, void *data);
bool database_read(Database *db, const char *sql, const DbValue *values, TakeRow take, void *data,
                   GError **error);

/* For a query of one value. Without a row, `*value` is left alone. Bytes are followed by a NUL. */
bool database_read_int(Database *db, const char *sql, const DbValue *values, int64_t *value, GError **error);
bool database_read_bytes(Database *db, const char *sql, const DbValue *values, GBytes **value,
                         GError **error);

/* NULL for NULL. The text lasts until the next row. */
static inline const char *
db_column_text(sqlite3_stmt *row, int column)
{
	return (const char *)sqlite3_column_text(row, column);
}

/* Sets the error for a damaged file, and is false. */
bool database_damaged(const Database *db, const char *cause, GError **error);

#endif

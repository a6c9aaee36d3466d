/* One SQLite connection: opening it safely, transactions, and failures in the user's words. Private to
 * history/. */
#ifndef HLOSH_HISTORY_STORE_DATABASE_H
#define HLOSH_HISTORY_STORE_DATABASE_H

#include <sqlite3.h>

#include "ir/base/error.h"

typedef struct Database Database;

/* With a NULL path it is in memory. Otherwise it locks the file, creates it if need be, and checks it. */
Database *database_open(const char *path, GError **error);
void database_close(Database *db);

sqlite3 *database_connection(const Database *db);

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

/* 0 is stored as NULL. */
static inline DbValue
db_id(int64_t id)
{
	return (DbValue){ .type = id ? SQLITE_INTEGER : SQLITE_NULL, .integer = id };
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

/* In a transaction, a write that fails turns the later ones off, and database_commit reports it.
 * `sql` must last, and `values` has one entry for each `?`. */
bool database_begin(Database *db, GError **error);
void database_write(Database *db, const char *sql, const DbValue *values);
bool database_commit(Database *db, GError **error);
void database_roll_back(Database *db);

/* Makes the transaction fail for another reason. Takes over `error`. */
void database_spoil(Database *db, GError *error);
bool database_is_spoiled(const Database *db);

/* Calls `take` for each row. If that returns false, the row makes no sense and the file counts as damaged. */
typedef bool (*TakeRow)(sqlite3_stmt *row, void *data);
bool database_read(Database *db, const char *sql, const DbValue *values, TakeRow take, void *data,
                   GError **error);

/* NULL for NULL. The text lasts until the next row. */
const char *row_text(sqlite3_stmt *row, int column);
GBytes *row_blob(sqlite3_stmt *row, int column);

/* Sets the error for a damaged file, and is false. */
bool database_damaged(const Database *db, const char *cause, GError **error);

#endif

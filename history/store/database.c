#include "history/store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "history/store/file.h"

enum { MOST_WAIT_SECONDS = 60, TRIES_A_SECOND = 100, MOST_COPIED_BYTES = 256 << 20 };

bool
database_damaged(const Database *db, const char *cause, GError **error)
{
	return hlo_fail(
	    error,
	    "the history %s is damaged: %s; start another with --session, or try sqlite3's .recover "
	    "on a copy",
	    db->title, cause);
}

static bool
not_a_history(const Database *db, GError **error)
{
	return hlo_fail(error,
	                "%s is not a hlosh history; give --session a history, or the name of a new file",
	                db->title);
}

static bool
not_writable(const Database *db, const char *cause, GError **error)
{
	return hlo_fail(error,
	                "cannot write the history %s: %s; give --session a copy or a new file, in a folder "
	                "that you can write to",
	                db->title, cause);
}

/* Turns the connection's last failure into an error for the user. */
static bool
fail(const Database *db, GError **error)
{
	const char *cause = sqlite3_errmsg(db->connection);
	if (sqlite3_extended_errcode(db->connection) == SQLITE_READONLY_DBMOVED)
		return hlo_fail(error,
		                "the history %s was moved or deleted while it was open; put it back, or keep "
		                "your work with :save or :export",
		                db->title);
	switch (sqlite3_errcode(db->connection)) {
	case SQLITE_NOTADB: return not_a_history(db, error);
	case SQLITE_READONLY:
	case SQLITE_CANTOPEN:
	case SQLITE_PERM: return not_writable(db, cause, error);
	case SQLITE_BUSY:
		return !hlo_interrupted(error) &&
		       hlo_fail(error, "another program keeps the history %s locked; close it and try again",
		                db->title);
	case SQLITE_FULL:
	case SQLITE_IOERR:
		return hlo_fail(
		    error,
		    "cannot write the history %s: %s; what it held is safe: free some space and try again",
		    db->title, cause);
	case SQLITE_NOMEM:
	case SQLITE_TOOBIG: return hlo_fail(error, "the history %s cannot hold this: %s", db->title, cause);
	default: return database_damaged(db, cause, error);
	}
}

static bool
execute(Database *db, const char *sql, GError **error)
{
	return sqlite3_exec(db->connection, sql, NULL, NULL, NULL) == SQLITE_OK || fail(db, error);
}

static int
bind(sqlite3_stmt *statement, int position, DbValue value)
{
	GBytes *bytes = (GBytes *)value.pointer;
	switch (value.type) {
	case SQLITE_INTEGER: return sqlite3_bind_int64(statement, position, value.integer);
	case SQLITE_TEXT: return sqlite3_bind_text(statement, position, value.pointer, -1, SQLITE_STATIC);
	case SQLITE_BLOB:
		return sqlite3_bind_blob64(statement, position, g_bytes_get_data(bytes, NULL),
		                           g_bytes_get_size(bytes), SQLITE_STATIC);
	default: return sqlite3_bind_null(statement, position);
	}
}

static sqlite3_stmt *
prepare(Database *db, const char *sql, const DbValue *values)
{
	sqlite3_stmt *statement = g_hash_table_lookup(db->statements, sql);
	if (!statement) {
		if (sqlite3_prepare_v2(db->connection, sql, -1, &statement, NULL) != SQLITE_OK)
			return NULL;
		g_hash_table_insert(db->statements, (void *)sql, statement);
	}
	for (int i = 0; values && i < sqlite3_bind_parameter_count(statement); i++)
		if (bind(statement, i + 1, values[i]) != SQLITE_OK)
			return NULL;
	return statement;
}

bool
database_read(Database *db, const char *sql, const DbValue *values, TakeRow take, void *data, GError **error)
{
	sqlite3_stmt *statement = prepare(db, sql, values);
	if (!statement)
		return fail(db, error);
	int status;
	do
		status = sqlite3_step(statement);
	while (status == SQLITE_ROW && take(statement, data));

	if (status == SQLITE_ROW)
		database_damaged(db, "its tables contradict themselves", error);
	else if (status != SQLITE_DONE)
		fail(db, error);
	sqlite3_reset(statement);
	return status == SQLITE_DONE;
}

static bool
take_integer(sqlite3_stmt *row, void *integer)
{
	*(int64_t *)integer = sqlite3_column_int64(row, 0);
	return true;
}

bool
database_read_int(Database *db, const char *sql, const DbValue *values, int64_t *value, GError **error)
{
	return database_read(db, sql, values, take_integer, value, error);
}

static bool
take_bytes(sqlite3_stmt *row, void *data)
{
	GBytes **bytes = data;
	const char *blob = sqlite3_column_blob(row, 0);
	g_bytes_unref(*bytes);
	*bytes = g_string_free_to_bytes(g_string_new_len(blob, sqlite3_column_bytes(row, 0)));
	return true;
}

bool
database_read_bytes(Database *db, const char *sql, const DbValue *values, GBytes **value, GError **error)
{
	return database_read(db, sql, values, take_bytes, value, error);
}

bool
database_begin(Database *db, GError **error)
{
	if (!execute(db, "BEGIN IMMEDIATE", error))
		return false;
	if (db->format < HISTORY_FORMAT)
		execute(db, schema_upgrades[db->format], &db->failure);
	return true;
}

void
database_write(Database *db, const char *sql, const DbValue *values)
{
	if (db->failure)
		return;
	sqlite3_stmt *statement = prepare(db, sql, values);
	if (!statement || sqlite3_step(statement) != SQLITE_DONE)
		fail(db, &db->failure);
	sqlite3_reset(statement);
}

void
database_roll_back(Database *db)
{
	g_clear_error(&db->failure);
	/* A full disk has ended the transaction already. */
	if (!sqlite3_get_autocommit(db->connection))
		execute(db, "ROLLBACK", NULL);
}

bool
database_commit(Database *db, GError **error)
{
	if (!db->failure && execute(db, "COMMIT", &db->failure)) {
		db->format = HISTORY_FORMAT;
		return true;
	}
	g_propagate_error(error, g_steal_pointer(&db->failure));
	database_roll_back(db);
	return false;
}

static bool
lock_file(Database *db, const char *path, GError **error)
{
	/* Modules can be confidential. */
	db->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0600);
	int cause = errno;
	bool only_reads = db->lock < 0;
	if (only_reads)
		db->lock = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (db->lock < 0)
		return not_writable(db, g_strerror(cause), error);
	struct stat status;
	if (fstat(db->lock, &status) != 0 || !S_ISREG(status.st_mode))
		return not_a_history(db, error);
	if (history_file_lock(db->lock, only_reads))
		return true;
	if (errno == EAGAIN)
		return hlo_fail(
		    error,
		    "the history %s is open in another hlosh; quit that one, or give --session another file",
		    path);
	return hlo_fail(error,
	                "cannot lock the history %s: %s; give --session a file on a disk that has locks",
	                path, g_strerror(errno));
}

/* With the rollback journal, a commit has to wait for those who read. */
static int
wait_for_others(G_GNUC_UNUSED void *data, int tries)
{
	hlo_progress("waiting for another program to unlock the history", (guint64)tries / TRIES_A_SECOND,
	             MOST_WAIT_SECONDS);
	g_usleep(G_USEC_PER_SEC / TRIES_A_SECOND);
	return tries < MOST_WAIT_SECONDS * TRIES_A_SECOND && !hlo_interrupted(NULL);
}

static bool
connect_to(Database *db, const char *path, GError **error)
{
	/* This is the file that was locked, and cannot be taken for a URI or for ":memory:". */
	g_autofree char *name = path ? realpath(path, NULL) : g_strdup(":memory:");
	if (!name)
		return not_writable(db, g_strerror(errno), error);
	if (sqlite3_open_v2(name, &db->connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) !=
	    SQLITE_OK)
		return fail(db, error);
	/* The file may come from anyone, so no SQL that it holds may run. */
	sqlite3_db_config(db->connection, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
	sqlite3_db_config(db->connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
	sqlite3_db_config(db->connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
	sqlite3_db_config(db->connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
	sqlite3_limit(db->connection, SQLITE_LIMIT_ATTACHED, 0);
	sqlite3_busy_handler(db->connection, wait_for_others, NULL);
	return true;
}

/* Only reads, so that a file which is refused stays as it was. */
static bool
check_file(Database *db, GError **error)
{
	int64_t application = 0, tables = 0;
	if (!database_read_int(db, "PRAGMA application_id", NULL, &application, error) ||
	    !database_read_int(db, "PRAGMA user_version", NULL, &db->format, error) ||
	    !database_read_int(db, "SELECT count(*) FROM sqlite_master", NULL, &tables, error))
		return false;
	/* SQLite takes a file of one byte for an empty database. */
	if (application == 0 && tables == 0 && lseek(db->lock, 0, SEEK_END) != 1) {
		db->format = 0;
		return true;
	}
	if (application != HISTORY_APPLICATION_ID || db->format < 1)
		return not_a_history(db, error);
	if (db->format > HISTORY_FORMAT)
		return hlo_fail(error,
		                "the history %s has format %" G_GINT64_FORMAT
		                ", and this hlosh reads up to %d; "
		                "open it with a newer hlosh",
		                db->title, db->format, HISTORY_FORMAT);
	g_autoptr(GBytes) verdict = NULL;
	if (!database_read_bytes(db, "PRAGMA quick_check(1)", NULL, &verdict, error))
		return false;
	return (verdict && g_str_equal(g_bytes_get_data(verdict, NULL), "ok")) ||
	       database_damaged(db, "it fails SQLite's integrity check", error);
}

/* Under WAL a copy of the one file may lack revisions, and NFS is unsafe; TRUNCATE and PERSIST leave a second
 * file. Leaving WAL takes in the -wal file of an older hlosh. With fewer syncs than FULL makes, a power cut
 * could damage the file. Without spills, readers are shut out and waited for only at the commit. */
static bool
use_rollback_journal(Database *db, GError **error)
{
	return sqlite3_db_readonly(db->connection, "main") ||
	       execute(db,
	               "PRAGMA synchronous = FULL; PRAGMA journal_mode = DELETE; PRAGMA cache_spill = OFF",
	               error);
}

static void
finalize(void *statement)
{
	sqlite3_finalize(statement);
}

Database *
database_open(const char *path, GError **error)
{
	Database *db = g_new(Database, 1);
	*db = (Database){
		.title = g_strdup(path ? path : "(in memory)"),
		.lock = -1,
		.statements = g_hash_table_new_full(NULL, NULL, NULL, finalize),
	};
	bool connected = (!path || lock_file(db, path, error)) && connect_to(db, path, error);
	if (connected && (!path || (check_file(db, error) && use_rollback_journal(db, error))))
		return db;
	database_close(db);
	return NULL;
}

GBytes *
database_copy(Database *db)
{
	sqlite3_int64 size = 0;
	sqlite3_serialize(db->connection, "main", &size, SQLITE_SERIALIZE_NOCOPY);
	/* An older format has a table outside the file. */
	void *image = db->format == HISTORY_FORMAT && size <= MOST_COPIED_BYTES
	                  ? sqlite3_serialize(db->connection, "main", &size, 0)
	                  : NULL;
	return image ? g_bytes_new_with_free_func(image, (gsize)size, sqlite3_free, image) : NULL;
}

Database *
database_open_copy(GBytes *copy)
{
	Database *db = database_open(NULL, NULL);
	sqlite3_int64 size = (sqlite3_int64)g_bytes_get_size(copy);
	if (db &&
	    sqlite3_deserialize(db->connection, "main", (void *)g_bytes_get_data(copy, NULL), size, size,
	                        SQLITE_DESERIALIZE_READONLY) == SQLITE_OK &&
	    database_read_int(db, "PRAGMA user_version", NULL, &db->format, NULL))
		return db;
	database_close(db);
	return NULL;
}

void
database_close(Database *db)
{
	if (!db)
		return;
	g_hash_table_unref(db->statements);
	sqlite3_close(db->connection);
	/* Only now: closing any descriptor of a file drops the locks that SQLite holds on it. */
	if (db->lock >= 0)
		close(db->lock);
	g_clear_error(&db->failure);
	g_free(db->title);
	g_free(db);
}

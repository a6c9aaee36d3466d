/* The history's file format, which the manual explains column by column. Every later release must open every
 * earlier format whole. An older file stays as it is until its first change, which upgrades it in the same
 * transaction; so looking needs no right to write. */
#include "history/store/store.h"
#include "ir/text/read.h"

#define MARK_APPLICATION "PRAGMA application_id = " G_STRINGIFY(HISTORY_APPLICATION_ID) ";"
#define MARK_FORMAT "PRAGMA user_version = " G_STRINGIFY(HISTORY_FORMAT)

#define ATTACHMENTS                                                                                          \
	"attachments (\n"                                                                                    \
	"  module INTEGER NOT NULL, revision INTEGER NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL,\n"    \
	"  bytes BLOB NOT NULL, PRIMARY KEY (module, revision, kind, name));\n"

static const char from_nothing[] =
    "CREATE TABLE modules (\n"
    "  module INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, current INTEGER, used INTEGER);\n"

    "CREATE TABLE snapshots (\n"
    "  snapshot INTEGER PRIMARY KEY, base INTEGER, depth INTEGER NOT NULL, bytes INTEGER NOT NULL,\n"
    "  data BLOB);\n"

    "CREATE TABLE revisions (\n"
    "  module INTEGER NOT NULL, revision INTEGER NOT NULL, parent INTEGER, kind TEXT NOT NULL,\n"
    "  parent_cursor INTEGER, pass TEXT NOT NULL, inputs TEXT, script TEXT, version TEXT,\n"
    "  path TEXT, line INTEGER, pipeline TEXT, gap TEXT,\n"
    "  start INTEGER, snapshot INTEGER NOT NULL, checksum INTEGER,\n"
    "  instructions INTEGER, computations INTEGER, copies INTEGER, collectives INTEGER,\n"
    "  steps INTEGER, cursor INTEGER, step_from INTEGER, redo INTEGER, aborted INTEGER,\n"
    "  made_at TEXT DEFAULT CURRENT_TIMESTAMP,\n"
    "  PRIMARY KEY (module, revision));\n"

    "CREATE TABLE tags (\n"
    "  module INTEGER NOT NULL, name TEXT NOT NULL, revision INTEGER NOT NULL,\n"
    "  PRIMARY KEY (module, name)) WITHOUT ROWID;\n"

    "CREATE TABLE steps (\n"
    "  module INTEGER NOT NULL, revision INTEGER NOT NULL, step INTEGER NOT NULL,\n"
    "  rule TEXT, reason TEXT, computation TEXT, instruction TEXT,\n"
    "  PRIMARY KEY (module, revision, step)) WITHOUT ROWID;\n"

    "CREATE TABLE changes (\n"
    "  module INTEGER NOT NULL, revision INTEGER NOT NULL, step INTEGER, change TEXT NOT NULL,\n"
    "  computation TEXT, instruction TEXT, before TEXT, after TEXT,\n"
    "  origin_computation TEXT, origin TEXT, successor_computation TEXT, successor TEXT);\n"
    "CREATE INDEX changes_by_revision ON changes (module, revision);\n"

    "CREATE TABLE lineage (\n"
    "  module INTEGER NOT NULL, revision INTEGER NOT NULL, cursor INTEGER NOT NULL, links BLOB NOT NULL,\n"
    "  PRIMARY KEY (module, revision, cursor));\n"

    "CREATE TABLE " ATTACHMENTS MARK_APPLICATION MARK_FORMAT;

/* The column `buffer_bytes` stays, unused: dropping it would fail on a user's own index or view. */
static const char from_format_1[] =
    "CREATE TABLE main." ATTACHMENTS
    "INSERT INTO main.attachments SELECT * FROM temp.attachments; DROP TABLE temp.attachments;" MARK_FORMAT;

const char *const schema_upgrades[HISTORY_FORMAT] = { from_nothing, from_format_1 };

/* From the files that were loaded, or else the last of their texts. An unreadable one is no evidence. */
static Backend
backend_in_format_1(History *history, const LoadedModule *module)
{
	const Revision *last_loaded = history_revision(module, 1);
	for (guint i = 0; i < module->revisions->len; i++) {
		const Revision *revision = module->revisions->pdata[i];
		if (backend_of_file(revision->path))
			return backend_of_file(revision->path);
		if (revision->kind == REVISION_DUMP)
			last_loaded = revision;
	}
	g_autoptr(GBytes) text = history_text(history, last_loaded->snapshot, NULL);
	g_autoptr(HloModule) read = text ? hlo_read_module(text, module->name, NULL) : NULL;
	return read ? backend_of_module(read) : BACKEND_UNKNOWN;
}

bool
schema_adapt_format_1(History *history, GError **error)
{
	Database *db = history->db;
	database_write(db, "PRAGMA temp_store = MEMORY", NULL);
	database_write(db, "CREATE TEMP TABLE " ATTACHMENTS, NULL);
	database_write(db,
	               "INSERT INTO attachments SELECT module, revision, ?, ?, CAST(buffer_bytes AS BLOB)"
	               " FROM revisions WHERE buffer_bytes > 0",
	               (DbValue[]){ db_text(ATTACHED_BUFFERS), db_text(ATTACHED_TOTAL) });
	for (guint i = 0; i < history->modules->len; i++) {
		const LoadedModule *module = history->modules->pdata[i];
		history_set_backend(history, history_revision(module, 1),
		                    backend_in_format_1(history, module));
	}
	if (!db->failure)
		return !hlo_interrupted(error);
	g_propagate_error(error, g_steal_pointer(&db->failure));
	return false;
}

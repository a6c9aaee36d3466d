/* What the files of the store share. Private to history/. */
#ifndef HLOSH_HISTORY_STORE_STORE_H
#define HLOSH_HISTORY_STORE_STORE_H

#include "history/store/database.h"
#include "history/store/history.h"

/* A history in memory never packs its first texts, since most scripts make no more. */
enum { UNPACKED_TEXTS = 3, CACHED_TEXTS = UNPACKED_TEXTS + 3 };

typedef struct {
	int64_t snapshot;
	GBytes *text;
} CachedText;

struct History {
	char *path;
	Database *db; /* NULL until a new history is first written */
	GPtrArray *modules;
	GStringChunk *strings;
	GHashTable *unsaved_links;
	GArray *undo_log; /* what this transaction did to the tree in memory */
	CachedText texts[CACHED_TEXTS];
};

/* The values of the columns `module` and `revision`. */
#define DB_KEY(revision) db_int((revision)->module->id), db_int((revision)->number)

/* These append to the tree in memory alone. They copy what they are given. */
LoadedModule *tree_add_module(History *history, const char *name);
void tree_add_tag(History *history, LoadedModule *module, const char *name, int64_t revision);
Revision *tree_add_revision(History *history, const Revision *draft);

/* Fills the empty tree from the tables, and checks that they make a tree. */
bool tree_read(History *history, GError **error);

void revision_insert(Database *db, const Revision *revision);

/* Gives a file of format 1 its attachments, in a table in memory that the upgrade copies. */
bool schema_adapt_format_1(History *history, GError **error);

#endif

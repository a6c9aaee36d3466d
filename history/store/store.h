/* What the files of the store share. Private to history/. */
#ifndef HLOSH_HISTORY_STORE_STORE_H
#define HLOSH_HISTORY_STORE_STORE_H

#include "history/store/database.h"
#include "history/store/history.h"

enum {
	HELD_TEXTS = 3,
	RECENT_TEXTS = 3,
};

typedef struct {
	int64_t snapshot;
	GBytes *text;
} RecentText;

struct History {
	char *path;
	Database *db; /* NULL until a new history is first written */
	GPtrArray *modules;
	LoadedModule *current;
	GStringChunk *strings;
	GArray *undo_log; /* what this transaction did to the mirror */

	/* A history in memory leaves its first snapshots unpacked: most scripts make no more. */
	GBytes *held[HELD_TEXTS];
	RecentText recent[RECENT_TEXTS]; /* the latest first */
};

/* These append to the mirror alone. They copy what they are given. */
LoadedModule *mirror_add_module(History *history, const char *name);
Tag *mirror_add_tag(History *history, LoadedModule *module, const char *name, int64_t revision);
Revision *mirror_add_revision(History *history, const Revision *draft);

/* Fills the empty mirror from the tables, and checks that they make a tree. */
bool mirror_read(History *history, GError **error);
void mirror_find_current(History *history);

void revision_insert(Database *db, const Revision *revision);

void texts_clear(History *history);

#endif

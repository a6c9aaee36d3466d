/* Snapshots: each text is a difference from an earlier one, with a whole one every so often. */
#include <zlib.h>

#include "history/store/pack.h"
#include "history/store/store.h"

enum { LONGEST_CHAIN = 32 };

int64_t
history_checksum(GBytes *text)
{
	return (int64_t)crc32_z(0, g_bytes_get_data(text, NULL), g_bytes_get_size(text));
}

static bool
stays_unpacked(const History *history, int64_t snapshot)
{
	return !history->path && snapshot >= 1 && snapshot <= UNPACKED_TEXTS;
}

/* An unpacked text has a slot of its own, and the others take turns in the rest. */
static CachedText *
cache_slot(History *history, int64_t snapshot)
{
	if (stays_unpacked(history, snapshot))
		return &history->texts[snapshot - 1];
	return &history->texts[UNPACKED_TEXTS + (uint64_t)snapshot % (CACHED_TEXTS - UNPACKED_TEXTS)];
}

static void
cache_text(History *history, int64_t snapshot, GBytes *text)
{
	CachedText *slot = cache_slot(history, snapshot);
	g_bytes_unref(slot->text);
	*slot = (CachedText){ snapshot, g_bytes_ref(text) };
}

/* `depth` counts the differences that wait for this text. */
static GBytes *
read_text(History *history, int64_t snapshot, int depth, GError **error)
{
	const CachedText *slot = cache_slot(history, snapshot);
	if (slot->text && slot->snapshot == snapshot)
		return g_bytes_ref(slot->text);
	Database *db = history->db;
	const DbValue key = db_int(snapshot);
	int64_t base = 0;
	g_autoptr(GBytes) packed = NULL;
	if (!database_read_int(db, "SELECT base FROM snapshots WHERE snapshot = ?", &key, &base, error) ||
	    !database_read_bytes(db, "SELECT data FROM snapshots WHERE snapshot = ?", &key, &packed, error))
		return NULL;
	if (!packed || depth == LONGEST_CHAIN) {
		database_damaged(db, "a snapshot is missing", error);
		return NULL;
	}
	g_autoptr(GBytes) base_text = base ? read_text(history, base, depth + 1, error) : NULL;
	if (base && !base_text)
		return NULL;
	g_autoptr(GError) cause = NULL;
	GBytes *text = unpack_text(packed, base_text, &cause);
	if (text)
		cache_text(history, snapshot, text);
	else
		database_damaged(db, cause->message, error);
	return text;
}

GBytes *
history_text(History *history, int64_t snapshot, GError **error)
{
	return read_text(history, snapshot, 0, error);
}

int64_t
history_add_text(History *history, GBytes *text, int64_t like)
{
	Database *db = history->db;
	g_autoptr(GBytes) base = like && !db->failure ? history_text(history, like, &db->failure) : NULL;
	if (base && g_bytes_equal(base, text))
		return like;
	int64_t snapshot = 0, depth = 0;
	if (db->failure ||
	    !database_read_int(db, "SELECT ifnull(max(snapshot), 0) + 1 FROM snapshots", NULL, &snapshot,
	                       &db->failure) ||
	    !database_read_int(db, "SELECT depth + 1 FROM snapshots WHERE snapshot = ?",
	                       (DbValue[]){ db_int(like) }, &depth, &db->failure))
		return 0;
	bool unpacked = stays_unpacked(history, snapshot),
	     whole = unpacked || !base || depth >= LONGEST_CHAIN;
	g_autoptr(GBytes) data = unpacked ? NULL : pack_text(text, whole ? NULL : base, &db->failure);
	database_write(db, "INSERT INTO snapshots VALUES (?, nullif(?, 0), ?, ?, ?)",
	               (DbValue[]){ db_int(snapshot), db_int(whole ? 0 : like), db_int(whole ? 0 : depth),
	                            db_int((int64_t)g_bytes_get_size(text)), db_blob(data) });
	cache_text(history, snapshot, text);
	return snapshot;
}

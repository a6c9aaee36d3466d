/* Snapshots: each text is a difference from an earlier one, with a whole one every so often. */
#include <zlib.h>

#include "history/store/pack.h"
#include "history/store/store.h"

enum { LONGEST_CHAIN = 32 };

typedef struct {
	int64_t snapshot, base;
	GBytes *data;
} Packed;

int64_t
history_checksum(GBytes *text)
{
	return (int64_t)crc32_z(0, g_bytes_get_data(text, NULL), g_bytes_get_size(text));
}

static bool
is_held(const History *history, int64_t snapshot)
{
	return !history->path && snapshot >= 1 && snapshot <= HELD_TEXTS;
}

static GBytes *
text_at_hand(const History *history, int64_t snapshot)
{
	if (is_held(history, snapshot))
		return history->held[snapshot - 1];
	for (size_t i = 0; i < RECENT_TEXTS; i++)
		if (history->recent[i].snapshot == snapshot)
			return history->recent[i].text;
	return NULL;
}

static void
keep_at_hand(History *history, int64_t snapshot, GBytes *text)
{
	g_bytes_ref(text);
	if (is_held(history, snapshot)) {
		g_bytes_unref(history->held[snapshot - 1]);
		history->held[snapshot - 1] = text;
		return;
	}
	RecentText *recent = history->recent;
	size_t leaving = 0;
	while (leaving < RECENT_TEXTS - 1 && recent[leaving].snapshot != snapshot)
		leaving++;
	g_bytes_unref(recent[leaving].text);
	memmove(recent + 1, recent, leaving * sizeof *recent);
	recent[0] = (RecentText){ snapshot, text };
}

void
texts_clear(History *history)
{
	for (size_t i = 0; i < HELD_TEXTS; i++)
		g_bytes_unref(history->held[i]);
	for (size_t i = 0; i < RECENT_TEXTS; i++)
		g_bytes_unref(history->recent[i].text);
}

static bool
take_packed(sqlite3_stmt *row, void *data)
{
	Packed *packed = data;
	packed->base = sqlite3_column_int64(row, 0);
	g_bytes_unref(packed->data);
	packed->data = row_blob(row, 1);
	return true;
}

static void
clear_packed(void *packed)
{
	g_bytes_unref(((Packed *)packed)->data);
}

/* Gathers the frames from `snapshot` back to a whole one, or to one whose base is at hand. */
static bool
read_chain(History *history, int64_t snapshot, GArray *chain, GError **error)
{
	while (snapshot && !text_at_hand(history, snapshot)) {
		g_array_append_vals(chain, &(Packed){ .snapshot = snapshot }, 1);
		Packed *packed = &g_array_index(chain, Packed, chain->len - 1);
		if (!database_read(history->db, "SELECT base, data FROM snapshots WHERE snapshot = ?",
		                   (DbValue[]){ db_int(snapshot) }, take_packed, packed, error))
			return false;
		if (!packed->data || chain->len > LONGEST_CHAIN)
			return database_damaged(history->db, "a snapshot is missing", error);
		snapshot = packed->base;
	}
	return true;
}

GBytes *
history_text(History *history, int64_t snapshot, GError **error)
{
	g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(Packed));
	g_array_set_clear_func(chain, clear_packed);
	if (!read_chain(history, snapshot, chain, error))
		return NULL;

	int64_t first = chain->len ? g_array_index(chain, Packed, chain->len - 1).base : snapshot;
	g_autoptr(GBytes) text = first ? g_bytes_ref(text_at_hand(history, first)) : NULL;
	for (guint i = chain->len; i-- > 0;) {
		g_autoptr(GError) cause = NULL;
		g_autoptr(GBytes) base = g_steal_pointer(&text);
		text = unpack_text(g_array_index(chain, Packed, i).data, base, &cause);
		if (!text) {
			database_damaged(history->db, cause->message, error);
			return NULL;
		}
	}
	keep_at_hand(history, snapshot, text);
	return g_steal_pointer(&text);
}

typedef struct {
	int64_t snapshot, depth;
} Place;

static bool
take_place(sqlite3_stmt *row, void *place)
{
	*(Place *)place = (Place){ sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1) };
	return true;
}

static int64_t
add_text(History *history, GBytes *text, int64_t like, GError **error)
{
	g_autoptr(GBytes) base = like ? history_text(history, like, error) : NULL;
	if (like && !base)
		return 0;
	if (base && g_bytes_equal(base, text))
		return like;

	Place place = { 0 };
	if (!database_read(history->db,
	                   "SELECT (SELECT ifnull(max(snapshot), 0) + 1 FROM snapshots),"
	                   " (SELECT depth + 1 FROM snapshots WHERE snapshot = ?)",
	                   (DbValue[]){ db_int(like) }, take_place, &place, error))
		return 0;
	bool held = is_held(history, place.snapshot);
	bool whole = held || !base || place.depth >= LONGEST_CHAIN;
	g_autoptr(GBytes) data = held ? NULL : pack_text(text, whole ? NULL : base, error);
	if (!held && !data)
		return 0;
	database_write(history->db, "INSERT INTO snapshots VALUES (?, ?, ?, ?, ?)",
	               (DbValue[]){ db_int(place.snapshot), db_id(whole ? 0 : like),
	                            db_int(whole ? 0 : place.depth), db_int((int64_t)g_bytes_get_size(text)),
	                            db_blob(data) });
	keep_at_hand(history, place.snapshot, text);
	return place.snapshot;
}

int64_t
history_add_text(History *history, GBytes *text, int64_t like)
{
	if (database_is_spoiled(history->db))
		return 0;
	GError *error = NULL;
	int64_t snapshot = add_text(history, text, like, &error);
	if (error)
		database_spoil(history->db, error);
	return snapshot;
}

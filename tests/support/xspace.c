#include "tests/support/xspace.h"

#include <string.h>

struct XPlane {
	GString *fields, *tables, *line;
	GHashTable *event_ids, *stat_ids;
};

static void
put_varint(GString *out, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		g_string_append_c(out, (char)(value | 0x80));
	g_string_append_c(out, (char)value);
}

static void
put_number(GString *out, unsigned field, uint64_t value)
{
	put_varint(out, field << 3);
	put_varint(out, value);
}

static void
put_bytes(GString *out, unsigned field, const char *bytes, size_t size)
{
	put_varint(out, field << 3 | 2);
	put_varint(out, size);
	g_string_append_len(out, bytes, (gssize)size);
}

/* Frees the message. */
static void
put_message(GString *out, unsigned field, GString *message)
{
	put_bytes(out, field, message->str, message->len);
	g_string_free(message, TRUE);
}

/* `stats` are the fields of its entry other than the name, or NULL. */
static uint64_t
id_of(XPlane *plane, GHashTable *ids, const char *name, const GString *stats)
{
	if (!g_hash_table_contains(ids, name)) {
		guint id = g_hash_table_size(ids) + 1;
		g_hash_table_insert(ids, g_strdup(name), GUINT_TO_POINTER(id));
		GString *entry = g_string_new(NULL), *value = g_string_new(NULL);
		put_bytes(value, 2, name, strlen(name));
		if (stats)
			g_string_append_len(value, stats->str, (gssize)stats->len);
		put_number(entry, 1, id);
		put_message(entry, 2, value);
		put_message(plane->tables, ids == plane->event_ids ? 4 : 5, entry);
	}
	return GPOINTER_TO_UINT(g_hash_table_lookup(ids, name));
}

static void
put_stats(XPlane *plane, GString *out, unsigned field, const XStat *stats)
{
	for (; stats && stats->name; stats++) {
		GString *stat = g_string_new(NULL);
		put_number(stat, 1, id_of(plane, plane->stat_ids, stats->name, NULL));
		if (stats->text)
			put_number(stat, 7, id_of(plane, plane->stat_ids, stats->text, NULL));
		else
			put_number(stat, 3, stats->number);
		put_message(out, field, stat);
	}
}

XPlane *
xplane_new(const char *name)
{
	XPlane plane = { g_string_new(NULL), g_string_new(NULL), NULL,
		         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
	put_bytes(plane.fields, 2, name, strlen(name));
	return g_memdup2(&plane, sizeof plane);
}

void
xplane_line(XPlane *plane, const char *name, int64_t nanosecond)
{
	if (plane->line)
		put_message(plane->fields, 3, plane->line);
	plane->line = g_string_new(NULL);
	put_bytes(plane->line, 2, name, strlen(name));
	put_number(plane->line, 3, (uint64_t)nanosecond);
}

void
xplane_event(XPlane *plane, const char *name, int64_t start, int64_t duration, const XStat *own,
             const XStat *shared)
{
	g_autoptr(GString) of_name = g_string_new(NULL);
	put_stats(plane, of_name, 5, shared);
	GString *event = g_string_new(NULL);
	put_number(event, 1, id_of(plane, plane->event_ids, name, of_name));
	put_number(event, 2, (uint64_t)start);
	put_number(event, 3, (uint64_t)duration);
	put_stats(plane, event, 4, own);
	put_message(plane->line, 4, event);
}

void
xplane_finish(XPlane *plane, GString *profile)
{
	if (plane->line)
		put_message(plane->fields, 3, plane->line);
	g_string_append_len(plane->fields, plane->tables->str, (gssize)plane->tables->len);
	put_message(profile, 1, plane->fields);
	g_string_free(plane->tables, TRUE);
	g_hash_table_unref(plane->event_ids);
	g_hash_table_unref(plane->stat_ids);
	g_free(plane);
}

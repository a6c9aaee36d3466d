/* What belongs to a revision but is not in its text. */
#include "history/store/store.h"

void
history_attach(History *history, const Revision *revision, const char *kind, const char *name, GBytes *bytes)
{
	database_write(history->db, "INSERT OR REPLACE INTO attachments VALUES (?, ?, ?, ?, ifnull(?, x''))",
	               (DbValue[]){ DB_KEY(revision), db_text(kind), db_text(name), db_blob(bytes) });
}

GBytes *
history_attachment(History *history, const Revision *revision, const char *kind, const char *name,
                   GError **error)
{
	GBytes *bytes = NULL;
	database_read_bytes(
	    history->db,
	    "SELECT bytes FROM attachments WHERE module = ? AND revision = ? AND kind = ? AND name = ?",
	    (DbValue[]){ DB_KEY(revision), db_text(kind), db_text(name) }, &bytes, error);
	return bytes;
}

const Revision *
revision_origin(const Revision *revision)
{
	while (revision->parent &&
	       !(revision->kind == REVISION_DUMP && g_str_equal(revision->pass, REVISION_GIVEN_TO_XLA)))
		revision = revision->parent;
	return revision;
}

void
history_set_backend(History *history, const Revision *first, Backend backend)
{
	g_autoptr(GBytes) name = g_bytes_new_static(backend_name(backend), strlen(backend_name(backend)));
	history_attach(history, first, ATTACHED_BACKEND, "", name);
}

Backend
history_backend(History *history, const Revision *revision)
{
	g_autoptr(GBytes) name =
	    history_attachment(history, revision_origin(revision), ATTACHED_BACKEND, "", NULL);
	return name ? backend_named(g_bytes_get_data(name, NULL)) : BACKEND_UNKNOWN;
}

static const char *const allocated_names[N_ALLOCATED] = { ATTACHED_TOTAL, "arguments", "constants",
	                                                  "temporaries",  "outputs",   "elsewhere" };

void
history_set_allocated(History *history, const Revision *revision, AllocatedPart part, int64_t bytes)
{
	char *text = g_strdup_printf("%" PRId64, bytes);
	g_autoptr(GBytes) digits = g_bytes_new_take(text, strlen(text));
	history_attach(history, revision, ATTACHED_BUFFERS, allocated_names[part], digits);
}

int64_t
history_allocated(History *history, const Revision *revision, AllocatedPart part)
{
	g_autoptr(GBytes) digits =
	    history_attachment(history, revision, ATTACHED_BUFFERS, allocated_names[part], NULL);
	return digits ? g_ascii_strtoll(g_bytes_get_data(digits, NULL), NULL, 10) : -1;
}

/* Changing a history, in the tables and in memory. A failed commit takes back both. */
#include "history/store/store.h"

/* Either a field and its old value, or an array that grew by one. */
typedef struct {
	int64_t *field;
	int64_t value;
	GPtrArray *grown;
} TreeUndo;

static void
set_field(History *history, int64_t *field, int64_t value)
{
	g_array_append_vals(history->undo_log, &(TreeUndo){ .field = field, .value = *field }, 1);
	*field = value;
}

static void
note_growth(History *history, GPtrArray *array)
{
	g_array_append_vals(history->undo_log, &(TreeUndo){ .grown = array }, 1);
}

bool
history_begin(History *history, GError **error)
{
	if (!history->db) {
		history->db = database_open(history->path, error);
		if (history->db && history->db->format != 0) {
			g_clear_pointer(&history->db, database_close);
			return hlo_fail(error,
			                "another hlosh has begun the history %s since this one started; "
			                "start again to open it",
			                history->path);
		}
	}
	if (!history->db || !database_begin(history->db, error))
		return false;
	history->undo_log = g_array_new(FALSE, FALSE, sizeof(TreeUndo));
	return true;
}

void
history_roll_back(History *history)
{
	database_roll_back(history->db);
	for (guint i = history->undo_log->len; i-- > 0;) {
		const TreeUndo *undo = &g_array_index(history->undo_log, TreeUndo, i);
		if (undo->grown)
			g_ptr_array_remove_index(undo->grown, undo->grown->len - 1);
		else
			*undo->field = undo->value;
	}
	g_clear_pointer(&history->undo_log, g_array_unref);
}

bool
history_commit(History *history, GError **error)
{
	if (!database_commit(history->db, error)) {
		history_roll_back(history);
		return false;
	}
	g_clear_pointer(&history->undo_log, g_array_unref);
	return true;
}

/* Sets one of the fields that can change after a revision is made, and writes them all. */
static void
change_state(History *history, Revision *revision, int64_t *field, int64_t value)
{
	set_field(history, field, value);
	database_write(history->db,
	               "UPDATE revisions SET cursor = ?, step_from = ?, redo = ?, aborted = ?"
	               " WHERE module = ? AND revision = ?",
	               (DbValue[]){ db_int(revision->cursor), db_int(revision->step_from),
	                            db_int(revision->redo), db_int(revision->aborted), DB_KEY(revision) });
}

void
history_visit(History *history, Revision *revision)
{
	LoadedModule *module = revision->module;
	/* The ancestors of the current revision lead to it already. */
	for (Revision *on = revision; on->parent && on->number != module->current; on = on->parent) {
		if (on->aborted)
			change_state(history, on, &on->aborted, false);
		if (on->parent->redo != on->number)
			change_state(history, on->parent, &on->parent->redo, on->number);
	}
	const Revision *left = history_current(history);
	if (!left || left->module != module)
		set_field(history, &module->used, left ? left->module->used + 1 : 1);
	set_field(history, &module->current, revision->number);
	database_write(history->db, "UPDATE modules SET current = ?, used = ? WHERE module = ?",
	               (DbValue[]){ db_int(module->current), db_int(module->used), db_int(module->id) });
}

LoadedModule *
history_add_module(History *history, const char *name)
{
	LoadedModule *module = tree_add_module(history, name);
	note_growth(history, history->modules);
	database_write(history->db, "INSERT INTO modules (module, name) VALUES (?, ?)",
	               (DbValue[]){ db_int(module->id), db_text(name) });
	return module;
}

Revision *
history_add_result(History *history, Revision draft, GBytes *text, const HloModule *module)
{
	draft.counts = hlo_count_instrs(module);
	return history_add_counted(history, draft, text);
}

Revision *
history_add_counted(History *history, Revision draft, GBytes *text)
{
	draft.snapshot = history_add_text(history, text, draft.start);
	draft.checksum = history_checksum(text);
	draft.version = PACKAGE_VERSION;
	Revision *revision = tree_add_revision(history, &draft);
	note_growth(history, revision->module->revisions);
	revision_insert(history->db, revision);
	history_visit(history, revision);
	return revision;
}

void
history_set_cursor(History *history, Revision *revision, int64_t from, int64_t cursor)
{
	set_field(history, &revision->step_from, from);
	change_state(history, revision, &revision->cursor, cursor);
}

static int64_t
newest_living_child(const Revision *parent)
{
	for (int64_t number = parent->module->revisions->len; number > parent->number; number--) {
		const Revision *revision = history_revision(parent->module, number);
		if (revision->parent == parent && !revision->aborted)
			return number;
	}
	return 0;
}

void
history_abort(History *history, Revision *revision)
{
	Revision *parent = revision->parent;
	history_visit(history, parent);
	change_state(history, revision, &revision->aborted, true);
	change_state(history, parent, &parent->redo, newest_living_child(parent));
}

void
history_tag(History *history, Revision *revision, const char *name)
{
	LoadedModule *module = revision->module;
	Tag *tag = history_find_tag(module, name);
	if (tag) {
		set_field(history, &tag->revision, revision->number);
	} else {
		tree_add_tag(history, module, name, revision->number);
		note_growth(history, module->tags);
	}
	database_write(history->db, "INSERT OR REPLACE INTO tags VALUES (?, ?, ?)",
	               (DbValue[]){ db_int(module->id), db_text(name), db_int(revision->number) });
}

/* Modules, revisions and tags in memory, and their rows in the tables. */
#include "history/store/store.h"

static const char *const kind_names[] = {
	[REVISION_LOAD] = "load",
	[REVISION_PASS] = "pass",
	[REVISION_EDIT] = "edit",
	[REVISION_DUMP] = "dump",
};

/* The first columns of a revision's row are not plain fields. */
enum { COLUMN_MODULE, COLUMN_REVISION, COLUMN_PARENT, COLUMN_KIND, FIRST_PLAIN_COLUMN };

static const struct {
	const char *name;
	size_t offset;
	bool is_text;
} plain_columns[] = {
	{ "parent_cursor", offsetof(Revision, parent_cursor), false },
	{ "pass", offsetof(Revision, pass), true },
	{ "inputs", offsetof(Revision, inputs), true },
	{ "script", offsetof(Revision, script), true },
	{ "version", offsetof(Revision, version), true },
	{ "path", offsetof(Revision, path), true },
	{ "line", offsetof(Revision, line), false },
	{ "pipeline", offsetof(Revision, pipeline), true },
	{ "gap", offsetof(Revision, gap), true },
	{ "start", offsetof(Revision, start), false },
	{ "snapshot", offsetof(Revision, snapshot), false },
	{ "checksum", offsetof(Revision, checksum), false },
	{ "instructions", offsetof(Revision, counts.instructions), false },
	{ "computations", offsetof(Revision, counts.computations), false },
	{ "copies", offsetof(Revision, counts.copies), false },
	{ "collectives", offsetof(Revision, counts.collectives), false },
	{ "steps", offsetof(Revision, steps), false },
	{ "cursor", offsetof(Revision, cursor), false },
	{ "step_from", offsetof(Revision, step_from), false },
	{ "redo", offsetof(Revision, redo), false },
	{ "aborted", offsetof(Revision, aborted), false },
};

enum {
	N_PLAIN_COLUMNS = G_N_ELEMENTS(plain_columns),
	N_COLUMNS = FIRST_PLAIN_COLUMN + N_PLAIN_COLUMNS,
};

static const char **
text_field(const Revision *revision, size_t column)
{
	return G_STRUCT_MEMBER_P(revision, plain_columns[column].offset);
}

static int64_t *
integer_field(const Revision *revision, size_t column)
{
	return G_STRUCT_MEMBER_P(revision, plain_columns[column].offset);
}

/* A statement that lasts, with the names of the columns for COLUMNS and as many `?` for MARKS. */
static const char *
with_columns(const char *pattern)
{
	g_autoptr(GString) sql = g_string_new(pattern);
	g_autoptr(GString) names = g_string_new("module, revision, parent, kind");
	g_autoptr(GString) marks = g_string_new("?, ?, nullif(?, 0), ?");
	for (size_t i = 0; i < N_PLAIN_COLUMNS; i++) {
		g_string_append_printf(names, ", %s", plain_columns[i].name);
		g_string_append(marks, ", ?");
	}
	g_string_replace(sql, "COLUMNS", names->str, 1);
	g_string_replace(sql, "MARKS", marks->str, 1);
	return g_intern_string(sql->str);
}

void
revision_insert(Database *db, const Revision *revision)
{
	DbValue values[N_COLUMNS] = {
		[COLUMN_MODULE] = db_int(revision->module->id),
		[COLUMN_REVISION] = db_int(revision->number),
		[COLUMN_PARENT] = db_int(revision->parent ? revision->parent->number : 0),
		[COLUMN_KIND] = db_text(kind_names[revision->kind]),
	};
	for (size_t i = 0; i < N_PLAIN_COLUMNS; i++)
		values[FIRST_PLAIN_COLUMN + i] = plain_columns[i].is_text
		                                     ? db_text(*text_field(revision, i))
		                                     : db_int(*integer_field(revision, i));
	database_write(db, with_columns("INSERT INTO revisions (COLUMNS) VALUES (MARKS)"), values);
}

LoadedModule *
tree_add_module(History *history, const char *name)
{
	LoadedModule *module = g_new(LoadedModule, 1);
	*module = (LoadedModule){
		.id = history->modules->len + 1,
		.name = g_string_chunk_insert_const(history->strings, name),
		.revisions = g_ptr_array_new_with_free_func(g_free),
		.tags = g_ptr_array_new_with_free_func(g_free),
	};
	g_ptr_array_add(history->modules, module);
	return module;
}

void
tree_add_tag(History *history, LoadedModule *module, const char *name, int64_t revision)
{
	Tag *tag = g_new(Tag, 1);
	*tag = (Tag){ g_string_chunk_insert_const(history->strings, name), revision };
	g_ptr_array_add(module->tags, tag);
}

Revision *
tree_add_revision(History *history, const Revision *draft)
{
	Revision *revision = g_memdup2(draft, sizeof *draft);
	for (size_t i = 0; i < N_PLAIN_COLUMNS; i++)
		if (plain_columns[i].is_text && *text_field(revision, i))
			*text_field(revision, i) =
			    g_string_chunk_insert_const(history->strings, *text_field(revision, i));
	g_ptr_array_add(revision->module->revisions, revision);
	revision->number = revision->module->revisions->len;
	return revision;
}

static bool
is_count(int64_t number)
{
	return number >= 0 && number <= UINT32_MAX;
}

static bool
take_module(sqlite3_stmt *row, void *history)
{
	const char *name = db_column_text(row, 1);
	if (!name || !history_check_name(name, NULL))
		return false;
	LoadedModule *module = tree_add_module(history, name);
	module->current = sqlite3_column_int64(row, 2);
	module->used = sqlite3_column_int64(row, 3);
	return module->id == sqlite3_column_int64(row, 0) && is_count(module->used);
}

static bool
is_plausible(const Revision *revision)
{
	const InstrCounts *counts = &revision->counts;
	if (!is_count(counts->instructions) || !is_count(counts->copies) || !is_count(counts->collectives))
		return false;
	if (!revision->pass || revision->snapshot < 1 || !is_count(revision->steps) ||
	    !is_count(revision->cursor) || !is_count(revision->step_from) ||
	    revision->cursor > revision->steps || revision->step_from > revision->steps)
		return false;
	if (revision->steps && revision->kind != REVISION_PASS)
		return false;
	if (revision->number == 1)
		return !revision->parent && revision->kind != REVISION_PASS;
	return revision->parent && revision->start >= 1 && is_count(revision->parent_cursor) &&
	       revision->parent_cursor <= revision->parent->steps;
}

static bool
take_revision(sqlite3_stmt *row, void *history)
{
	Revision draft = { .module = history_module(history, sqlite3_column_int64(row, COLUMN_MODULE)) };
	while (g_strcmp0(db_column_text(row, COLUMN_KIND), kind_names[draft.kind]) != 0)
		if (++draft.kind == G_N_ELEMENTS(kind_names))
			return false;
	if (!draft.module)
		return false;
	draft.parent = history_revision(draft.module, sqlite3_column_int64(row, COLUMN_PARENT));
	for (int i = 0; i < N_PLAIN_COLUMNS; i++) {
		if (plain_columns[i].is_text)
			*text_field(&draft, i) = db_column_text(row, FIRST_PLAIN_COLUMN + i);
		else
			*integer_field(&draft, i) = sqlite3_column_int64(row, FIRST_PLAIN_COLUMN + i);
	}
	const Revision *revision = tree_add_revision(history, &draft);
	return revision->number == sqlite3_column_int64(row, COLUMN_REVISION) && is_plausible(revision);
}

static bool
take_tag(sqlite3_stmt *row, void *history)
{
	LoadedModule *module = history_module(history, sqlite3_column_int64(row, 0));
	const char *name = db_column_text(row, 1);
	int64_t revision = sqlite3_column_int64(row, 2);
	if (!module || !name || !history_check_name(name, NULL) || !history_revision(module, revision))
		return false;
	tree_add_tag(history, module, name, revision);
	return true;
}

/* The references that point forward, which can be checked only at the end. */
static bool
is_complete(const LoadedModule *module)
{
	for (guint i = 0; i < module->revisions->len; i++) {
		const Revision *revision = module->revisions->pdata[i];
		const Revision *child = history_revision(module, revision->redo);
		if (revision->redo && (!child || child->parent != revision))
			return false;
	}
	return history_revision(module, module->current) != NULL;
}

bool
tree_read(History *history, GError **error)
{
	Database *db = history->db;
	if (!database_read(db, "SELECT module, name, current, used FROM modules ORDER BY module", NULL,
	                   take_module, history, error) ||
	    !database_read(db, with_columns("SELECT COLUMNS FROM revisions ORDER BY module, revision"), NULL,
	                   take_revision, history, error) ||
	    !database_read(db, "SELECT module, name, revision FROM tags", NULL, take_tag, history, error))
		return false;
	for (guint i = 0; i < history->modules->len; i++)
		if (!is_complete(history->modules->pdata[i]))
			return database_damaged(db, "a revision is missing", error);
	return true;
}

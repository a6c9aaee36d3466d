/* Opening a history, and looking things up in it. */
#include "history/store/file.h"
#include "history/store/store.h"

static void
free_module(void *data)
{
	LoadedModule *module = data;
	g_ptr_array_unref(module->revisions);
	g_ptr_array_unref(module->tags);
	g_free(module);
}

History *
history_open(const char *path, GError **error)
{
	g_autoptr(History) history = g_new0(History, 1);
	history->path = g_strdup(path);
	history->modules = g_ptr_array_new_with_free_func(free_module);
	history->unsaved_links =
	    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
	history->strings = g_string_chunk_new(1024);
	if (!path || !g_file_test(path, G_FILE_TEST_EXISTS))
		return g_steal_pointer(&history);
	Database *db = history->db = database_open(path, error);
	if (!db || (db->format && !tree_read(history, error)) ||
	    (db->format == 1 && !schema_adapt_format_1(history, error)))
		return NULL;
	return g_steal_pointer(&history);
}

GBytes *
history_copy(History *history)
{
	return history->db ? database_copy(history->db) : NULL;
}

/* The parent's connection is left as it is: closing it could disturb the file. */
bool
history_use_copy(History *history, GBytes *copy)
{
	history->db = database_open_copy(copy);
	return history->db;
}

void
history_close(History *history)
{
	if (!history)
		return;
	database_close(history->db);
	for (size_t i = 0; i < CACHED_TEXTS; i++)
		g_bytes_unref(history->texts[i].text);
	g_ptr_array_unref(history->modules);
	g_hash_table_unref(history->unsaved_links);
	g_string_chunk_free(history->strings);
	g_free(history->path);
	g_free(history);
}

const char *
history_path(const History *history)
{
	return history->path;
}

const GPtrArray *
history_modules(const History *history)
{
	return history->modules;
}

LoadedModule *
history_module(const History *history, int64_t id)
{
	return id >= 1 && id <= history->modules->len ? history->modules->pdata[id - 1] : NULL;
}

LoadedModule *
history_find_module(const History *history, const char *name)
{
	for (guint i = 0; i < history->modules->len; i++) {
		LoadedModule *module = history->modules->pdata[i];
		if (strcmp(module->name, name) == 0)
			return module;
	}
	return NULL;
}

Revision *
history_current(const History *history)
{
	const LoadedModule *latest = NULL;
	for (guint i = 0; i < history->modules->len; i++) {
		const LoadedModule *module = history->modules->pdata[i];
		if (!latest || module->used > latest->used)
			latest = module;
	}
	return latest ? history_revision(latest, latest->current) : NULL;
}

Revision *
history_revision(const LoadedModule *module, int64_t number)
{
	return number >= 1 && number <= module->revisions->len ? module->revisions->pdata[number - 1] : NULL;
}

Tag *
history_find_tag(const LoadedModule *module, const char *name)
{
	for (guint i = 0; i < module->tags->len; i++) {
		Tag *tag = module->tags->pdata[i];
		if (strcmp(tag->name, name) == 0)
			return tag;
	}
	return NULL;
}

GPtrArray *
revision_ancestry(Revision *revision)
{
	gint count = 0;
	for (const Revision *ancestor = revision; ancestor; ancestor = ancestor->parent)
		count++;
	GPtrArray *ancestry = g_ptr_array_new();
	g_ptr_array_set_size(ancestry, count);
	for (; revision; revision = revision->parent)
		ancestry->pdata[--count] = revision;
	return ancestry;
}

bool
history_check_name(const char *name, GError **error)
{
	bool plain = name[strspn(name, HISTORY_NAME_CHARACTERS)] == '\0' && name[0] != '-';
	bool is_number = name[strspn(name, G_CSET_DIGITS)] == '\0';
	if (plain && !is_number)
		return true;
	return hlo_fail(
	    error,
	    "'%s' cannot be a name; use letters, digits, '_', '.' and '-', but not digits alone or '-' first",
	    name);
}

char *
history_choose_name(const History *history, const char *wanted, const char *own, GError **error)
{
	if (wanted && history_find_module(history, wanted))
		return hlo_fail_null(error, "a module named '%s' is loaded already; choose another name",
		                     wanted);
	if (wanted)
		return history_check_name(wanted, error) ? g_strdup(wanted) : NULL;

	g_autofree char *plain = g_strcanon(g_strdup(own ? own : ""), HISTORY_NAME_CHARACTERS, '_');
	const char *stem = history_check_name(plain, NULL) ? plain : "module";
	char *name = g_strdup(stem);
	for (guint number = history->modules->len + 1; history_find_module(history, name); number++) {
		g_free(name);
		name = g_strdup_printf("%s-%u", stem, number);
	}
	return name;
}

/* Reading the names of a dump's files. */
#include <glib/gstdio.h>

#include "history/dump.h"

/* A module's name may hold dots and numbers, so it is whatever the ending leaves. */
static const char file_pattern[] =
    "(?:^|\\.)module_(?<id>\\d{1,18})\\.(?<name>.*?)\\."
    "(?:(?<sequence>\\d{4,9})\\.(?<pipeline>[^.]*)\\.after_(?<after>[^.]*)(?:\\.before_(?<before>[^.]*))?"
    "|(?<first>before_optimizations)"
    "|(?:sm_\\d+\\.)?[^.]*after_optimizations(?<side>-buffer-assignment(?:-values)?)?)"
    "\\.txt(?:\\.gz)?$";

static const char pipeline_start[] = "pipeline-start";

/* Passes that leave no file of their own: their work first shows where these pipelines start. */
static const struct {
	const char *pipeline, *pass;
} hidden_passes[] = {
	{ "spmd-cleanup", "spmd-partitioning" },
	{ "HLO_passes_after_scheduling", "scheduler" },
};

/* NULL if the group took no part. */
static const char *
group(const GMatchInfo *match, const char *name)
{
	g_autofree char *text = g_match_info_fetch_named(match, name);
	return text && *text ? g_intern_string(text) : NULL;
}

static void
free_module(void *data)
{
	DumpModule *dump = data;
	g_array_unref(dump->files);
	g_ptr_array_unref(dump->side_files);
	g_free(dump);
}

static DumpModule *
module_of(GHashTable *modules, const GMatchInfo *match)
{
	const char *id = group(match, "id"), *name = group(match, "name");
	g_autofree char *key = g_strconcat(id, ".", name, NULL);
	DumpModule *dump = g_hash_table_lookup(modules, key);
	if (dump)
		return dump;
	dump = g_new(DumpModule, 1);
	*dump = (DumpModule){
		.id = g_ascii_strtoll(id, NULL, 10),
		.name = name ? name : "module",
		.files = g_array_new(FALSE, FALSE, sizeof(DumpFile)),
		.side_files = g_ptr_array_new_with_free_func(g_free),
	};
	g_hash_table_insert(modules, g_steal_pointer(&key), dump);
	return dump;
}

static void
add_file(DumpModule *dump, const char *path, const GMatchInfo *match)
{
	GStatBuf status;
	bool exists = g_stat(path, &status) == 0;
	/* Reading a pipe would never end. */
	if (exists && !S_ISREG(status.st_mode))
		return;
	if (group(match, "side")) {
		g_ptr_array_add(dump->side_files, g_strdup(path));
		return;
	}
	DumpFile file = {
		.path = g_intern_string(path),
		.sequence = group(match, "first") ? DUMP_FIRST : DUMP_LAST,
		.pipeline = group(match, "pipeline"),
		.after = group(match, "after"),
		.before = group(match, "before"),
	};
	if (group(match, "sequence"))
		file.sequence = g_ascii_strtoll(group(match, "sequence"), NULL, 10);
	g_array_append_val(dump->files, file);
	dump->bytes = MAX(dump->bytes, exists ? status.st_size : 0);
}

static int
compare_files(const void *a, const void *b)
{
	const DumpFile *x = a, *y = b;
	if (x->sequence != y->sequence)
		return x->sequence < y->sequence ? -1 : 1;
	return strcmp(x->path, y->path);
}

static int
compare_modules(const void *a, const void *b)
{
	const DumpModule *x = *(DumpModule *const *)a, *y = *(DumpModule *const *)b;
	if (x->bytes != y->bytes)
		return x->bytes > y->bytes ? -1 : 1;
	if (x->id != y->id)
		return x->id < y->id ? -1 : 1;
	return strcmp(x->name, y->name);
}

static bool
starts_pipeline(const DumpFile *file)
{
	return g_strcmp0(file->after, pipeline_start) == 0;
}

/* When every pass is dumped, each pipeline leaves a file at its start. Otherwise only chosen passes are, and
 * others may have run between two files. */
static bool
covers_every_pass(const GArray *files)
{
	g_autoptr(GHashTable) started = g_hash_table_new(NULL, NULL);
	int64_t expected = 0;
	for (guint i = 0; i < files->len; i++) {
		const DumpFile *file = &g_array_index(files, DumpFile, i);
		/* Then files were deleted, which the import marks as a gap. */
		if (file->after && file->sequence > expected++)
			return true;
		if (starts_pipeline(file))
			g_hash_table_add(started, (void *)file->pipeline);
		else if (file->before && !g_hash_table_contains(started, file->pipeline))
			return false;
	}
	return true;
}

/* NULL if its name does not tell. */
static const char *
pass_of(const DumpFile *file, const DumpFile *previous, bool every_pass)
{
	if (!file->after)
		return NULL;
	/* A stage within a pass, which then stands where a pipeline does. */
	if (!file->before)
		return file->pipeline;
	if (!starts_pipeline(file)) {
		bool follows =
		    previous && (previous->before == file->after || previous->pipeline == file->after);
		return every_pass || follows ? file->after : NULL;
	}
	for (size_t i = 0; every_pass && i < G_N_ELEMENTS(hidden_passes); i++)
		if (g_strcmp0(file->pipeline, hidden_passes[i].pipeline) == 0)
			return hidden_passes[i].pass;
	return NULL;
}

static const char *
name_for_several(const DumpFile *file, const DumpFile *previous)
{
	if (file->before) {
		g_autofree char *name = g_strconcat("passes-before-", file->before, NULL);
		return g_intern_string(name);
	}
	return previous && previous->sequence != DUMP_FIRST ? "last-passes" : "optimizations";
}

static void
name_passes(GArray *files)
{
	bool every_pass = covers_every_pass(files);
	const DumpFile *previous = NULL;
	for (guint i = 0; i < files->len; i++) {
		DumpFile *file = &g_array_index(files, DumpFile, i);
		const char *pass = pass_of(file, previous, every_pass);
		file->pass_is_known = pass != NULL;
		file->pass = pass ? pass : name_for_several(file, previous);
		previous = file;
	}
}

static GHashTable *
gather_modules(GDir *listing, const char *folder)
{
	g_autoptr(GRegex) pattern = g_regex_new(file_pattern, G_REGEX_RAW, 0, NULL);
	GHashTable *modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (const char *name; (name = g_dir_read_name(listing));) {
		g_autoptr(GMatchInfo) match = NULL;
		if (!g_regex_match(pattern, name, 0, &match))
			continue;
		g_autofree char *path = g_build_filename(folder, name, NULL);
		add_file(module_of(modules, match), path, match);
	}
	return modules;
}

GPtrArray *
dump_scan(const char *folder, GError **error)
{
	g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
	if (!listing) {
		hlo_set_error(error, "cannot list the folder %s; check its permissions", folder);
		return NULL;
	}
	g_autoptr(GHashTable) gathered = gather_modules(listing, folder);
	g_autoptr(GList) dumps = g_hash_table_get_values(gathered);
	g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(free_module);
	for (const GList *item = dumps; item; item = item->next) {
		DumpModule *dump = item->data;
		g_array_sort(dump->files, compare_files);
		name_passes(dump->files);
		if (dump->files->len)
			g_ptr_array_add(modules, dump);
		else
			free_module(dump);
	}
	if (modules->len == 0) {
		hlo_set_error(error,
		              "%s holds no dump in HLO text (files named module_*.txt); write one "
		              "with " DUMP_FLAGS_ADVICE,
		              folder);
		return NULL;
	}
	g_ptr_array_sort(modules, compare_modules);
	return g_steal_pointer(&modules);
}

bool
dump_has_passes(const DumpModule *dump)
{
	for (guint i = 0; i < dump->files->len; i++)
		if (g_array_index(dump->files, DumpFile, i).after)
			return true;
	return false;
}

/* Finding a dump's files, and reading their names. */
#include <glib/gstdio.h>

#include "history/dump/parts.h"

/* --xla_dump_hlo_to_subfolder writes to NAME/HOST_PID, two levels down. */
enum { XLA_DEPTH = 2, MOST_DEPTH = 8, MOST_FOLDERS = 20000 };

/* A module's name may hold dots and numbers, so it is whatever the ending leaves. XLA drops it from a file
 * whose name would be too long. A TPU adds its build's number. */
static const char file_pattern[] =
    "(?:^(?<stamp>\\d{13,18})\\.|^|\\.)module_(?<id>\\d{1,18})\\.(?:(?<name>.*?)\\.)?\?(?:cl_\\d+\\.)?"
    "(?:(?<config>gpu_target_config\\.pbtxt|debug_options|tpu_comp_env\\.txt|priority_fusion_dump\\.txt|_"
    "fusion\\.html)|"
    "(?:(?<sequence>\\d{4,9})\\.(?<pipeline>[^.]*)\\.(?:after_(?<after>[^.]*)(?:\\.before_(?<before>[^.]*))?|"
    "(?<stage>before_[^.]*))"
    "|(?<end>before_optimizations|after_spmd_partitioner|after_codegen|after_optimizations_(?:before|after)_"
    "buffer_assignment)"
    "|(?:sm_\\d+\\.)?[^.]*after_optimizations(?<side>-buffer-assignment(?:-values)?)?)"
    "\\.txt)(?:\\.gz)?$";

/* The files without a number, but for `after_optimizations`. */
static const struct {
	const char *suffix, *pass;
	int64_t sequence;
} ends[] = {
	{ "before_optimizations", NULL, DUMP_FIRST },
	{ "after_spmd_partitioner", "spmd-partitioning", DUMP_PARTITIONED },
	{ "after_optimizations_before_buffer_assignment", NULL, DUMP_LAST - 2 },
	{ "after_optimizations_after_buffer_assignment", "memory-space-assignment", DUMP_LAST - 1 },
	{ "after_codegen", "codegen", DUMP_LAST + INT64_C(1) },
};

/* NULL if the group took no part. */
static const char *
group(const GMatchInfo *match, const char *name)
{
	g_autofree char *text = g_match_info_fetch_named(match, name);
	return text && *text ? g_intern_string(text) : NULL;
}

typedef struct {
	GRegex *pattern;
	GHashTable *modules; /* from the start of their files' paths to DumpModule */
	guint n_folders;
} DumpScan;

static DumpModule *
module_of(DumpScan *scan, const char *folder, const GMatchInfo *match)
{
	const char *stamp = group(match, "stamp"), *id = group(match, "id"), *name = group(match, "name");
	g_autofree char *key =
	    g_strdup_printf("%s/%s.%s.%s", folder, stamp ? stamp : "", id, name ? name : "");
	name = name ? name : "module";
	DumpModule *dump = g_hash_table_lookup(scan->modules, key);
	if (dump)
		return dump;
	dump = dump_module_new(g_ascii_strtoll(id, NULL, 10), name);
	dump->began = stamp ? g_ascii_strtoll(stamp, NULL, 10) : 0;
	g_hash_table_insert(scan->modules, g_steal_pointer(&key), dump);
	return dump;
}

static bool
is_unpacked_too(const char *path)
{
	g_autofree char *plain = g_str_has_suffix(path, ".gz") ? g_strndup(path, strlen(path) - 3) : NULL;
	return plain && g_file_test(plain, G_FILE_TEST_IS_REGULAR);
}

/* Says whether it is a snapshot. */
static bool
add_file(DumpScan *scan, const char *folder, const char *path, const GMatchInfo *match)
{
	GStatBuf status = { 0 };
	/* Reading a pipe would never end. */
	if ((g_stat(path, &status) == 0 && !S_ISREG(status.st_mode)) || is_unpacked_too(path))
		return false;
	DumpModule *dump = module_of(scan, folder, match);
	if (group(match, "side") || group(match, "config")) {
		g_ptr_array_add(dump->side_files, (char *)g_intern_string(path));
		return false;
	}
	DumpFile file = {
		.path = g_intern_string(path),
		.written = CLAMP(status.st_mtim.tv_sec, 0, G_MAXUINT32) * G_USEC_PER_SEC +
		           status.st_mtim.tv_nsec / 1000,
		.bytes = status.st_size,
		.sequence = DUMP_LAST,
		.pipeline = group(match, "pipeline"),
		.after = group(match, group(match, "stage") ? "stage" : "after"),
		.before = group(match, "before"),
	};
	if (group(match, "sequence"))
		file.sequence = g_ascii_strtoll(group(match, "sequence"), NULL, 10);
	for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
		if (g_strcmp0(group(match, "end"), ends[i].suffix) == 0) {
			file.sequence = ends[i].sequence;
			file.pass = ends[i].pass;
		}
	}
	g_array_append_val(dump->files, file);
	return true;
}

/* Below a dump, only XLA's own subfolders belong to it: the others may be copies that were put aside. */
static bool
is_named_after_module(const char *folder, const GMatchInfo *match)
{
	g_autofree char *parent = g_path_get_dirname(folder);
	g_autofree char *name = g_path_get_basename(parent);
	return g_strcmp0(name, group(match, "name")) == 0;
}

static bool
scan_folder(DumpScan *scan, const char *folder, int levels_left, bool is_below_dump, GError **error)
{
	if (++scan->n_folders > MOST_FOLDERS)
		return hlo_fail(error,
		                "there are over %d folders to search for a dump; name one further down",
		                MOST_FOLDERS);
	g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
	if (!listing)
		return scan->n_folders > 1 ||
		       hlo_fail(error, "cannot list the folder %s; check its permissions", folder);
	g_autoptr(GPtrArray) subfolders = g_ptr_array_new_with_free_func(g_free);
	bool holds_dump = false;
	for (const char *name; (name = g_dir_read_name(listing));) {
		g_autoptr(GMatchInfo) match = NULL;
		g_autofree char *path = g_build_filename(folder, name, NULL);
		GStatBuf status;
		if (!g_regex_match(scan->pattern, name, 0, &match)) {
			if (levels_left && g_lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
				g_ptr_array_add(subfolders, g_steal_pointer(&path));
		} else if (!is_below_dump || is_named_after_module(folder, match)) {
			holds_dump |= add_file(scan, folder, path, match);
		}
	}
	if (holds_dump)
		levels_left = MIN(levels_left, XLA_DEPTH);
	for (guint i = 0; i < subfolders->len; i++)
		if (!scan_folder(scan, subfolders->pdata[i], levels_left - 1, is_below_dump || holds_dump,
		                 error))
			return false;
	return !hlo_interrupted(error);
}

static int
compare_modules(const void *a, const void *b)
{
	const DumpModule *x = *(DumpModule *const *)a, *y = *(DumpModule *const *)b;
	if (x->runs_ago != y->runs_ago)
		return x->runs_ago - y->runs_ago;
	if (dump_is_complete(x) != dump_is_complete(y))
		return dump_is_complete(x) ? -1 : 1;
	if (x->bytes != y->bytes)
		return x->bytes > y->bytes ? -1 : 1;
	return (x->id > y->id) - (x->id < y->id);
}

/* Files that lost their module's name go to the one of their id. */
static void
adopt_nameless(GHashTable *gathered)
{
	GHashTableIter all;
	g_hash_table_iter_init(&all, gathered);
	for (void *key, *value; g_hash_table_iter_next(&all, &key, &value);) {
		DumpModule *dump = value;
		const char *name = g_str_has_suffix(key, dump->name) ? dump->name : NULL;
		g_autofree char *start = name ? g_strndup(key, strlen(key) - strlen(name)) : NULL;
		DumpModule *nameless = start ? g_hash_table_lookup(gathered, start) : NULL;
		if (!nameless)
			continue;
		g_array_append_vals(dump->files, nameless->files->data, nameless->files->len);
		g_ptr_array_extend(dump->side_files, nameless->side_files, NULL, NULL);
		g_array_set_size(nameless->files, 0);
	}
}

GPtrArray *
dump_scan(const char *folder, GError **error)
{
	g_autoptr(GRegex) pattern = g_regex_new(file_pattern, G_REGEX_RAW, 0, NULL);
	g_autoptr(GHashTable) gathered =
	    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, dump_module_free);
	if (!scan_folder(&(DumpScan){ .pattern = pattern, .modules = gathered }, folder, MOST_DEPTH, false,
	                 error))
		return NULL;
	adopt_nameless(gathered);
	g_autoptr(GList) dumps = g_hash_table_get_values(gathered);
	g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(dump_module_free);
	for (const GList *item = dumps; item; item = item->next)
		dump_split_runs(item->data, modules);
	if (modules->len == 0)
		return hlo_fail_null(error,
		                     "%s holds no dump in HLO text (files named module_*.txt); write one "
		                     "with " DUMP_FLAGS_ADVICE,
		                     folder);
	dump_count_runs(modules);
	dump_join_split_ids(modules);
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

guint
dump_keep_latest_run(GPtrArray *modules)
{
	guint total = modules->len, n_latest = 0;
	while (n_latest < total && ((DumpModule *)modules->pdata[n_latest])->runs_ago == 0)
		n_latest++;
	g_ptr_array_set_size(modules, (int)n_latest);
	return total - n_latest;
}

char *
dump_folder_of(const char *path)
{
	g_autoptr(GRegex) pattern = g_regex_new(file_pattern, G_REGEX_RAW, 0, NULL);
	g_autofree char *name = g_path_get_basename(path), *folder = g_path_get_dirname(path);
	g_autoptr(GMatchInfo) match = NULL;
	if (!g_regex_match(pattern, name, 0, &match) || !is_named_after_module(folder, match))
		return g_steal_pointer(&folder);
	g_autofree char *of_module = g_path_get_dirname(folder);
	return g_path_get_dirname(of_module);
}

bool
dump_is_complete(const DumpModule *dump)
{
	return dump_file(dump->files, dump->files->len - 1)->sequence >= DUMP_LAST;
}

/* Finding a dump's files, and reading their names. */
#include <glib/gstdio.h>

#include "history/dump/parts.h"
#include "ir/text/read.h"

/* --xla_dump_hlo_to_subfolder writes to NAME/HOST_PID, two levels down. */
enum { XLA_DEPTH = 2, MOST_DEPTH = 8, MOST_FOLDERS = 20000 };

/* A module's name may hold dots and numbers, so it is whatever the ending leaves. XLA drops it from a file
 * whose name would be too long. A TPU adds its build's number. */
static const char file_pattern[] =
    "(?:^(?<stamp>\\d{13,18})\\.|^|\\.)module_(?<id>\\d{1,18})\\.(?:(?<name>.*?)\\.)?\?(?:cl_\\d+\\.)?"
    "(?:(?<config>gpu_target_config\\.pbtxt|debug_options|tpu_comp_env\\.txt|priority_fusion_dump\\.txt|"
    "_fusion\\.html)|"
    "(?<values>(?:snapshot\\.\\d+|execution_\\d+\\.hlo_(?:unoptimized_)?snapshot)\\.pb)|"
    "(?:(?<sequence>\\d{4,9})\\.(?<pipeline>[^.]*)\\."
    "(?:after_(?<after>[^.]*)(?:\\.before_(?<before>[^.]*))?|(?<stage>before_[^.]*))"
    "|(?<end>before_optimizations|after_spmd_partitioner|after_codegen|"
    "after_optimizations_(?:before|after)_buffer_assignment)"
    "|(?:sm_\\d+\\.)?[^.]*after_optimizations(?<side>-buffer-assignment(?:-values)?)?)"
    "\\.(?:txt|hlo\\.pb))(?:\\.gz)?$";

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
	DumpArchive *archive;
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
	dump = dump_module_new(g_ascii_strtoll(id, NULL, 10), name, scan->archive);
	dump->began = stamp ? g_ascii_strtoll(stamp, NULL, 10) : 0;
	g_hash_table_insert(scan->modules, g_steal_pointer(&key), dump);
	return dump;
}

static bool
has_file(const DumpScan *scan, const char *path)
{
	return scan->archive ? g_hash_table_contains(scan->archive->by_path, path)
	                     : g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* The same stands beside it unpacked, or as text. */
static bool
has_plainer_twin(const DumpScan *scan, const char *path)
{
	g_autofree char *plain =
	    g_strndup(path, strlen(path) - (g_str_has_suffix(path, ".gz") ? strlen(".gz") : 0));
	if (!g_str_equal(plain, path) && has_file(scan, plain))
		return true;
	if (!g_str_has_suffix(plain, ".hlo.pb"))
		return false;
	g_autofree char *text = g_strdup_printf("%.*s.txt", (int)(strlen(plain) - strlen(".hlo.pb")), plain),
	                *packed = g_strconcat(text, ".gz", NULL);
	return has_file(scan, text) || has_file(scan, packed);
}

/* Says whether it is a snapshot. */
static bool
add_file(DumpScan *scan, const char *folder, ArchivedFile found, const GMatchInfo *match)
{
	const char *path = found.path;
	if (has_plainer_twin(scan, path))
		return false;
	DumpModule *dump = module_of(scan, folder, match);
	if (group(match, "side") || group(match, "config") || group(match, "values")) {
		g_ptr_array_add(dump->side_files, (char *)g_intern_string(path));
		return false;
	}
	DumpFile file = {
		.path = g_intern_string(path),
		.written = found.written,
		.bytes = found.bytes,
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

static bool
add_disk_file(DumpScan *scan, const char *folder, const char *path, const GMatchInfo *match)
{
	GStatBuf status = { 0 };
	/* Reading a pipe would never end. */
	if (g_stat(path, &status) == 0 && !S_ISREG(status.st_mode))
		return false;
	int64_t written =
	    CLAMP(status.st_mtim.tv_sec, 0, G_MAXUINT32) * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
	return add_file(scan, folder, (ArchivedFile){ path, status.st_size, .written = written }, match);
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
			holds_dump |= add_disk_file(scan, folder, path, match);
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
		g_ptr_array_set_size(nameless->side_files, 0);
	}
}

/* XLA may write a snapshot alone, and that holds the module too. */
static void
stand_in_snapshot(DumpModule *dump)
{
	for (guint i = 0; !dump->files->len && i < dump->side_files->len; i++) {
		const char *path = dump->side_files->pdata[i], *name = strrchr(path, '/');
		GStatBuf status = { 0 };
		g_stat(path, &status);
		DumpFile file = { path, .bytes = status.st_size,
			          .sequence = strstr(name, "unoptimized") ? DUMP_FIRST : DUMP_LAST };
		if (strstr(name, "snapshot.") && strstr(name, ".pb"))
			g_array_append_val(dump->files, file);
	}
}

static GPtrArray *
arrange_modules(GHashTable *gathered)
{
	adopt_nameless(gathered);
	g_autoptr(GList) dumps = g_hash_table_get_values(gathered);
	GPtrArray *modules = g_ptr_array_new_with_free_func(dump_module_free);
	for (const GList *item = dumps; item; item = item->next) {
		stand_in_snapshot(item->data);
		dump_split_runs(item->data, modules);
	}
	dump_count_runs(modules);
	dump_join_split_ids(modules);
	g_ptr_array_sort(modules, compare_modules);
	return modules;
}

static DumpScan
scan_new(DumpArchive *archive)
{
	return (DumpScan){ g_regex_new(file_pattern, G_REGEX_RAW, 0, NULL),
		           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, dump_module_free),
		           .archive = archive };
}

static void
scan_clear(DumpScan *scan)
{
	g_regex_unref(scan->pattern);
	g_hash_table_unref(scan->modules);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DumpScan, scan_clear)

GPtrArray *
dump_scan_archive(DumpArchive *archive)
{
	g_auto(DumpScan) scan = scan_new(archive);
	for (guint i = 0; i < archive->files->len; i++) {
		const ArchivedFile *file = archive->files->pdata[i];
		g_autofree char *folder = g_path_get_dirname(file->path),
		                *name = g_path_get_basename(file->path);
		g_autoptr(GMatchInfo) match = NULL;
		if (g_hash_table_lookup(archive->by_path, file->path) == file &&
		    g_regex_match(scan.pattern, name, 0, &match))
			add_file(&scan, folder, *file, match);
	}
	return arrange_modules(scan.modules);
}

/* NULL unless the file is one. */
static GBytes *
read_if_archive(const char *path)
{
	g_autoptr(GBytes) raw = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? hlo_read_raw(path, NULL) : NULL;
	return raw && archive_is_one(hlo_text_of(raw)) ? g_steal_pointer(&raw) : NULL;
}

bool
dump_may_be_at(const char *path)
{
	g_autoptr(GBytes) raw = read_if_archive(path);
	return raw || g_file_test(path, G_FILE_TEST_IS_DIR);
}

static GPtrArray *
scan_path(const char *path, GError **error)
{
	g_autofree char *holder = archive_holding(path);
	g_autoptr(GBytes) raw = read_if_archive(holder);
	if (raw) {
		g_autoptr(DumpArchive) archive = archive_load(hlo_text_of(raw), holder, error);
		return archive ? dump_scan_archive(archive) : NULL;
	}
	g_auto(DumpScan) scan = scan_new(NULL);
	return scan_folder(&scan, path, MOST_DEPTH, false, error) ? arrange_modules(scan.modules) : NULL;
}

GPtrArray *
dump_scan(const char *folder, GError **error)
{
	g_autoptr(GPtrArray) modules = scan_path(folder, error);
	if (modules && modules->len == 0)
		return hlo_fail_null(error,
		                     "%s holds no dump (files named module_*.txt or module_*.hlo.pb); write "
		                     "one with " DUMP_FLAGS_ADVICE,
		                     folder);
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

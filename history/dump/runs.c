/* Telling apart the runs that wrote to one folder.
 *
 * Every process numbers its modules and files from 0. It overwrites the files whose names it needs, and
 * leaves the others. So the latest run is whole, and what is older than its first file is left over from
 * earlier ones. But a copy of a folder has times that mean nothing, so they count only where the names
 * confirm them. */
#include "history/dump/parts.h"
#include "ir/text/read.h"

/* Less than a process takes to start and reach the compiler, and more than it takes to copy a file. */
enum { PAUSE = G_USEC_PER_SEC / 4 };

DumpModule *
dump_module_new(int64_t id, const char *name, DumpArchive *archive)
{
	DumpModule *dump = g_new(DumpModule, 1);
	*dump = (DumpModule){
		.id = id,
		.name = name,
		.archive = archive_ref(archive),
		.files = g_array_new(FALSE, FALSE, sizeof(DumpFile)),
		.side_files = g_ptr_array_new(),
	};
	return dump;
}

void
dump_module_free(void *dump)
{
	g_array_unref(((DumpModule *)dump)->files);
	g_ptr_array_unref(((DumpModule *)dump)->side_files);
	archive_unref(((DumpModule *)dump)->archive);
	g_free(dump);
}

static int
compare_by_sequence(const void *a, const void *b)
{
	const DumpFile *x = a, *y = b;
	if (x->sequence != y->sequence)
		return x->sequence < y->sequence ? -1 : 1;
	return strcmp(x->path, y->path);
}

static int
compare_by_time(const void *a, const void *b)
{
	const DumpFile *x = a, *y = b;
	if (x->written != y->written)
		return x->written < y->written ? -1 : 1;
	return compare_by_sequence(a, b);
}

/* The files from `first` up to `end`, in the order of their numbers. */
static GArray *
in_sequence(const GArray *files, guint first, guint end)
{
	GArray *part = g_array_new(FALSE, FALSE, sizeof(DumpFile));
	g_array_append_vals(part, dump_file(files, first), end - first);
	g_array_sort(part, compare_by_sequence);
	return part;
}

static bool
repeats_a_number(const GArray *files)
{
	for (guint i = 1; i < files->len; i++)
		if (dump_file(files, i)->sequence == dump_file(files, i - 1)->sequence)
			return true;
	return false;
}

static bool
skips_a_number(const GArray *files)
{
	int64_t expected = 0;
	for (guint i = 0; i < files->len; i++)
		if (dump_file(files, i)->after && dump_file(files, i)->sequence != expected++)
			return true;
	return false;
}

static bool
pauses_before(const GArray *by_time, guint i)
{
	return dump_file(by_time, i)->written - dump_file(by_time, i - 1)->written >= PAUSE;
}

static bool
have_same_text(const DumpModule *dump, const DumpFile *a, const DumpFile *b)
{
	g_autoptr(GBytes) first = dump_file_bytes(dump, a->path, NULL);
	g_autoptr(GBytes) second = dump_file_bytes(dump, b->path, NULL);
	return first && second && g_bytes_equal(first, second);
}

/* How many of the files, from the oldest, are left over from before the latest run. */
static guint
count_leftovers(const DumpModule *dump)
{
	const GArray *by_time = dump->files;
	guint start = 0;
	for (guint i = 1; i < by_time->len; i++)
		if (dump_file(by_time, i)->sequence <= dump_file(by_time, start)->sequence)
			start = i;
	if (start == 0)
		return 0;
	g_autoptr(GArray) all = in_sequence(by_time, 0, by_time->len);
	g_autoptr(GArray) latest = in_sequence(by_time, start, by_time->len);
	bool is_whole = !skips_a_number(latest), pauses = pauses_before(by_time, start);
	if (repeats_a_number(all))
		return !repeats_a_number(latest) && (is_whole || pauses) ? start : 0;
	/* A slow copy in the order of the names looks the same, but its file 0000 repeats the input. */
	const DumpFile *input = dump_file(all, 0), *next = dump_file(all, 1);
	bool is_copy = next->written < input->written && have_same_text(dump, input, next);
	return is_whole && pauses && !is_copy ? start : 0;
}

/* Where numbers still repeat, no numbered file can be trusted to be this run's. */
static guint
drop_unplaced(GArray *files)
{
	guint total = files->len;
	if (!repeats_a_number(files))
		return 0;
	for (guint i = files->len; i-- > 0;)
		if (dump_file(files, i)->after ||
		    (i && dump_file(files, i - 1)->sequence == dump_file(files, i)->sequence))
			g_array_remove_index(files, i);
	return total - files->len;
}

/* Its place among numbered files is unknown, and it repeats one of them if the partitioner left any. */
static void
drop_repeated_partitioning(GArray *files)
{
	for (guint i = 0; i + 1 < files->len; i++)
		if (dump_file(files, i)->sequence == DUMP_PARTITIONED && dump_file(files, i + 1)->after)
			g_array_remove_index(files, i);
}

/* Says how many files it left out. */
static guint
add_run(GPtrArray *modules, const DumpModule *mixed, guint first, guint end)
{
	g_autoptr(GArray) files = in_sequence(mixed->files, first, end);
	guint n_unplaced = drop_unplaced(files);
	drop_repeated_partitioning(files);
	if (files->len == 0)
		return n_unplaced;
	DumpModule *run = dump_module_new(mixed->id, mixed->name, mixed->archive);
	run->began = mixed->began ? mixed->began : dump_file(mixed->files, first)->written;
	dump_name_passes(files);
	g_array_append_vals(run->files, files->data, files->len);
	for (guint i = 0; i < files->len; i++)
		run->bytes = MAX(run->bytes, dump_file(files, i)->bytes);
	g_ptr_array_extend(run->side_files, mixed->side_files, NULL, NULL);
	g_ptr_array_add(modules, run);
	return n_unplaced;
}

void
dump_split_runs(DumpModule *mixed, GPtrArray *modules)
{
	GArray *files = mixed->files;
	if (files->len == 0)
		return;
	g_array_sort(files, compare_by_time);
	/* A stamp in the names has told the runs apart already. */
	guint n_leftovers = mixed->began ? 0 : count_leftovers(mixed);
	guint first = 0, n_unplaced = 0, n_modules = modules->len;
	for (guint i = 1; i <= files->len; i++) {
		bool starts_over = i < n_leftovers && pauses_before(files, i) &&
		                   dump_file(files, i)->sequence <= dump_file(files, i - 1)->sequence;
		if (starts_over || i == n_leftovers || i == files->len) {
			n_unplaced += add_run(modules, mixed, first, i);
			first = i;
		}
	}
	if (modules->len > n_modules)
		((DumpModule *)modules->pdata[modules->len - 1])->n_unplaced = n_unplaced;
}

static int
compare_latest_first(const void *a, const void *b)
{
	const DumpModule *x = *(DumpModule *const *)a, *y = *(DumpModule *const *)b;
	if (x->began != y->began)
		return x->began > y->began ? -1 : 1;
	if (x->id != y->id)
		return x->id > y->id ? -1 : 1;
	return strcmp(dump_file(y->files, 0)->path, dump_file(x->files, 0)->path);
}

void
dump_count_runs(GPtrArray *modules)
{
	g_autoptr(GHashTable) ids = g_hash_table_new(g_int64_hash, g_int64_equal);
	for (guint i = 0; i < modules->len; i++)
		g_hash_table_add(ids, &((DumpModule *)modules->pdata[i])->id);
	/* Only an id that repeats is a sign of several runs. */
	if (g_hash_table_size(ids) == modules->len)
		return;
	g_hash_table_remove_all(ids);
	g_ptr_array_sort(modules, compare_latest_first);
	for (guint i = 0; i < modules->len; i++) {
		DumpModule *dump = modules->pdata[i];
		const DumpModule *later = modules->pdata[i ? i - 1 : 0];
		bool is_earlier_run = g_hash_table_contains(ids, &dump->id) ||
		                      (dump->id > later->id && later->began - dump->began >= PAUSE);
		if (is_earlier_run)
			g_hash_table_remove_all(ids);
		dump->runs_ago = later->runs_ago + is_earlier_run;
		g_hash_table_add(ids, &dump->id);
	}
}

static int
compare_namesakes(const void *a, const void *b)
{
	const DumpModule *x = *(DumpModule *const *)a, *y = *(DumpModule *const *)b;
	if (x->runs_ago != y->runs_ago || x->name != y->name)
		return x->runs_ago != y->runs_ago ? x->runs_ago - y->runs_ago : strcmp(x->name, y->name);
	return (x->id > y->id) - (x->id < y->id);
}

void
dump_join_split_ids(GPtrArray *modules)
{
	g_ptr_array_sort(modules, compare_namesakes);
	for (guint i = modules->len; i-- > 1;) {
		DumpModule *first = modules->pdata[i - 1], *rest = modules->pdata[i];
		if (first->name != rest->name || first->runs_ago != rest->runs_ago || first->id == rest->id ||
		    dump_is_complete(first) || dump_file(rest->files, 0)->sequence == DUMP_FIRST ||
		    dump_file(first->files, 0)->sequence != DUMP_FIRST)
			continue;
		g_array_prepend_vals(rest->files, first->files->data, first->files->len);
		g_ptr_array_extend(rest->side_files, first->side_files, NULL, NULL);
		rest->bytes = MAX(rest->bytes, first->bytes);
		dump_name_passes(rest->files);
		g_ptr_array_remove_index(modules, i - 1);
	}
}

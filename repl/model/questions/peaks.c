#include "repl/model/questions/peaks.h"

#include "repl/model/workspace/jobs.h"

/* What reading any revision costs, counted in instructions. */
enum { LEAST_INSTRS = 200 };

typedef struct {
	int64_t cursor, bytes;
} SoughtPeak;

struct Peaks {
	GHashTable *sought; /* by Revision */
};

Peaks *
peaks_new(void)
{
	return g_memdup2(&(Peaks){ g_hash_table_new_full(NULL, NULL, NULL, g_free) }, sizeof(Peaks));
}

void
peaks_free(Peaks *peaks)
{
	g_hash_table_unref(peaks->sought);
	g_free(peaks);
}

static const SoughtPeak *
find_sought(const Peaks *peaks, const Revision *revision)
{
	const SoughtPeak *peak = g_hash_table_lookup(peaks->sought, revision);
	return peak && peak->cursor == revision->cursor ? peak : NULL;
}

int64_t
peaks_known(const Peaks *peaks, const Revision *revision)
{
	return find_sought(peaks, revision) ? find_sought(peaks, revision)->bytes : -1;
}

static GBytes *
find_peak(Workspace *ws, guint index, void *data)
{
	const Revision *revision = ((GPtrArray *)data)->pdata[index];
	g_autoptr(HloModule) module = workspace_read(ws, revision, NULL);
	g_autoptr(RevisionView) view = module ? view_new(ws, module, revision) : NULL;
	const Memory *memory = view ? view_memory(view, NULL) : NULL;
	return g_bytes_new(&(SoughtPeak){ revision->cursor, memory ? memory->peak : -1 }, sizeof(SoughtPeak));
}

/* Adds it to the revisions of the tasks. False if there was no room for it. */
static bool
choose(const Peaks *peaks, Tasks *tasks, const Revision *revision, int64_t most_instrs)
{
	if (find_sought(peaks, revision) || (tasks->count && revision->number == revision->module->current))
		return true;
	if (tasks->instrs >= most_instrs)
		return false;
	g_ptr_array_add(tasks->data, (void *)revision);
	tasks_read(tasks, revision, LEAST_INSTRS);
	tasks->count++;
	return true;
}

static int
earlier_first(const void *left, const void *right)
{
	const Revision *a = *(Revision *const *)left, *b = *(Revision *const *)right;
	return (a->number > b->number) - (a->number < b->number);
}

bool
peaks_seek(Peaks *peaks, Workspace *ws, const LoadedModule *module, int64_t most_instrs)
{
	guint count = module->revisions->len;
	g_autoptr(GPtrArray) chosen = g_ptr_array_new();
	Tasks tasks = { find_peak, .data = chosen };
	bool has_all = choose(peaks, &tasks, history_revision(module, module->current), most_instrs) &&
	               choose(peaks, &tasks, module->revisions->pdata[0], most_instrs);
	for (guint stride = 1U << g_bit_storage(count); has_all && stride > 0; stride /= 2)
		for (guint i = stride; has_all && i < count; i += 2 * stride)
			has_all = choose(peaks, &tasks, module->revisions->pdata[i], most_instrs);
	/* A text is stored as a difference from the one before. */
	g_ptr_array_sort(chosen, earlier_first);
	g_autoptr(GPtrArray) found = workspace_run_tasks(ws, tasks, NULL);
	for (guint i = 0; found && i < found->len; i++)
		g_hash_table_insert(peaks->sought, chosen->pdata[i],
		                    g_memdup2(g_bytes_get_data(found->pdata[i], NULL), sizeof(SoughtPeak)));
	return found && has_all;
}

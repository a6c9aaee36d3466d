/* Interned values tie the IR to one thread, so a job is a fork of the shell, with a private copy of the
 * history. The shell and its jobs each take the next task from one counter. A job hands in its results at its
 * end, and the shell does whatever is then missing, so a job that fails costs only time. */
#include "repl/model/workspace/jobs.h"

#include <sys/mman.h>

#include "ir/base/child.h"
#include "repl/model/workspace/state.h"

enum { USUAL_MOST_JOBS = 8, LEAST_INSTRS_OF_A_JOB = 50000, MOST_INSTRS_AT_ONCE = 1000000 };

/* The index of each task that a job ran, and its result. */
#define RESULTS_TYPE G_VARIANT_TYPE("a(umay)")

typedef struct {
	Workspace *ws;
	Tasks tasks;
	int *next; /* in memory that the jobs share */
	GBytes *history;
	GPtrArray *results;
	bool *is_done;
} TaskPool;

static bool
take_task(const TaskPool *pool, guint *index)
{
	*index = (guint)g_atomic_int_add(pool->next, 1);
	return *index < pool->tasks.count && !hlo_interrupted(NULL);
}

static GBytes *
run_job(void *data)
{
	const TaskPool *pool = data;
	hlo_progress_listen(NULL);
	if (!history_use_copy(pool->ws->history, pool->history))
		return NULL;
	GVariantBuilder results;
	g_variant_builder_init(&results, RESULTS_TYPE);
	for (guint i; take_task(pool, &i);) {
		g_autoptr(GBytes) result = pool->tasks.run(pool->ws, i, pool->tasks.data);
		g_variant_builder_add(
		    &results, "(um@ay)", i,
		    result ? g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, result, TRUE) : NULL);
	}
	g_autoptr(GVariant) all = g_variant_ref_sink(g_variant_builder_end(&results));
	return hlo_interrupted(NULL) ? NULL : g_variant_get_data_as_bytes(all);
}

static void
run_here(TaskPool *pool, guint index)
{
	pool->results->pdata[index] = pool->tasks.run(pool->ws, index, pool->tasks.data);
	pool->is_done[index] = true;
}

static void
take_results(TaskPool *pool, Child *job)
{
	if (!child_wait(job, NULL, CHILD_NO_DEADLINE, NULL) || job->status != 0)
		return;
	g_autoptr(GBytes) output = g_bytes_new(job->output->str, job->output->len);
	g_autoptr(GVariant) all = g_variant_ref_sink(g_variant_new_from_bytes(RESULTS_TYPE, output, FALSE));
	GVariantIter each;
	g_variant_iter_init(&each, all);
	guint index;
	for (GVariant *result; g_variant_iter_loop(&each, "(um@ay)", &index, &result);) {
		pool->results->pdata[index] = result ? g_variant_get_data_as_bytes(result) : NULL;
		pool->is_done[index] = true;
	}
}

/* The shell is one of them. */
static int64_t
count_jobs(const Workspace *ws, Tasks tasks)
{
	int64_t allowed = workspace_setting_int(ws, "jobs", MIN(g_get_num_processors(), USUAL_MOST_JOBS)),
	        useful = MIN(tasks.count, tasks.instrs / LEAST_INSTRS_OF_A_JOB),
	        fitting = MOST_INSTRS_AT_ONCE / MAX(tasks.most_instrs, 1);
	return ws->has_jobs ? 1 : MIN(allowed, MIN(useful, fitting));
}

static void
share_tasks(TaskPool *pool, int64_t n_jobs)
{
	g_autoptr(GBytes) history = pool->history = history_copy(pool->ws->history);
	pool->next = history ? mmap(NULL, sizeof *pool->next, PROT_READ | PROT_WRITE,
	                            MAP_SHARED | MAP_ANONYMOUS, -1, 0)
	                     : MAP_FAILED;
	if (pool->next == MAP_FAILED)
		return;
	*pool->next = 1;
	pool->ws->has_jobs = true;
	g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)child_free);
	for (Child *job; jobs->len + 1 < n_jobs && (job = child_fork(run_job, pool));)
		g_ptr_array_add(jobs, job);
	run_here(pool, 0);
	for (guint i; take_task(pool, &i);)
		run_here(pool, i);
	for (guint i = 0; i < jobs->len; i++)
		take_results(pool, jobs->pdata[i]);
	pool->ws->has_jobs = false;
	munmap(pool->next, sizeof *pool->next);
}

GPtrArray *
workspace_run_tasks(Workspace *ws, Tasks tasks, GError **error)
{
	g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
	g_ptr_array_set_size(results, (int)tasks.count);
	g_autofree bool *is_done = g_new0(bool, tasks.count);
	TaskPool pool = { ws, tasks, .results = results, .is_done = is_done };
	if (count_jobs(ws, tasks) > 1)
		share_tasks(&pool, count_jobs(ws, tasks));
	for (guint i = 0; i < tasks.count && !hlo_interrupted(NULL); i++)
		if (!is_done[i])
			run_here(&pool, i);
	return hlo_interrupted(error) ? NULL : g_steal_pointer(&results);
}

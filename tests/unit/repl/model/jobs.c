#include <unistd.h>

#include "repl/model/workspace/jobs.h"
#include "tests/support/history_test.h"

enum { N_TASKS = 6, LARGER_THAN_A_PIPE = 1 << 18 };

typedef enum { JOBS_WORK, JOBS_DIE, CTRL_C_COMES } JobTrouble;

typedef struct {
	JobTrouble trouble;
	pid_t shell;
	int begun[2]; /* a pipe, by which the first task waits until a job has begun another */
} JobTrial;

/* The result is the index, whether a job ran it, and what the history holds. The last task has none. */
static GBytes *
describe_task(Workspace *ws, guint index, void *data)
{
	const JobTrial *trial = data;
	bool is_in_job = getpid() != trial->shell;
	char byte = 0;
	if (is_in_job)
		g_assert_cmpint(write(trial->begun[1], &byte, 1), ==, 1);
	if (index == 0)
		g_assert_cmpint(read(trial->begun[0], &byte, 1), ==, 1);
	if (is_in_job && trial->trouble == JOBS_DIE)
		raise(SIGKILL);
	while (is_in_job && trial->trouble == CTRL_C_COMES)
		pause();
	hlo_set_interrupted(trial->trouble == CTRL_C_COMES);
	if (index == N_TASKS - 1 || hlo_interrupted(NULL))
		return NULL;
	g_autofree char *rows = test_query(ws, "SELECT count(*) FROM revisions");
	char *text =
	    g_strdup_printf("%u %s %-*s", index, rows, LARGER_THAN_A_PIPE, is_in_job ? "job" : "shell");
	return g_bytes_new_take(text, strlen(text) + 1);
}

/* How many results came from jobs, or -1 if it was interrupted. */
static int
run_trial(JobTrouble trouble)
{
	g_autofree char *path = test_history_path();
	g_autoptr(Workspace) ws = test_workspace(path);
	test_load(ws, test_untidy_module);
	test_run(ws, "dce");
	workspace_set(ws, "jobs", "3");
	JobTrial trial = { trouble, .shell = getpid() };
	g_assert_cmpint(pipe(trial.begun), ==, 0);
	g_autoptr(GPtrArray) results =
	    workspace_run_tasks(ws, (Tasks){ describe_task, &trial, N_TASKS, 1000000, 1 }, NULL);
	hlo_set_interrupted(false);
	g_autofree char *rows = test_query(ws, "SELECT count(*) FROM revisions");
	int n_from_jobs = results ? 0 : -1;
	for (guint i = 0; results && i < N_TASKS - 1; i++) {
		g_autofree char *start = g_strdup_printf("%u %s ", i, rows);
		g_assert_true(g_str_has_prefix(g_bytes_get_data(results->pdata[i], NULL), start));
		n_from_jobs += strstr(g_bytes_get_data(results->pdata[i], NULL), "job") != NULL;
	}
	g_assert_true(!results || !results->pdata[N_TASKS - 1]);
	/* The file is still the shell's to write. */
	test_run(ws, "cse");
	return n_from_jobs;
}

TEST(jobs, read_the_history_and_hand_in_results)
{
	g_assert_cmpint(run_trial(JOBS_WORK), >, 0);
}

TEST(jobs, the_shell_does_the_tasks_of_one_that_dies)
{
	g_assert_cmpint(run_trial(JOBS_DIE), ==, 0);
}

TEST(jobs, ctrl_c_ends_them)
{
	g_assert_cmpint(run_trial(CTRL_C_COMES), ==, -1);
}

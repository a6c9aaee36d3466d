#include "tests/bench/measure.h"

#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* A command that grows out of bounds fails its own line, and leaves the machine standing. */
enum { PATIENCE_SECONDS = 60 };
static const struct rlimit memory_limit = { 6UL << 30, 6UL << 30 };

static char *program, *folder;
static int n_runs;

void
measure_begin(const char *hlosh, int runs)
{
	program = g_canonicalize_filename(hlosh, NULL);
	folder = g_dir_make_tmp("hlosh-bench-XXXXXX", NULL);
	n_runs = runs;
	if (!folder || chdir(folder) != 0)
		g_error("cannot make a scratch folder");
}

static int
remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int type,
             G_GNUC_UNUSED struct FTW *walk)
{
	return remove(path);
}

void
measure_end(void)
{
	nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	g_clear_pointer(&program, g_free);
	g_clear_pointer(&folder, g_free);
}

/* Only the answer's last fields are parsed: a large one would swell this process, and so each child's peak.
 */
static void
read_answer(Measure *result)
{
	char tail[200] = "";
	FILE *answers = fopen("answers.json", "re");
	if (!answers)
		return;
	if (fseek(answers, 1 - (long)sizeof tail, SEEK_END) != 0)
		rewind(answers);
	size_t length = fread(tail, 1, sizeof tail - 1, answers);
	fclose(answers);
	const char *ms = g_strrstr_len(tail, (gssize)length, "\"ms\":");
	const char *work = g_strrstr_len(tail, (gssize)length, "\"work_ms\":");
	result->ms = ms ? g_ascii_strtod(strchr(ms, ':') + 1, NULL) : 0;
	result->work_ms = work ? g_ascii_strtod(strchr(work, ':') + 1, NULL) : 0;
}

static void
describe_failure(Measure *result, int status)
{
	g_autofree char *errors = NULL;
	if (WIFSIGNALED(status))
		g_strlcpy(result->trouble, g_strsignal(WTERMSIG(status)), sizeof result->trouble);
	else if (g_file_get_contents("errors.txt", &errors, NULL, NULL))
		g_snprintf(result->trouble, sizeof result->trouble, "exit %d: %s", WEXITSTATUS(status),
		           g_strdelimit(errors, "\n", ' '));
}

Measure
measure_keeping(const char *script, const char *history)
{
	Measure result = { 0 };
	if (!g_file_set_contents("bench.hlorc", script, -1, NULL))
		g_error("cannot write the script");
	gint64 start = g_get_monotonic_time();
	pid_t child = fork();
	if (child == 0) {
		dup2(creat("answers.json", 0600), STDOUT_FILENO);
		dup2(creat("errors.txt", 0600), STDERR_FILENO);
		alarm(PATIENCE_SECONDS);
		setrlimit(RLIMIT_AS, &memory_limit);
		execl(program, program, "--json", "--session", history, "bench.hlorc", (char *)NULL);
		_exit(127);
	}
	int status = 0;
	struct rusage usage = { 0 };
	wait4(child, &status, 0, &usage);
	result.process_ms = (double)(g_get_monotonic_time() - start) / 1000;
	result.peak_mib = (double)usage.ru_maxrss / 1024;
	if (status == 0)
		read_answer(&result);
	else
		describe_failure(&result, status);
	return result;
}

static void
start_history(const char *from)
{
	g_unlink("bench.db");
	g_unlink("bench.db-wal");
	g_unlink("bench.db-shm");
	g_autoptr(GMappedFile) file = from ? g_mapped_file_new(from, FALSE, NULL) : NULL;
	if (file)
		g_file_set_contents("bench.db", g_mapped_file_get_contents(file),
		                    (gssize)g_mapped_file_get_length(file), NULL);
}

Measure
measure(const char *script, const char *history)
{
	Measure best = { 0 };
	for (int run = 0; run < n_runs; run++) {
		start_history(history);
		Measure next = measure_keeping(script, "bench.db");
		if (run == 0 || next.trouble[0])
			best = next;
		if (next.trouble[0])
			break;
		best.process_ms = MIN(best.process_ms, next.process_ms);
		best.ms = MIN(best.ms, next.ms);
		best.work_ms = MIN(best.work_ms, next.work_ms);
	}
	return best;
}

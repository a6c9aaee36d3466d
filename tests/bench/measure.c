#include "tests/bench/measure.h"

#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <pty.h>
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
	g_unlink("bench.db-journal");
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

/* Types `keys`, and waits until the terminal shows `mark`. */
static bool
type_until(int terminal, const char *keys, char mark)
{
	if (write(terminal, keys, strlen(keys)) < 0)
		return false;
	char shown[4096];
	for (ssize_t size; (size = read(terminal, shown, sizeof shown)) > 0;)
		if (memchr(shown, mark, (size_t)size))
			return true;
	return false;
}

Measure
measure_tab(const char *module, const char *typed)
{
	start_history(NULL);
	int terminal = -1;
	pid_t child = forkpty(&terminal, NULL, NULL, NULL);
	if (child < 0)
		g_error("no pseudo-terminal");
	if (child == 0) {
		alarm(PATIENCE_SECONDS);
		setenv("XDG_STATE_HOME", folder, 1);
		execl(program, program, "--no-rc", "--session", "bench.db", module, (char *)NULL);
		_exit(127);
	}
	/* Ctrl-U clears the line. The shell echoes the `~` only when it has answered the Tab. */
	g_autofree char *keys = g_strdup_printf("\025%s\t~", typed);
	Measure best = { .ms = G_MAXDOUBLE };
	bool alive = type_until(terminal, "", '>');
	for (int run = 0; alive && run < n_runs; run++) {
		gint64 start = g_get_monotonic_time();
		alive = type_until(terminal, keys, '~');
		double ms = (double)(g_get_monotonic_time() - start) / 1000;
		best.work_ms = best.ms = MIN(best.ms, ms);
	}
	close(terminal);
	struct rusage usage = { 0 };
	wait4(child, NULL, 0, &usage);
	best.peak_mib = (double)usage.ru_maxrss / 1024;
	if (!alive)
		g_strlcpy(best.trouble, "the shell ended", sizeof best.trouble);
	return best;
}

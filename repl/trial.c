#include "repl/trial.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ir/text/read.h"
#include "repl/scratch.h"

enum { POLL_MICROSECONDS = 1000, MOST_OUTPUT_BYTES = 1 << 20 };

/* A name, or a number with the word that it counts, which may be singular or plural. */
#define PARTICULARS "%[\\w.-]+|\\d[\\d,.]*(?: \\w+)?"

void
trial_outcome_clear(TrialOutcome *outcome)
{
	g_free(outcome->how);
	g_free(outcome->kind);
	g_free(outcome->output);
}

static TrialOutcome
outcome_of_error(const GError *failure)
{
	char *first_line = g_strndup(failure->message, strcspn(failure->message, "\n"));
	g_autoptr(GRegex) particulars = g_regex_new(PARTICULARS, G_REGEX_RAW, 0, NULL);
	return (TrialOutcome){
		.failed = true,
		.how = first_line,
		.kind = g_regex_replace_literal(particulars, first_line, -1, 0, "_", 0, NULL),
		.output = g_strdup(failure->message),
	};
}

bool
trial_run_command(const Shell *shell, const char *line, GBytes *text, TrialOutcome *outcome, GError **error)
{
	Workspace *original = shell_workspace(shell);
	const char *name = workspace_module_name(original, workspace_current(original).module);
	g_autoptr(HloModule) module = hlo_read_module(text, name, error);
	Workspace *workspace = module ? workspace_open(NULL, error) : NULL;
	if (!workspace)
		return false;
	g_autoptr(Shell) inner = shell_new_within(shell, workspace);
	if (!workspace_add(workspace, module, name, NULL, error))
		return false;
	g_autoptr(GError) failure = NULL;
	if (!shell_try(inner, line, &failure))
		*outcome = outcome_of_error(failure);
	return !hlo_interrupted(error);
}

static GStrv
arguments_with_path(char *const *argv, const char *path)
{
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();
	for (char *const *word = argv; *word; word++)
		g_strv_builder_add(words, strcmp(*word, "{}") == 0 ? path : *word);
	if (!g_strv_contains((const char *const *)argv, "{}"))
		g_strv_builder_add(words, path);
	return g_strv_builder_end(words);
}

static void
lead_process_group(G_GNUC_UNUSED void *data)
{
	setpgid(0, 0);
}

/* False if it had to be killed. Whatever it started goes with it. */
static bool
wait_for(GPid child, int64_t seconds, int *status)
{
	gint64 deadline = g_get_monotonic_time() + seconds * G_USEC_PER_SEC;
	while (waitpid(child, status, WNOHANG) == 0) {
		if (hlo_interrupted(NULL) || g_get_monotonic_time() > deadline) {
			kill(-child, SIGKILL);
			waitpid(child, status, 0);
			return false;
		}
		g_usleep(POLL_MICROSECONDS);
	}
	return true;
}

static char *
describe_end(bool in_time, int status, int64_t seconds)
{
	if (!in_time)
		return g_strdup_printf("no answer in %" PRId64 " s", seconds);
	if (WIFSIGNALED(status))
		return g_strdup_printf("signal %d (%s)", WTERMSIG(status), g_strsignal(WTERMSIG(status)));
	return g_strdup_printf("exit status %d", WEXITSTATUS(status));
}

static char *
read_end(int fd)
{
	off_t size = lseek(fd, 0, SEEK_END), length = CLAMP(size, 0, MOST_OUTPUT_BYTES);
	g_autofree char *bytes = g_malloc((size_t)length + 1);
	ssize_t n_read = pread(fd, bytes, (size_t)length, size - length);
	return g_utf8_make_valid(bytes, MAX(n_read, 0));
}

bool
trial_run_program(char *const *argv, int64_t seconds, GBytes *text, TrialOutcome *outcome, GError **error)
{
	g_auto(Scratch) candidate = { 0 };
	g_auto(Scratch) log = { 0 };
	g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
	if (!scratch_create(&candidate, "hlosh-XXXXXX.hlo", text, error) ||
	    !scratch_create(&log, "hlosh-XXXXXX.log", nothing, error))
		return false;
	g_auto(GStrv) words = arguments_with_path(argv, candidate.path);
	g_autoptr(GError) cause = NULL;
	GPid child;
	if (!g_spawn_async_with_fds(NULL, words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
	                            lead_process_group, NULL, &child, -1, log.fd, log.fd, &cause))
		return hlo_fail(error, "%s; check the program's name", cause->message);

	int status = 0;
	bool in_time = wait_for(child, seconds, &status);
	outcome->failed = !in_time || status != 0;
	outcome->how = describe_end(in_time, status, seconds);
	outcome->kind = g_strdup(outcome->how);
	outcome->output = read_end(log.fd);
	return !hlo_interrupted(error);
}

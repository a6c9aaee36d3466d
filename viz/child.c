#include "viz/child.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RESULT, COMPLAINTS, N_PIPES };
enum { READ_END, WRITE_END };
enum { INTERRUPT_CHECK_MS = 50 };

/* A call of exit() in the child must not run the shell's handlers or flush its buffers. */
static void
exit_at_once(void)
{
	_exit(EXIT_FAILURE);
}

/* The child keeps its own deadline, so it ends even if the shell is killed. */
static G_GNUC_NORETURN void
be_child(ChildJob job, const void *data, int64_t deadline_ms, int pipes[N_PIPES][2])
{
	atexit(exit_at_once);
	signal(SIGALRM, SIG_DFL);
	struct itimerval deadline = { .it_value = { deadline_ms / 1000, deadline_ms % 1000 * 1000 } };
	setitimer(ITIMER_REAL, &deadline, NULL);
	dup2(pipes[COMPLAINTS][WRITE_END], STDERR_FILENO);
	FILE *out = fdopen(pipes[RESULT][WRITE_END], "w");
	_exit(out && job(data, out) && fflush(out) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void
read_until_closed(int pipes[N_PIPES][2], GString *received[N_PIPES])
{
	struct pollfd ends[N_PIPES];
	for (size_t i = 0; i < N_PIPES; i++)
		ends[i] = (struct pollfd){ .fd = pipes[i][READ_END], .events = POLLIN };
	while ((ends[RESULT].fd >= 0 || ends[COMPLAINTS].fd >= 0) && !hlo_interrupted(NULL)) {
		if (poll(ends, N_PIPES, INTERRUPT_CHECK_MS) <= 0)
			continue;
		for (size_t i = 0; i < N_PIPES; i++) {
			if (!ends[i].revents)
				continue;
			char buffer[1 << 16];
			ssize_t count = read(ends[i].fd, buffer, sizeof buffer);
			if (count > 0)
				g_string_append_len(received[i], buffer, count);
			else if (count == 0 || errno != EINTR)
				ends[i].fd = -1;
		}
	}
}

static bool
check_status(int status, char *complaints, int64_t deadline_ms, GError **error)
{
	if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS)
		return true;
	if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
		return hlo_fail(error,
		                "Graphviz did not finish in %" G_GINT64_FORMAT
		                " ms; draw less with --limit or "
		                "--radius, or allow more with :set picture-ms",
		                deadline_ms);
	const char *cause = g_strstrip(g_strdelimit(complaints, "\n", ' '));
	if (WIFSIGNALED(status))
		cause = g_strsignal(WTERMSIG(status));
	return hlo_fail(error,
	                "Graphviz failed (%.300s); try another format, or draw less with --limit or --radius",
	                *cause ? cause : "it gave no reason");
}

static void
close_ends(int pipes[N_PIPES][2], size_t end)
{
	for (size_t i = 0; i < N_PIPES; i++)
		if (pipes[i][end] >= 0)
			close(pipes[i][end]);
}

GBytes *
child_run(ChildJob job, const void *data, int64_t deadline_ms, GError **error)
{
	int pipes[N_PIPES][2] = { { -1, -1 }, { -1, -1 } };
	pid_t child = pipe(pipes[RESULT]) == 0 && pipe(pipes[COMPLAINTS]) == 0 ? fork() : -1;
	if (child == 0) {
		close_ends(pipes, READ_END);
		be_child(job, data, deadline_ms, pipes);
	}
	if (child < 0)
		hlo_set_error(error, "cannot start a process for Graphviz: %s", g_strerror(errno));
	close_ends(pipes, WRITE_END);

	g_autoptr(GString) result = g_string_new(NULL), complaints = g_string_new(NULL);
	if (child > 0)
		read_until_closed(pipes, (GString *[]){ result, complaints });
	close_ends(pipes, READ_END);
	if (child < 0)
		return NULL;

	bool interrupted = hlo_interrupted(error);
	if (interrupted)
		kill(child, SIGKILL);
	int status = 0;
	while (waitpid(child, &status, 0) < 0 && errno == EINTR)
		continue;
	if (interrupted || !check_status(status, complaints->str, deadline_ms, error))
		return NULL;
	return g_string_free_to_bytes(g_steal_pointer(&result));
}

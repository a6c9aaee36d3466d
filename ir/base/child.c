#include "ir/base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ir/base/arena.h"

enum { MOST_LOG_BYTES = 1 << 20 };

/* A signal ends a poll at once. This bounds the delay when it came just before. */
enum { TICK_MS = 50 };

static volatile sig_atomic_t ctrl_c_pressed;

/* Unlike SIG_IGN, a handler is not inherited by the child. */
static void
on_signal(int number)
{
	if (number == SIGINT)
		ctrl_c_pressed = true;
}

static struct sigaction
catch_signal(int number)
{
	struct sigaction old;
	sigaction(number, &(struct sigaction){ .sa_handler = on_signal, .sa_flags = SA_RESTART }, &old);
	return old;
}

static bool
is_foreground(const Child *child)
{
	return child->role == CHILD_FOREGROUND || child->role == CHILD_FOREGROUND_FED;
}

/* Runs in the child, before its program. */
static void
prepare(void *data)
{
	const Child *child = data;
	if (is_foreground(child))
		return;
	setsid();
	if (child->role == CHILD_DETACHED)
		return;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (child->role == CHILD_LOGGED)
		dup2(STDERR_FILENO, STDOUT_FILENO);
}

/* Without the trap, sh would die of a Ctrl-C that its program takes calmly. */
static GStrv
through_sh(const char *const *argv)
{
	g_autofree char *line = g_strconcat("trap : INT QUIT; ", argv[0], argv[1] ? " \"$@\"" : "", NULL);
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();
	g_strv_builder_add_many(words, "/bin/sh", "-c", line, "sh", NULL);
	g_strv_builder_addv(words, (const char **)argv + 1);
	return g_strv_builder_end(words);
}

static Child *
child_new(ChildRole role)
{
	catch_signal(SIGCHLD);
	catch_signal(SIGPIPE);
	Child child = {
		.role = role, .pipes = { -1, -1, -1 }, .output = g_string_new(NULL), .log = g_string_new(NULL)
	};
	return g_memdup2(&child, sizeof child);
}

Child *
child_start(const char *const *argv, ChildRole role, GError **error)
{
	static const GSpawnFlags flags[] = {
		[CHILD_WORKER] = G_SPAWN_DO_NOT_REAP_CHILD,
		[CHILD_LOGGED] = G_SPAWN_DO_NOT_REAP_CHILD,
		[CHILD_FOREGROUND] = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CHILD_INHERITS_STDIN,
		[CHILD_FOREGROUND_FED] = G_SPAWN_DO_NOT_REAP_CHILD,
		[CHILD_DETACHED] = G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
	};
	g_autoptr(Child) child = child_new(role);
	if (is_foreground(child)) {
		ctrl_c_pressed = false;
		child->on_ctrl_c = catch_signal(SIGINT);
		child->on_quit = catch_signal(SIGQUIT);
		tcgetattr(STDIN_FILENO, &child->modes);
	}

	g_auto(GStrv) words = is_foreground(child) ? through_sh(argv) : g_strdupv((char **)argv);
	bool is_worker = role == CHILD_WORKER || role == CHILD_LOGGED;
	if (!g_spawn_async_with_pipes(NULL, words, NULL, flags[role] | G_SPAWN_SEARCH_PATH, prepare, child,
	                              role == CHILD_DETACHED ? NULL : &child->pid,
	                              is_worker || role == CHILD_FOREGROUND_FED ? &child->pipes[0] : NULL,
	                              role == CHILD_WORKER ? &child->pipes[1] : NULL,
	                              is_worker ? &child->pipes[2] : NULL, error))
		return NULL;
	if (child->pipes[0] >= 0)
		fcntl(child->pipes[0], F_SETFL, O_NONBLOCK);
	return g_steal_pointer(&child);
}

Child *
child_fork(GBytes *(*work)(void *data), void *data)
{
	g_autoptr(Child) child = child_new(CHILD_WORKER);
	int ends[2];
	if (pipe2(ends, O_CLOEXEC) != 0)
		return NULL;
	child->pipes[1] = ends[0];
	pid_t pid = fork();
	if (pid == 0) {
		prepare(child);
		GBytes *output = work(data);
		FILE *out = fdopen(ends[1], "w");
		HloText bytes = output ? hlo_text_of(output) : (HloText){ 0 };
		/* exit would write what the shell has buffered, a second time. */
		_exit(!output || !out || fwrite(bytes.at, 1, bytes.n, out) != bytes.n || fclose(out) != 0);
	}
	close(ends[1]);
	child->pid = MAX(pid, 0);
	return child->pid ? g_steal_pointer(&child) : NULL;
}

static void
close_pipe(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

/* Takes all that the pipe holds. One that polls as ready and holds nothing was closed. */
static void
receive(int *fd, GString *text)
{
	int held = 0;
	ioctl(*fd, FIONREAD, &held);
	size_t length = text->len;
	g_string_set_size(text, length + (size_t)held);
	ssize_t count = read(*fd, text->str + length, (size_t)held);
	g_string_truncate(text, length + (size_t)MAX(count, 0));
	if (held == 0)
		close_pipe(fd);
}

/* Moves what bytes it can in each direction, so that neither side waits on a full pipe. */
static void
exchange(Child *child, const char **unsent, size_t *n_unsent, int timeout_ms)
{
	int *pipes = child->pipes;
	struct pollfd ends[] = { { *n_unsent ? pipes[0] : -1, POLLOUT, 0 },
		                 { pipes[1], POLLIN, 0 },
		                 { pipes[2], POLLIN, 0 } };
	if (poll(ends, G_N_ELEMENTS(ends), timeout_ms) <= 0)
		return;
	if (ends[0].revents) {
		ssize_t count = write(pipes[0], *unsent, *n_unsent);
		*unsent += MAX(count, 0);
		*n_unsent = count < 0 && errno == EPIPE ? 0 : *n_unsent - (size_t)MAX(count, 0);
	}
	if (ends[1].revents)
		receive(&pipes[1], child->output);
	if (ends[2].revents)
		receive(&pipes[2], child->log);
	if (child->log->len > MOST_LOG_BYTES)
		g_string_erase(child->log, 0, (gssize)child->log->len - MOST_LOG_BYTES);
}

static void
kill_worker(Child *child)
{
	if (!child->pid || is_foreground(child))
		return;
	/* A fork may not lead its group yet. */
	kill(child->pid, SIGKILL);
	kill(-child->pid, SIGKILL);
	while (waitpid(child->pid, &child->status, 0) < 0 && errno == EINTR)
		continue;
	child->pid = 0;
}

bool
child_wait(Child *child, GBytes *input, int64_t deadline_ms, GError **error)
{
	return child_wait_for(child, input, NULL, deadline_ms, error);
}

bool
child_wait_for(Child *child, GBytes *input, bool (*is_answer)(const GString *output), int64_t deadline_ms,
               GError **error)
{
	size_t n_unsent = 0;
	const char *unsent = input ? g_bytes_get_data(input, &n_unsent) : NULL;
	for (gint64 spent = 0; child->pid && !(is_answer && is_answer(child->output));) {
		gint64 start = g_get_monotonic_time(),
		       left_ms = deadline_ms - spent / G_TIME_SPAN_MILLISECOND;
		if (n_unsent == 0 && !is_answer)
			close_pipe(&child->pipes[0]);
		if (waitpid(child->pid, &child->status, WNOHANG) != 0) {
			child->pid = 0;
		} else if (left_ms <= 0 || hlo_interrupted(NULL)) {
			child->timed_out = left_ms <= 0;
			kill_worker(child);
		}
		exchange(child, &unsent, &n_unsent, child->pid ? (int)CLAMP(left_ms, 1, TICK_MS) : 0);
		/* The time for which Ctrl-Z stopped the shell does not count against the child. */
		spent += MIN(g_get_monotonic_time() - start, 2 * TICK_MS * G_TIME_SPAN_MILLISECOND);
	}
	child->got_ctrl_c = is_foreground(child) && ctrl_c_pressed;
	return is_foreground(child) || !hlo_interrupted(error);
}

bool
child_is_running(Child *child)
{
	if (child->pid && waitpid(child->pid, &child->status, WNOHANG) != 0)
		child->pid = 0;
	return child->pid;
}

char *
child_describe_end(const Child *child)
{
	if (WIFSIGNALED(child->status))
		return g_strdup_printf("signal %d (%s)", WTERMSIG(child->status),
		                       g_strsignal(WTERMSIG(child->status)));
	return g_strdup_printf("exit status %d", WEXITSTATUS(child->status));
}

void
child_free(Child *child)
{
	kill_worker(child);
	if (is_foreground(child)) {
		sigaction(SIGINT, &child->on_ctrl_c, NULL);
		sigaction(SIGQUIT, &child->on_quit, NULL);
		/* A program that failed may have left the terminal raw. */
		if (child->status != 0)
			tcsetattr(STDIN_FILENO, TCSANOW, &child->modes);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(child->pipes); i++)
		close_pipe(&child->pipes[i]);
	g_string_free(child->output, true);
	g_string_free(child->log, true);
	g_free(child);
}

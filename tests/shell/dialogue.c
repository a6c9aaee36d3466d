#include "tests/shell/dialogue.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 60 * 1000 };

static void
prepare_child(G_GNUC_UNUSED void *unused)
{
	setsid();
	if (isatty(STDIN_FILENO))
		ioctl(STDIN_FILENO, TIOCSCTTY, 0);
}

static GPid
start(const char *line, int input, int output)
{
	signal(SIGPIPE, SIG_IGN);
	g_auto(GStrv) environment = run_environment();
	g_autoptr(GError) error = NULL;
	char *words[] = { "/bin/sh", "-c", (char *)line, NULL };
	GPid pid = 0;
	if (!g_spawn_async_with_fds(run_folder(), words, environment, G_SPAWN_DO_NOT_REAP_CHILD,
	                            prepare_child, NULL, &pid, input, output, output, &error))
		g_error("%s", error->message);
	return pid;
}

Dialogue
dialogue_on_pipes(const char *line)
{
	int input[2], output[2];
	if (pipe2(input, O_CLOEXEC) != 0 || pipe2(output, O_CLOEXEC) != 0)
		g_error("no pipe");
	GPid pid = start(line, input[0], output[1]);
	close(input[0]);
	close(output[1]);
	return (Dialogue){ pid, input[1], output[0], g_string_new(NULL) };
}

Dialogue
dialogue_on_terminal(const char *line)
{
	int master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
	if (master < 0 || grantpt(master) != 0 || unlockpt(master) != 0)
		g_error("no pseudo-terminal");
	ioctl(master, TIOCSWINSZ, &(struct winsize){ .ws_row = 24, .ws_col = 100 });
	int terminal = open(ptsname(master), O_RDWR | O_NOCTTY | O_CLOEXEC);
	GPid pid = start(line, terminal, terminal);
	close(terminal);
	return (Dialogue){ pid, master, master, g_string_new(NULL) };
}

void
dialogue_say(Dialogue *dialogue, const char *text)
{
	/* A process that has ended shows in what is heard next. */
	for (ssize_t written = 0; *text && written >= 0; text += MAX(written, 0))
		written = write(dialogue->to, text, strlen(text));
}

static bool
hear_more(Dialogue *dialogue)
{
	if (poll(&(struct pollfd){ .fd = dialogue->from, .events = POLLIN }, 1, PATIENCE_MS) == 0) {
		kill(-dialogue->pid, SIGKILL);
		return false;
	}
	char bytes[4096];
	ssize_t size = read(dialogue->from, bytes, sizeof bytes);
	if (size > 0)
		g_string_append_len(dialogue->heard, bytes, size);
	return size > 0;
}

char *
dialogue_hear(Dialogue *dialogue, const char *text)
{
	GString *heard = dialogue->heard;
	const char *found = NULL;
	while (!(found = memmem(heard->str, heard->len, text, strlen(text))))
		if (!hear_more(dialogue))
			return NULL;
	gsize length = (gsize)(found - heard->str) + strlen(text);
	char *taken = g_strndup(heard->str, length);
	g_string_erase(heard, 0, (gssize)length);
	return taken;
}

int
dialogue_end(Dialogue *dialogue, GString *rest)
{
	if (dialogue->to != dialogue->from)
		close(dialogue->to);
	while (hear_more(dialogue))
		continue;
	int status = 0;
	waitpid(dialogue->pid, &status, 0);
	close(dialogue->from);
	if (rest)
		g_string_append(rest, dialogue->heard->str);
	g_string_free(dialogue->heard, true);
	*dialogue = (Dialogue){ 0 };
	return run_status(status);
}

/* The one way to run another program: with a deadline, and with the right answer to Ctrl-C. */
#ifndef HLOSH_IR_BASE_CHILD_H
#define HLOSH_IR_BASE_CHILD_H

#include <termios.h>

#include "ir/base/error.h"

typedef enum {
	/* Away from the terminal. Ctrl-C or the deadline kills it with all that it started. */
	CHILD_WORKER,
	CHILD_LOGGED, /* a worker whose standard output goes to its log too */

	/* On the terminal, where Ctrl-C is for it alone. As in $PAGER and $EDITOR, argv[0] is a line for sh.
	 */
	CHILD_FOREGROUND,
	CHILD_FOREGROUND_FED, /* its standard input is `input`, not the shell's */

	/* Left to itself, so there is nothing to wait for. */
	CHILD_DETACHED,
} ChildRole;

typedef struct {
	ChildRole role;
	GPid pid;     /* 0 once it has ended */
	int pipes[3]; /* our ends of its standard streams, or -1 */
	GString *output;
	GString *log; /* the last MiB of its standard error */

	/* How it ended. */
	int status; /* as waitpid gives it */
	bool timed_out;
	bool got_ctrl_c; /* in the foreground */

	/* What to put back after one in the foreground. */
	struct termios modes;
	struct sigaction on_ctrl_c, on_quit;
} Child;

#define CHILD_NO_DEADLINE G_MAXINT64

/* A name without a slash is looked up on the PATH. NULL if the program cannot be started. */
Child *child_start(const char *const *argv, ChildRole role, GError **error);

/* A worker that is a copy of this process. Its output is what `work` returns, and for NULL it fails. NULL if
 * it cannot be started. */
Child *child_fork(GBytes *(*work)(void *data), void *data);

/* Feeds it `input`, which may be NULL, and gathers what it writes until it ends. False only if Ctrl-C stops a
 * worker. */
bool child_wait(Child *child, GBytes *input, int64_t deadline_ms, GError **error);

/* The same for a worker that stays: its input is left open, and the wait also ends with an answer. */
bool child_wait_for(Child *child, GBytes *input, bool (*is_answer)(const GString *output),
                    int64_t deadline_ms, GError **error);

bool child_is_running(Child *child);

/* "exit status 3" or "signal 6 (Aborted)". The caller frees it. */
char *child_describe_end(const Child *child);

/* Kills a worker that still runs, or takes the terminal back. */
void child_free(Child *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Child, child_free)

#endif

/* Work on many revisions, shared among processors. */
#ifndef HLOSH_REPL_MODEL_WORKSPACE_JOBS_H
#define HLOSH_REPL_MODEL_WORKSPACE_JOBS_H

#include "repl/model/workspace/workspace.h"

typedef struct {
	/* Gives its result, or NULL. It may run in a copy of the process, where all else that it does is
	 * lost. */
	GBytes *(*run)(Workspace *ws, guint index, void *data);
	void *data;
	guint count;
	int64_t instrs;      /* that all of them read, which says whether sharing pays */
	int64_t most_instrs; /* of one module, which says how many fit in memory */
} Tasks;

/* Runs them all, and gives a GBytes or NULL for each. The first runs in this process. NULL on Ctrl-C. */
GPtrArray *workspace_run_tasks(Workspace *ws, Tasks tasks, GError **error);

/* Adds a revision to what the tasks read. `extra` is other work on it, counted in instructions. */
static inline void
tasks_read(Tasks *tasks, const Revision *revision, int64_t extra)
{
	tasks->instrs += revision->counts.instructions + extra;
	tasks->most_instrs = MAX(tasks->most_instrs, revision->counts.instructions);
}

#endif

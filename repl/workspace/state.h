/* What the files of the workspace share. Private to this folder. */
#ifndef HLOSH_REPL_WORKSPACE_STATE_H
#define HLOSH_REPL_WORKSPACE_STATE_H

#include "repl/workspace.h"

/* One module stays in memory. With no edit in force it is `snapshot`, and along `trace` it is each state of
 * the revision `traced`. Moving in the history reads nothing: the module catches up when it is asked for. */
struct Workspace {
	History *history;
	uint64_t generation;
	char *note;
	bool skips_rows;

	HloModule *module;
	int64_t snapshot;
	Trace *trace;
	const Revision *traced;
};

/* Puts another module in memory, or with NULL none. Takes over the reference. */
void workspace_hold(Workspace *ws, HloModule *module, int64_t snapshot);

/* Makes the module in memory the one of that snapshot, as if freshly read. `owner` is a revision of that
 * text. */
bool workspace_hold_fresh(Workspace *ws, const Revision *owner, int64_t snapshot, GError **error);

/* A module of its own from a text of `revision`, named so that messages can point at it. */
HloModule *revision_read_text(const Revision *revision, GBytes *text, GError **error);

/* Commits the history's transaction, after which the state shown may be another. */
bool workspace_settle(Workspace *ws, GError **error);

#endif

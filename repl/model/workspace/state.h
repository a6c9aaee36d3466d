/* What the files of the workspace share. Private to repl/model/. */
#ifndef HLOSH_REPL_MODEL_WORKSPACE_STATE_H
#define HLOSH_REPL_MODEL_WORKSPACE_STATE_H

#include "repl/model/breakpoints.h"
#include "repl/model/view.h"
#include "repl/model/workspace/workspace.h"

/* A module in memory. With no edit in force it is `snapshot`, and along `trace` it is each state of the
 * revision `traced`. */
typedef struct {
	HloModule *module;
	const LoadedModule *loaded;
	int64_t snapshot;
	Trace *trace;
	const Revision *traced;
} CachedModule;

void cached_module_free(void *data);

/* Moving in the history reads nothing: the module catches up when it is asked for. */
struct Workspace {
	History *history;
	uint64_t generation; /* rises whenever the state shown may have become another */
	uint64_t n_commits;
	char *note;
	bool skips_rows;
	bool has_jobs; /* they run now, or this is one; see jobs.c */

	GHashTable *settings;
	GArray *assumptions; /* see repl/model/assumptions.c */
	Breakpoints breakpoints;
	json_t *layout_state; /* see repl/model/layout/inputs.c */

	RevisionView *view; /* of the state shown; NULL until it is asked for */
	uint64_t view_generation;
	LayoutRun replay; /* the latest run of layout assignment that was replayed, whose trace it owns */

	GHashTable *provenances; /* of earlier revisions; see repl/model/source/provenance.c */
	size_t n_provenances;
	GHashTable *warned; /* the LoadedModules of which the user has heard that they have no metadata */
	GHashTable *meshes; /* from a LoadedModule to the HloMesh that its first revision names, or NULL */

	GPtrArray *cache;     /* of CachedModule, the latest used first, so that going back is instant */
	CachedModule *in_use; /* the first of those, or NULL */
};

/* These put in use a revision's module, or the trace that made it, and take that over. */
void workspace_cache_snapshot(Workspace *ws, const Revision *revision, HloModule *module);
void workspace_cache_trace(Workspace *ws, const Revision *revision, Trace *trace);

/* Puts in use the module with a revision's trace, if that is cached. */
bool workspace_use_trace(Workspace *ws, const Revision *revision);

/* Puts in use the module of a revision's snapshot, which is read if need be. It may have edits in force. */
bool workspace_use_snapshot(Workspace *ws, const Revision *revision, GError **error);

/* A module of its own from a snapshot, as revision_read_text gives it. */
HloModule *workspace_read_snapshot(Workspace *ws, const Revision *owner, int64_t snapshot, GError **error);

/* A module of its own from a text of `revision`, named so that messages can point at it. */
HloModule *revision_read_text(const Revision *revision, GBytes *text, GError **error);

/* Drops the view, after a change that its analyses depend on. */
void workspace_forget_view(Workspace *ws);

/* Commits the history's transaction, after which the state shown may be another. */
bool workspace_end_change(Workspace *ws, GError **error);

#endif

/* The loaded modules and their revisions: the history on one side, modules in memory on the other.
 *
 * A revision is its text. A pass always starts from a module freshly read from its parent's text, so it
 * gives the same bytes after a reopen or a replay. The latest few modules stay in memory
 * with their traces, and stepping moves along the journal. */
#ifndef HLOSH_REPL_MODEL_WORKSPACE_WORKSPACE_H
#define HLOSH_REPL_MODEL_WORKSPACE_WORKSPACE_H

#include "history/diff/diff.h"
#include "history/dump/dump.h"
#include "history/lineage/lineage.h"
#include "passes/core/pass.h"

typedef struct Workspace Workspace;

/* A NULL path keeps the history in memory. A new file appears only when there is something to write. */
Workspace *workspace_open(const char *path, GError **error);
void workspace_close(Workspace *ws);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_close)

/* For a process that ends without anyone asking: later runs leave no rows of steps and changes. */
void workspace_skip_rows(Workspace *ws);

/* Something that the user should hear though no command failed, or NULL. The caller frees it. */
char *workspace_take_note(Workspace *ws);

History *workspace_history(const Workspace *ws);

/* NULL if nothing is loaded. */
Revision *workspace_current(const Workspace *ws);

/* The same, but it fails if nothing is loaded. */
Revision *workspace_here(const Workspace *ws, GError **error);

/* Makes a revision, and so its module, the current one. */
bool workspace_goto(Workspace *ws, Revision *revision, GError **error);

/* For a walk among the ancestors of the current revision that will end where it began. It need not be stored,
 * unless something else was since workspace_count_commits gave `n_commits`. */
bool workspace_pass_by(Workspace *ws, Revision *revision, uint64_t n_commits, GError **error);
uint64_t workspace_count_commits(const Workspace *ws);

/* As it was decided at loading, or by the compilation that it descends from. */
Backend workspace_backend(const Workspace *ws, const Revision *revision);

/* The error suggests what was meant. */
const LoadedModule *workspace_find_module(Workspace *ws, const char *name, GError **error);

/* "NAME@3", or "NAME@3 dce 5/1,248" in the middle of a pass; NULL if nothing is loaded. The caller frees it.
 */
char *workspace_position(Workspace *ws);

/* What Tab offers: arrays that own their strings. */
GPtrArray *workspace_module_names(Workspace *ws);
GPtrArray *workspace_revision_names(Workspace *ws);

/* The current module in the state shown. Borrowed until the workspace next changes. Do not edit it. */
HloModule *workspace_module(Workspace *ws, GError **error);

/* What `:save` writes: the text of that module, followed by a NUL. */
GBytes *workspace_text(Workspace *ws, GError **error);

/* The values of `:set`, which the shell has checked. They are NULL, or `unset`, until they are given. */
void workspace_set(Workspace *ws, const char *name, const char *value);
const char *workspace_setting(const Workspace *ws, const char *name);
int64_t workspace_setting_int(const Workspace *ws, const char *name, int64_t unset);

/* Any spelling of a revision: 3, TAG, @, @~2, PASS, MODULE@REV, MODULE. */
Revision *workspace_resolve(Workspace *ws, const char *spelling, GError **error);

/* A revision as it is shown (a half-played pass: at its cursor), freshly read. The caller owns it. */
HloModule *workspace_read(Workspace *ws, const Revision *revision, GError **error);

/* A revision's text after `cursor` of its steps. */
GBytes *workspace_text_at(Workspace *ws, const Revision *revision, int64_t cursor, GError **error);

/* The state that a revision was made from, likewise. It must have a parent. */
HloModule *workspace_read_start(Workspace *ws, const Revision *revision, GError **error);

/* "revision 2 (dce)", "step 5 of revision 2 (dce)", or "other@2 (dce)" outside the current module. The caller
 * frees it. */
char *workspace_label(const Workspace *ws, const Revision *revision, int64_t cursor);

/* The lineage of the instructions of a revision as it is shown. The caller owns it. */
Lineage *workspace_lineage(Workspace *ws, const Revision *revision, GError **error);

/* Two states to compare, each a module of its own. */
typedef struct {
	HloModule *before, *after;
	char *before_label, *after_label; /* "revision 2 (dce)", "step 3" */
	Revision *before_revision,
	    *after_revision; /* the same for the two sides of a step; NULL for folders */
} ModulePair;

void module_pair_clear(ModulePair *pair);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ModulePair, module_pair_clear)

/* They may come from two compilations. */
static inline bool
pair_is_of_runs(const ModulePair *pair)
{
	const Revision *before = pair->before_revision, *after = pair->after_revision;
	return !before || (revision_origin(before) != revision_origin(after) && after->parent != before);
}

Diff *pair_diff(const ModulePair *pair);

/* From two spellings; from one and the current revision; or from none: the current revision and its parent,
 * or in the middle of a pass the two sides of the last `:step`. */
bool workspace_pair(Workspace *ws, char *const *spellings, size_t count, ModulePair *pair, GError **error);

/* The same with `here`, unless it is NULL, in place of the current revision. */
bool workspace_pair_at(Workspace *ws, const Revision *here, char *const *spellings, size_t count,
                       ModulePair *pair, GError **error);

/* Makes `module` a new loaded module, and the current one. A NULL name means its own, made unique.
 * `path` is the file that it came from, or NULL. If the backend is unknown, the module's own signs decide. */
bool workspace_add(Workspace *ws, HloModule *module, Backend backend, const char *name, const char *path,
                   GError **error);

/* What belongs to a module but is not in its text. Each may be NULL. */
typedef struct {
	const GArray *allocations; /* of HloAllocation */
	GBytes *snapshot, *timing;
} ModuleExtras;

bool workspace_add_with(Workspace *ws, HloModule *module, ModuleExtras extras, Backend backend,
                        const char *name, const char *path, GError **error);

/* The same for a module of a dump, with `skipped` as for dump_import. */
bool workspace_add_dump(Workspace *ws, const DumpModule *dump, const char *name, GPtrArray *skipped,
                        GError **error);

/* The same for a compilation of `parent`. */
bool workspace_add_branch(Workspace *ws, const DumpModule *dump, Revision *parent, const char *script,
                          GError **error);

/* Replaces any that the revision had, and goes there. */
bool workspace_attach_timing(Workspace *ws, Revision *revision, GBytes *timing, GError **error);

/* Runs a pass on the state shown, and makes the run the current revision, with its cursor at the end.
 * `script` is the command as typed, kept for people to read. Adds the pass's own time to `*work`,
 * in microseconds. The trace is borrowed. */
Trace *workspace_run(Workspace *ws, const Pass *pass, json_t *inputs, const char *script, gint64 *work,
                     GError **error);

/* Makes `text` the current revision, a child of the state shown. `made_by` stands where a pass's name does.
 */
bool workspace_commit(Workspace *ws, GBytes *text, const char *made_by, const char *script, GError **error);

/* Moves the current revision's cursor, and stores it. `from` is where the last `:step` is taken to have
 * begun. */
bool workspace_seek(Workspace *ws, StepNumber from, StepNumber cursor, GError **error);

/* The current revision is a pass whose cursor is not at the end. */
bool workspace_is_stepping(Workspace *ws);

/* Leaves a half-played pass for its parent. It stays in the history, but `:redo` passes it over. */
bool workspace_abort(Workspace *ws, GError **error);

/* The trace of the pass that made the current revision, recomputed if need be; its module is the current
 * one. Fails, saying why, if no pass of ours made it or the pass now gives another result. Borrowed. */
Trace *workspace_trace(Workspace *ws, GError **error);

/* The same for any revision, on a module of its own and with the cursor at the end. The caller owns it. */
Trace *workspace_rerun(Workspace *ws, const Revision *revision, GError **error);

#endif

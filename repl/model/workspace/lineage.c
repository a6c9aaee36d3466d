/* Lineage. Whole runs and dumps store their links at once; edits and half-played passes when first asked. */
#include "ir/graph/changes.h"
#include "repl/model/workspace/state.h"

static bool
ensure_links(Workspace *ws, const GPtrArray *ancestry, guint i, GError **error)
{
	const Revision *revision = ancestry->pdata[i];
	int64_t cursor = ancestry_cursor(ancestry, i);
	if (history_has_links(ws->history, revision, cursor))
		return true;
	hlo_progress("tracing revisions", i, ancestry->len);
	g_autoptr(Trace) trace = workspace_rerun(ws, revision, NULL);
	if (hlo_interrupted(error))
		return false;
	g_autoptr(HloModule) before = NULL, after = NULL;
	g_autoptr(Links) links = NULL;
	if (trace) {
		trace_seek(trace, (StepNumber)cursor);
		g_autoptr(GArray) changes =
		    hlo_journal_changes(trace->module, 0, trace_mark(trace, trace->cursor));
		links = links_from_journal(trace->module, changes);
	} else {
		const Revision *child = i + 1 < ancestry->len ? ancestry->pdata[i + 1] : NULL;
		before = workspace_read_start(ws, revision, error);
		after = before ? workspace_read_snapshot(ws, revision,
		                                         child ? child->start : revision->snapshot, error)
		               : NULL;
		links = after ? links_by_matching(before, after) : NULL;
	}
	if (!links || !history_begin(ws->history, error))
		return false;
	history_add_links(ws->history, revision, cursor, links);
	return history_commit(ws->history, error);
}

Lineage *
workspace_lineage(Workspace *ws, const Revision *revision, GError **error)
{
	/* Reading it finishes a half-played pass that cannot be repeated. */
	if (revision_is_half_played(revision)) {
		g_autoptr(HloModule) shown = workspace_read(ws, revision, error);
		if (!shown)
			return NULL;
	}
	Revision *last = history_revision(revision->module, revision->number);
	g_autoptr(GPtrArray) ancestry = revision_ancestry(last);
	for (guint i = 1; i < ancestry->len; i++)
		if (!ensure_links(ws, ancestry, i, error))
			return NULL;
	return lineage_open(ws->history, last, error);
}

/* Lineage. Whole runs store their links at once; snapshots, edits and half-played passes when first asked. */
#include "ir/graph/changes.h"
#include "repl/model/workspace/state.h"

/* The last snapshot that was read, and the revision that it stands for. */
typedef struct {
	HloModule *module;
	const Revision *revision;
} LastSnapshot;

/* A snapshot that turns out unreadable is passed over, and what changed in it is put down to the next. */
static bool
match_snapshots(Workspace *ws, const Revision *revision, LastSnapshot *last, GError **error)
{
	if (last->revision != revision->parent)
		g_clear_pointer(&last->module, hlo_module_unref);
	for (const Revision *each = revision; !last->module && each->parent && each->kind == REVISION_DUMP;
	     each = each->parent)
		last->module = workspace_read_start(ws, each, NULL);
	g_autoptr(GError) fault = NULL;
	g_autoptr(HloModule) after = workspace_read(ws, revision, &fault);
	if (hlo_interrupted(error))
		return false;
	if (!after) {
		g_free(ws->note);
		ws->note = g_strdup_printf("passed over revision %" PRId64 ": %s", revision->number,
		                           hlo_error_line(fault));
	}
	g_autoptr(Links) links =
	    last->module && after ? dump_links(revision, last->module, after) : links_new();
	bool skips = last->module && history_checksum(last->module->source) != revision->parent->checksum;
	for (guint i = 0; skips && i < links->len; i++)
		g_array_index(links, Link, i).inferred = true;
	history_keep_links(ws->history, revision, 0, links);
	last->revision = revision;
	if (after) {
		HloModule *older = last->module;
		last->module = after;
		after = older;
	}
	return true;
}

static bool
ensure_links(Workspace *ws, const GPtrArray *ancestry, guint i, LastSnapshot *last, GError **error)
{
	const Revision *revision = ancestry->pdata[i];
	int64_t cursor = ancestry_cursor(ancestry, i);
	if (history_has_links(ws->history, revision, cursor))
		return true;
	hlo_progress("tracing revisions", i, ancestry->len);
	if (revision->kind == REVISION_DUMP)
		return match_snapshots(ws, revision, last, error);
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
	if (links)
		history_keep_links(ws->history, revision, cursor, links);
	return links;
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
	LastSnapshot snapshot = { 0 };
	bool has_links = true;
	for (guint i = 1; has_links && i < ancestry->len; i++)
		has_links = ensure_links(ws, ancestry, i, &snapshot, error);
	g_clear_pointer(&snapshot.module, hlo_module_unref);
	return has_links ? lineage_open(ws->history, last, error) : NULL;
}

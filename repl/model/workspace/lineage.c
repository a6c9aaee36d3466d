/* Lineage. Whole runs store their links at once; snapshots, edits and half-played passes when first asked. */
#include "ir/graph/changes.h"
#include "repl/model/workspace/jobs.h"
#include "repl/model/workspace/state.h"

/* A task reads one snapshot more than it matches. */
enum { SNAPSHOTS_OF_A_TASK = 10 };

/* The last snapshot that was read, and the revision that it stands for. */
typedef struct {
	HloModule *module;
	const Revision *revision;
	bool was_passed_over; /* that revision, so that `module` is an earlier one */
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
	last->was_passed_over = !after;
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

/* The snapshots of an ancestry that have no links yet. */
typedef struct {
	GPtrArray *revisions;
	LastSnapshot last;
} UnmatchedSnapshots;

/* Gives the packed links of each. One that is passed over leaves a note for the user, so a job leaves that
 * task to the shell. */
static GBytes *
match_some_snapshots(Workspace *ws, guint task, void *data)
{
	UnmatchedSnapshots *all = data;
	g_auto(GVariantBuilder) packs = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_BYTESTRING_ARRAY);
	bool are_readable = true;
	for (guint i = task * SNAPSHOTS_OF_A_TASK;
	     i < MIN((task + 1) * SNAPSHOTS_OF_A_TASK, all->revisions->len); i++) {
		const Revision *revision = all->revisions->pdata[i];
		hlo_progress("tracing revisions", i, all->revisions->len);
		g_autoptr(GBytes) packed = match_snapshots(ws, revision, &all->last, NULL)
		                               ? history_packed_links(ws->history, revision, 0)
		                               : NULL;
		if (!packed)
			return NULL;
		are_readable &= !all->last.was_passed_over;
		g_variant_builder_add_value(
		    &packs, g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, packed, TRUE));
	}
	g_autoptr(GVariant) result = g_variant_ref_sink(g_variant_builder_end(&packs));
	return are_readable ? g_variant_get_data_as_bytes(result) : NULL;
}

static void
keep_matches(Workspace *ws, Revision *const *revisions, GBytes *result)
{
	g_autoptr(GVariant) packs =
	    g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING_ARRAY, result, FALSE));
	for (gsize i = 0; i < g_variant_n_children(packs); i++) {
		g_autoptr(GVariant) pack = g_variant_get_child_value(packs, i);
		g_autoptr(GBytes) packed = g_variant_get_data_as_bytes(pack);
		if (!history_has_links(ws->history, revisions[i], 0))
			history_keep_packed_links(ws->history, revisions[i], 0, packed);
	}
}

/* False on Ctrl-C. */
static bool
match_in_jobs(Workspace *ws, const GPtrArray *ancestry, GError **error)
{
	g_autoptr(GPtrArray) revisions = g_ptr_array_new();
	UnmatchedSnapshots all = { .revisions = revisions };
	Tasks tasks = { match_some_snapshots, .data = &all };
	for (guint i = 1; i < ancestry->len; i++) {
		Revision *revision = ancestry->pdata[i];
		if (revision->kind == REVISION_DUMP && !history_has_links(ws->history, revision, 0)) {
			g_ptr_array_add(revisions, revision);
			tasks_read(&tasks, revision, 0);
		}
	}
	tasks.count = (revisions->len + SNAPSHOTS_OF_A_TASK - 1) / SNAPSHOTS_OF_A_TASK;
	g_autoptr(GPtrArray) results = workspace_run_tasks(ws, tasks, error);
	g_clear_pointer(&all.last.module, hlo_module_unref);
	for (size_t i = 0; results && i < results->len; i++)
		if (results->pdata[i])
			keep_matches(ws, (Revision **)revisions->pdata + i * SNAPSHOTS_OF_A_TASK,
			             results->pdata[i]);
	return results;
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
	bool has_links = match_in_jobs(ws, ancestry, error);
	for (guint i = 1; has_links && i < ancestry->len; i++)
		has_links = ensure_links(ws, ancestry, i, &snapshot, error);
	g_clear_pointer(&snapshot.module, hlo_module_unref);
	return has_links ? lineage_open(ws->history, last, error) : NULL;
}

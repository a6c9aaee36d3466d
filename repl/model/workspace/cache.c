/* The modules that stay in memory, the latest used first. */
#include "ir/graph/edit.h"
#include "repl/model/workspace/state.h"

/* Of the texts of those not in use. A module takes about five times its text. */
enum { MOST_SPARE_BYTES = 32 << 20 };

static void
release(Held *held)
{
	trace_free(held->trace);
	hlo_module_unref(held->module);
	*held = (Held){ 0 };
}

static void
keep_first(Workspace *ws, size_t count)
{
	while (ws->n_held > count)
		release(&ws->held[--ws->n_held]);
}

static void
bring_to_front(Workspace *ws, size_t index)
{
	Held held = ws->held[index];
	memmove(ws->held + 1, ws->held, index * sizeof held);
	ws->held[0] = held;
	ws->generation++;
}

static void
hold(Workspace *ws, Held held)
{
	/* A pass that ran on the module in use brings it back with a trace. */
	if (ws->n_held && ws->held[0].module == held.module) {
		release(&ws->held[0]);
		ws->held[0] = held;
		ws->generation++;
		return;
	}
	size_t kept = 0, bytes = 0;
	for (; kept < MIN(ws->n_held, MOST_HELD - 1); kept++) {
		bytes += g_bytes_get_size(ws->held[kept].module->source);
		if (bytes > MOST_SPARE_BYTES)
			break;
	}
	keep_first(ws, kept);
	ws->held[ws->n_held++] = held;
	bring_to_front(ws, kept);
}

void
workspace_hold_snapshot(Workspace *ws, const Revision *revision, HloModule *module)
{
	hold(ws, (Held){ module, revision->module, revision->snapshot, NULL, NULL });
}

void
workspace_hold_trace(Workspace *ws, const Revision *revision, Trace *trace)
{
	hold(ws, (Held){ hlo_module_ref(trace->module), revision->module, revision->start, trace, revision });
}

static bool
recall(Workspace *ws, const Revision *revision, bool (*serves)(const Held *, const Revision *))
{
	size_t index = 0;
	while (index < ws->n_held && !serves(&ws->held[index], revision))
		index++;
	if (index == ws->n_held)
		return false;
	if (index > 0)
		bring_to_front(ws, index);
	return true;
}

/* Loaded modules may share a text, but messages name the file of each. */
static bool
has_snapshot(const Held *held, const Revision *revision)
{
	return held->loaded == revision->module && held->snapshot == revision->snapshot;
}

static bool
has_trace(const Held *held, const Revision *revision)
{
	return held->traced == revision;
}

bool
workspace_recall_snapshot(Workspace *ws, const Revision *revision)
{
	return recall(ws, revision, has_snapshot);
}

bool
workspace_recall_trace(Workspace *ws, const Revision *revision)
{
	return recall(ws, revision, has_trace);
}

void
workspace_reset_held(Workspace *ws)
{
	g_clear_pointer(&ws->held->trace, trace_free);
	ws->held->traced = NULL;
	hlo_journal_reset(ws->held->module);
	ws->generation++;
}

void
workspace_release_all(Workspace *ws)
{
	keep_first(ws, 0);
}

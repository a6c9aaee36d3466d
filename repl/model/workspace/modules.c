/* From revisions to modules in memory: reading snapshots, and running passes again for their traces. */
#include "ir/text/print.h"
#include "ir/text/read.h"
#include "ir/verify/verify.h"
#include "repl/model/workspace/state.h"

HloModule *
revision_read_text(const Revision *revision, GBytes *text, GError **error)
{
	g_autofree char *title = g_strdup_printf("%s@%" PRId64, revision->module->name, revision->number);
	HloModule *module = hlo_read_module(text, revision->path ? revision->path : title, error);
	if (module && revision->line > 1)
		module->first_line = (uint32_t)revision->line;
	return module;
}

HloModule *
workspace_read_snapshot(Workspace *ws, const Revision *owner, int64_t snapshot, GError **error)
{
	g_autoptr(GBytes) text = history_text(ws->history, snapshot, error);
	return text ? revision_read_text(owner, text, error) : NULL;
}

static bool
gives_stored_result(const Revision *revision, const Trace *trace)
{
	if (trace->n_steps != revision->steps)
		return false;
	g_autoptr(GBytes) text = hlo_module_text(trace->module);
	return history_checksum(text) == revision->checksum;
}

Trace *
workspace_rerun(Workspace *ws, const Revision *revision, GError **error)
{
	g_autofree char *label = workspace_label(ws, revision, revision->steps);
	if (revision->kind != REVISION_PASS)
		return hlo_fail_null(
		    error, "%s was not made by one of hlosh's passes, so it has no steps; :passes lists them",
		    label);
	g_autoptr(HloModule) module = workspace_read_snapshot(ws, revision->parent, revision->start, error);
	if (!module)
		return NULL;

	const Pass *pass = pass_find(revision->pass, NULL);
	json_auto_t *inputs = revision->inputs ? json_loads(revision->inputs, 0, NULL) : NULL;
	bool can_run = pass && hlo_require_valid(module, "run a pass", NULL);
	g_autoptr(Trace) trace = can_run ? pass_run(pass, module, inputs, NULL) : NULL;
	if (trace && gives_stored_result(revision, trace))
		return g_steal_pointer(&trace);
	if (!hlo_interrupted(error))
		g_set_error(error, HLO_ERROR, HLO_ERROR_UNDECIDED,
		            "%s was made by hlosh %s, and this one cannot repeat its steps; its result "
		            "stands, and :diff shows it",
		            label, revision->version ? revision->version : "?");
	return NULL;
}

Trace *
workspace_trace(Workspace *ws, GError **error)
{
	const Revision *current = workspace_here(ws, error);
	if (!current)
		return NULL;
	if (!workspace_use_trace(ws, current)) {
		Trace *trace = workspace_rerun(ws, current, error);
		if (!trace)
			return NULL;
		workspace_cache_trace(ws, current, trace);
	}
	trace_seek(ws->in_use->trace, (StepNumber)current->cursor);
	return ws->in_use->trace;
}

/* A half-played pass that cannot be repeated can only be shown finished. Takes over `cause`. */
static bool
show_finished(Workspace *ws, const Revision *revision, GError *cause, GError **error)
{
	if (!g_error_matches(cause, HLO_ERROR, HLO_ERROR_UNDECIDED)) {
		g_propagate_error(error, cause);
		return false;
	}
	g_free(ws->note);
	ws->note = g_strdup(cause->message);
	g_error_free(cause);
	if (!history_begin(ws->history, error))
		return false;
	history_set_cursor(ws->history, history_revision(revision->module, revision->number), revision->steps,
	                   revision->steps);
	return workspace_end_change(ws, error);
}

HloModule *
workspace_module(Workspace *ws, GError **error)
{
	Revision *current = workspace_here(ws, error);
	if (!current)
		return NULL;
	if (revision_is_half_played(current) || workspace_use_trace(ws, current)) {
		GError *cause = NULL;
		if (workspace_trace(ws, &cause))
			return ws->in_use->module;
		if (!show_finished(ws, current, cause, error))
			return NULL;
	}
	if (!workspace_use_snapshot(ws, current, error))
		return NULL;
	if (ws->in_use->trace)
		trace_seek(ws->in_use->trace, 0);
	return ws->in_use->module;
}

static GBytes *
text_along(Trace *trace, int64_t cursor)
{
	StepNumber shown = trace->cursor;
	trace_seek(trace, (StepNumber)cursor);
	GBytes *text = hlo_module_text(trace->module);
	trace_seek(trace, shown);
	return text;
}

GBytes *
workspace_text_at(Workspace *ws, const Revision *revision, int64_t cursor, GError **error)
{
	if (cursor == revision->steps)
		return history_text(ws->history, revision->snapshot, error);
	if (cursor == 0)
		return history_text(ws->history, revision->start, error);
	if (ws->in_use && ws->in_use->traced == revision)
		return text_along(ws->in_use->trace, cursor);
	g_autoptr(Trace) trace = workspace_rerun(ws, revision, error);
	return trace ? text_along(trace, cursor) : NULL;
}

static GBytes *
text_shown(Workspace *ws, const Revision *revision, GError **error)
{
	GError *cause = NULL;
	GBytes *text = workspace_text_at(ws, revision, revision->cursor, &cause);
	if (text || !show_finished(ws, revision, cause, error))
		return text;
	return history_text(ws->history, revision->snapshot, error);
}

GBytes *
workspace_text(Workspace *ws, GError **error)
{
	Revision *current = workspace_here(ws, error);
	return current ? text_shown(ws, current, error) : NULL;
}

HloModule *
workspace_read(Workspace *ws, const Revision *revision, GError **error)
{
	g_autoptr(GBytes) text = text_shown(ws, revision, error);
	return text ? revision_read_text(revision, text, error) : NULL;
}

HloModule *
workspace_read_start(Workspace *ws, const Revision *revision, GError **error)
{
	return workspace_read_snapshot(ws, revision->parent, revision->start, error);
}

/* Making revisions: loads, pass runs and edits. */
#include "history/dump/allocations.h"
#include "ir/graph/edit.h"
#include "ir/text/print.h"
#include "ir/verify/verify.h"
#include "repl/model/workspace/state.h"

bool
workspace_add(Workspace *ws, HloModule *module, Backend backend, const char *name, const char *path,
              GError **error)
{
	return workspace_add_with(ws, module, (ModuleExtras){ 0 }, backend, name, path, error);
}

bool
workspace_add_with(Workspace *ws, HloModule *module, ModuleExtras extras, Backend backend, const char *name,
                   const char *path, GError **error)
{
	g_autofree char *chosen = history_choose_name(ws->history, name, module->name, error);
	if (!chosen || !history_begin(ws->history, error))
		return false;
	bool edited = hlo_journal_mark(module) > 0;
	g_autoptr(GBytes) text = edited ? hlo_module_text(module) : g_bytes_ref(module->source);
	Revision draft = {
		.module = history_add_module(ws->history, chosen),
		.kind = REVISION_LOAD,
		.pass = "input",
		.path = path,
		.line = path ? module->first_line : 0,
	};
	const Revision *revision = history_add_result(ws->history, draft, text, module);
	history_set_backend(ws->history, revision, backend ? backend : backend_of_module(module));
	if (extras.allocations)
		attach_allocation_list(ws->history, revision, extras.allocations);
	if (extras.snapshot)
		history_attach(ws->history, revision, ATTACHED_SNAPSHOT, "", extras.snapshot);
	if (extras.timing)
		history_attach(ws->history, revision, ATTACHED_TIMING, "", extras.timing);
	if (!workspace_end_change(ws, error))
		return false;
	if (!edited) {
		hlo_journal_reset(module);
		workspace_cache_snapshot(ws, revision, hlo_module_ref(module));
	}
	return true;
}

bool
workspace_attach_timing(Workspace *ws, Revision *revision, GBytes *timing, GError **error)
{
	if (!history_begin(ws->history, error))
		return false;
	history_attach(ws->history, revision, ATTACHED_TIMING, "", timing);
	workspace_forget_view(ws);
	return workspace_end_change(ws, error) && workspace_goto(ws, revision, error);
}

bool
workspace_add_dump(Workspace *ws, const DumpModule *dump, const char *name, GPtrArray *skipped,
                   GError **error)
{
	g_autofree char *chosen = history_choose_name(ws->history, name, dump->name, error);
	if (!chosen || !history_begin(ws->history, error))
		return false;
	if (dump_import(ws->history, dump, chosen, skipped, error))
		return workspace_end_change(ws, error);
	history_roll_back(ws->history);
	return false;
}

bool
workspace_add_branch(Workspace *ws, const DumpModule *dump, Revision *parent, const char *script,
                     GError **error)
{
	g_autoptr(GPtrArray) skipped = g_ptr_array_new_with_free_func(g_free);
	if (!history_begin(ws->history, error))
		return false;
	if (dump_import_branch(ws->history, dump, parent, script, skipped, error))
		return workspace_end_change(ws, error);
	history_roll_back(ws->history);
	return false;
}

/* In the middle of a pass, no snapshot holds the state shown yet, and `*midway` gets its text. */
static bool
find_start(Workspace *ws, GBytes **midway, GError **error)
{
	if (!workspace_is_stepping(ws))
		return workspace_here(ws, error) != NULL;
	*midway = workspace_text(ws, error);
	return *midway != NULL;
}

static Revision
draft_child(Workspace *ws, GBytes *midway, RevisionKind kind, const char *pass, const char *script)
{
	Revision *parent = history_current(ws->history);
	return (Revision){
		.module = parent->module,
		.parent = parent,
		.parent_cursor = parent->cursor,
		.start = midway ? history_add_text(ws->history, midway, parent->start) : parent->snapshot,
		.kind = kind,
		.pass = pass,
		.script = script,
	};
}

/* The state shown, as if freshly read. */
static HloModule *
read_start(Workspace *ws, GBytes *midway, GError **error)
{
	const Revision *current = history_current(ws->history);
	if (midway)
		return revision_read_text(current, midway, error);
	if (!workspace_use_snapshot(ws, current, error))
		return NULL;
	g_clear_pointer(&ws->in_use->trace, trace_free);
	ws->in_use->traced = NULL;
	hlo_journal_reset(ws->in_use->module);
	ws->generation++;
	return hlo_module_ref(ws->in_use->module);
}

static const Revision *
record_run(Workspace *ws, GBytes *midway, const Trace *trace, const char *script, GError **error)
{
	if (!history_begin(ws->history, error))
		return NULL;
	g_autofree char *inputs =
	    json_object_size(trace->inputs) ? json_dumps(trace->inputs, JSON_COMPACT | JSON_SORT_KEYS) : NULL;
	Revision draft = draft_child(ws, midway, REVISION_PASS, trace->pass->name, script);
	draft.inputs = inputs;
	draft.steps = draft.cursor = trace->n_steps;
	g_autoptr(GBytes) text = hlo_module_text(trace->module);
	const Revision *revision = history_add_result(ws->history, draft, text, trace->module);
	if (!ws->skips_rows)
		history_add_trace(ws->history, revision, trace);
	return workspace_end_change(ws, error) ? revision : NULL;
}

Trace *
workspace_run(Workspace *ws, const Pass *pass, json_t *inputs, const char *script, gint64 *work,
              GError **error)
{
	g_autoptr(GBytes) midway = NULL;
	g_autoptr(HloModule) module = find_start(ws, &midway, error) ? read_start(ws, midway, error) : NULL;
	if (!module || !hlo_require_valid(module, "run a pass", error))
		return NULL;

	gint64 began = g_get_monotonic_time();
	g_autoptr(Trace) trace = pass_run(pass, module, inputs, error);
	if (work)
		*work += g_get_monotonic_time() - began;
	if (!trace)
		return NULL;

	const Revision *revision = record_run(ws, midway, trace, script, error);
	if (!revision) {
		trace_seek(trace, 0);
		return NULL;
	}
	workspace_cache_trace(ws, revision, trace);
	return g_steal_pointer(&trace);
}

bool
workspace_commit(Workspace *ws, GBytes *text, const char *made_by, const char *script, GError **error)
{
	g_autoptr(GBytes) midway = NULL;
	if (!find_start(ws, &midway, error))
		return false;
	LoadedModule *loaded = history_current(ws->history)->module;
	Revision next = { .module = loaded, .number = loaded->revisions->len + 1 };
	g_autoptr(HloModule) module = revision_read_text(&next, text, error);
	if (!module || !history_begin(ws->history, error))
		return false;
	const Revision *revision = history_add_result(
	    ws->history, draft_child(ws, midway, REVISION_EDIT, made_by, script), text, module);
	if (!workspace_end_change(ws, error))
		return false;
	workspace_cache_snapshot(ws, revision, g_steal_pointer(&module));
	return true;
}

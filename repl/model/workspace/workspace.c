/* Opening the workspace, and moving about in its history. */
#include "repl/model/words.h"
#include "repl/model/workspace/state.h"

Workspace *
workspace_open(const char *path, GError **error)
{
	History *history = history_open(path, error);
	if (!history)
		return NULL;
	Workspace *ws = g_new0(Workspace, 1);
	ws->history = history;
	ws->generation = 1;
	ws->cache = g_ptr_array_new_with_free_func(cached_module_free);
	ws->settings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	ws->breakpoints.list = g_ptr_array_new_with_free_func((GDestroyNotify)breakpoint_free);
	ws->layout_state = json_object();
	ws->provenances = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
	ws->warned = g_hash_table_new(NULL, NULL);
	ws->meshes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	return ws;
}

void
workspace_close(Workspace *ws)
{
	if (!ws)
		return;
	workspace_forget_view(ws);
	g_clear_pointer(&ws->replay.trace, trace_free);
	json_decref(ws->layout_state);
	g_hash_table_unref(ws->provenances);
	g_hash_table_unref(ws->warned);
	g_hash_table_unref(ws->meshes);
	g_ptr_array_unref(ws->breakpoints.list);
	g_clear_pointer(&ws->assumptions, g_array_unref);
	g_hash_table_unref(ws->settings);
	g_ptr_array_unref(ws->cache);
	history_close(ws->history);
	g_free(ws->note);
	g_free(ws);
}

void
workspace_skip_rows(Workspace *ws)
{
	ws->skips_rows = true;
}

char *
workspace_take_note(Workspace *ws)
{
	return g_steal_pointer(&ws->note);
}

History *
workspace_history(const Workspace *ws)
{
	return ws->history;
}

void
workspace_set(Workspace *ws, const char *name, const char *value)
{
	g_hash_table_insert(ws->settings, g_strdup(name), g_strdup(value));
	workspace_forget_view(ws);
}

const char *
workspace_setting(const Workspace *ws, const char *name)
{
	return g_hash_table_lookup(ws->settings, name);
}

int64_t
workspace_setting_int(const Workspace *ws, const char *name, int64_t unset)
{
	const char *value = workspace_setting(ws, name);
	return value ? g_ascii_strtoll(value, NULL, 10) : unset;
}

void
workspace_forget_view(Workspace *ws)
{
	g_clear_pointer(&ws->view, view_unref);
}

Revision *
workspace_current(const Workspace *ws)
{
	return history_current(ws->history);
}

Revision *
workspace_here(const Workspace *ws, GError **error)
{
	Revision *current = history_current(ws->history);
	if (!current)
		hlo_set_error(error, "no module is loaded; try :load FILE, or paste HLO text");
	return current;
}

Backend
workspace_backend(const Workspace *ws, const Revision *revision)
{
	return history_backend(ws->history, revision);
}

char *
workspace_position(Workspace *ws)
{
	const Revision *current = history_current(ws->history);
	if (!current)
		return NULL;
	GString *position = g_string_new(NULL);
	g_string_printf(position, "%s@%" PRId64, current->module->name, current->number);
	if (revision_is_half_played(current)) {
		/* It goes into the prompt, and may come from a file. */
		g_autofree char *pass = g_strescape(current->pass, NULL);
		g_string_append_printf(position, " %s %s/%s", pass, words_number(current->cursor).text,
		                       words_number(current->steps).text);
	}
	return g_string_free(position, FALSE);
}

bool
workspace_is_stepping(Workspace *ws)
{
	const Revision *current = history_current(ws->history);
	return current && revision_is_half_played(current);
}

bool
workspace_end_change(Workspace *ws, GError **error)
{
	ws->generation++;
	ws->n_commits++;
	return history_commit(ws->history, error);
}

bool
workspace_goto(Workspace *ws, Revision *revision, GError **error)
{
	if (!history_begin(ws->history, error))
		return false;
	history_visit(ws->history, revision);
	return workspace_end_change(ws, error);
}

uint64_t
workspace_count_commits(const Workspace *ws)
{
	return ws->n_commits;
}

bool
workspace_pass_by(Workspace *ws, Revision *revision, uint64_t n_commits, GError **error)
{
	if (ws->n_commits != n_commits)
		return workspace_goto(ws, revision, error);
	revision->module->current = revision->number;
	ws->generation++;
	return true;
}

bool
workspace_seek(Workspace *ws, StepNumber from, StepNumber cursor, GError **error)
{
	Trace *trace = workspace_trace(ws, error);
	if (!trace || !history_begin(ws->history, error))
		return false;
	history_set_cursor(ws->history, history_current(ws->history), from, cursor);
	if (!workspace_end_change(ws, error))
		return false;
	trace_seek(trace, cursor);
	return true;
}

bool
workspace_abort(Workspace *ws, GError **error)
{
	if (!workspace_is_stepping(ws))
		return hlo_fail(error, "no pass is waiting; :undo takes back a finished one");
	if (!history_begin(ws->history, error))
		return false;
	history_abort(ws->history, history_current(ws->history));
	return workspace_end_change(ws, error);
}

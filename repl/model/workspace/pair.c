/* The two states that `:diff`, `:check` and `--diff` compare. */
#include "repl/model/workspace/state.h"

void
module_pair_clear(ModulePair *pair)
{
	hlo_module_unref(pair->before);
	hlo_module_unref(pair->after);
	g_free(pair->before_label);
	g_free(pair->after_label);
	*pair = (ModulePair){ 0 };
}

static bool
read_side(Workspace *ws, const Revision *revision, HloModule **module, char **label, GError **error)
{
	if (!revision)
		return false;
	*module = workspace_read(ws, revision, error);
	*label = workspace_label(ws, revision, revision->cursor);
	return *module != NULL;
}

static bool
read_before(Workspace *ws, ModulePair *pair, GError **error)
{
	Revision *current = pair->after_revision;
	if (!current->parent)
		return hlo_fail(error, "revision 1 has nothing before it; run a pass, or name a revision or "
		                       "module to compare with");
	int64_t from = revision_is_half_played(current) ? current->step_from : 0;
	if (from >= current->cursor)
		from = MAX(current->cursor - 1, 0);
	pair->before_revision = from ? current : current->parent;
	if (from == 0) {
		pair->before = workspace_read_start(ws, current, error);
		pair->before_label = workspace_label(ws, current->parent, current->parent_cursor);
	} else {
		g_autoptr(GBytes) text = workspace_text_at(ws, current, from, error);
		pair->before = text ? revision_read_text(current, text, error) : NULL;
		pair->before_label = workspace_label(ws, current, from);
	}
	return pair->before != NULL;
}

bool
workspace_pair_at(Workspace *ws, const Revision *here, char *const *spellings, size_t count, ModulePair *pair,
                  GError **error)
{
	*pair = (ModulePair){ 0 };
	if (count > 0) {
		pair->before_revision = workspace_resolve(ws, spellings[0], error);
		if (!read_side(ws, pair->before_revision, &pair->before, &pair->before_label, error))
			return false;
	}
	pair->after_revision = here && count < 2
	                           ? history_revision(here->module, here->number)
	                           : workspace_resolve(ws, count > 1 ? spellings[1] : "@", error);
	return read_side(ws, pair->after_revision, &pair->after, &pair->after_label, error) &&
	       (count > 0 || read_before(ws, pair, error));
}

bool
workspace_pair(Workspace *ws, char *const *spellings, size_t count, ModulePair *pair, GError **error)
{
	return workspace_pair_at(ws, NULL, spellings, count, pair, error);
}

Diff *
pair_diff(const ModulePair *pair)
{
	return (pair_is_of_runs(pair) ? diff_new_of_runs : diff_new)(pair->before, pair->after);
}

#include "repl/model/questions/where.h"

#include "repl/model/resolve.h"

/* The end of the branch that `:redo` follows from the state shown. */
static const Revision *
last_ahead(const Revision *revision)
{
	Revision *child = history_revision(revision->module, revision->redo);
	if (child && child->parent_cursor != revision->cursor)
		return revision;
	for (; child; child = history_revision(child->module, child->redo))
		revision = child;
	return revision;
}

bool
ask_where(RevisionView *view, const char *word, WhereAnswer *answer, GError **error)
{
	Workspace *ws = view->workspace;
	const Revision *last = last_ahead(view->revision);
	*answer = (WhereAnswer){ .last = last, .lineage = workspace_lineage(ws, last, error) };
	if (!answer->lineage)
		return false;
	g_autoptr(GError) absent = NULL;
	InstrName name = instr_name(resolve_instr(view->module, word, &absent));
	const char *bare = word + (*word == '%');
	if (!absent)
		answer->first = view->revision;
	else if (!hlo_module_first_named(view->module, bare))
		answer->first = lineage_last_seen(answer->lineage, bare, &name);
	if (!answer->first) {
		g_propagate_error(error, g_steal_pointer(&absent));
		return false;
	}
	answer->last_label = workspace_label(ws, last, last->cursor);
	answer->survivors = g_array_new(FALSE, FALSE, sizeof(InstrName));
	answer->events = lineage_future(answer->lineage, answer->first, name, answer->survivors);
	return true;
}

void
where_answer_clear(WhereAnswer *answer)
{
	g_free(answer->last_label);
	g_clear_pointer(&answer->events, g_array_unref);
	g_clear_pointer(&answer->survivors, g_array_unref);
	lineage_free(answer->lineage);
}

/* :undo, :redo, :goto and :tag */
#include "repl/model/words.h"
#include "repl/shell/command.h"

static bool
move_to(Workspace *ws, const Call *call, const Revision *target, GError **error)
{
	if (!workspace_goto(ws, revision_ref(target), error))
		return false;
	out_field(call->out, "module", json_string(target->module->name));
	out_field(call->out, "revision", json_integer(target->number));
	out_field(call->out, "pass", json_of_text(target->pass));
	return true;
}

static void
say_position(const Workspace *ws, Output *out, const Revision *revision)
{
	g_autofree char *label = workspace_label(ws, revision, revision->cursor);
	out_text(out, "now at %s\n", label);
}

static Revision *
parent_of(const Revision *revision)
{
	return revision->parent;
}

static Revision *
redone_from(const Revision *revision)
{
	return history_revision(revision->module, revision->redo);
}

/* Where as many moves as the call asks for lead. `verb` is "undo" or "redo". */
static const Revision *
walk(const Revision *from, const Call *call, Revision *(*next)(const Revision *), const char *verb,
     GError **error)
{
	int64_t count = 1;
	if (call->n_args && !parse_int(call->args[0], "the number of revisions", 1, INT64_MAX, &count, error))
		return NULL;
	for (int64_t gone = 0; gone < count; gone++) {
		from = next(from);
		if (from)
			continue;
		if (gone)
			hlo_set_error(error, "only %s to %s; try :%s %" PRId64,
			              words_count(gone, "revision").text, verb, verb, gone);
		else
			hlo_set_error(error, "there is nothing to %s; :log --all lists the revisions", verb);
		return NULL;
	}
	return from;
}

static bool
run_undo(Shell *shell, const Call *call, GError **error)
{
	Workspace *ws = shell->workspace;
	const Revision *from = workspace_here(ws, error);
	const Revision *target = from ? walk(from, call, parent_of, "undo", error) : NULL;
	if (!target || !move_to(ws, call, target, error))
		return false;
	if (from->parent == target)
		out_text(call->out, "undid %" PRId64 " (%s); ", from->number, from->pass);
	say_position(ws, call->out, target);
	return true;
}

const Command command_undo = {
	.name = "undo",
	.topic = TOPIC_HISTORY,
	.usage = ":undo [N]",
	.summary = "Go back to the revision before this one",
	.help = "Goes back N revisions (default 1). Nothing is lost: :redo returns, and new work starts a "
	        "branch.",
	.example = ":run dce\n:undo",
	.max_args = 1,
	.run = run_undo,
};

static bool
run_redo(Shell *shell, const Call *call, GError **error)
{
	Workspace *ws = shell->workspace;
	const Revision *from = workspace_here(ws, error);
	const Revision *target = from ? walk(from, call, redone_from, "redo", error) : NULL;
	if (!target || !move_to(ws, call, target, error))
		return false;
	say_position(ws, call->out, target);
	return true;
}

const Command command_redo = {
	.name = "redo",
	.topic = TOPIC_HISTORY,
	.usage = ":redo [N]",
	.summary = "Go forward to the revision that was undone",
	.help = "Goes forward N revisions (default 1), along the branch that was visited last.",
	.example = ":run dce\n:undo\n:redo",
	.max_args = 1,
	.run = run_redo,
};

static bool
run_goto(Shell *shell, const Call *call, GError **error)
{
	Workspace *ws = shell->workspace;
	RevisionRef ref;
	if (!workspace_resolve(ws, call->args[0], &ref, error))
		return false;
	const Revision *target = workspace_revision(ws, ref);
	if (!move_to(ws, call, target, error))
		return false;
	say_position(ws, call->out, target);
	return true;
}

const Command command_goto = {
	.name = "goto",
	.topic = TOPIC_HISTORY,
	.usage = ":goto REV",
	.summary = "Go to any revision",
	.help = "REV is a number, a tag, a pass (its latest run) or @ (the current revision). REV~N is N "
	        "before it.\n"
	        "MODULE@REV is one of another loaded module, and MODULE alone its current one.",
	.example = ":run dce\n:goto 1\n:goto dce",
	.min_args = 1,
	.max_args = 1,
	.complete = { COMPLETE_REVISION },
	.run = run_goto,
};

static bool
run_tag(Shell *shell, const Call *call, GError **error)
{
	Workspace *ws = shell->workspace;
	History *history = workspace_history(ws);
	const char *name = call->args[0];
	RevisionRef ref;
	if (!workspace_resolve(ws, call->n_args > 1 ? call->args[1] : "@", &ref, error) ||
	    !history_check_name(name, error) || !history_begin(history, error))
		return false;
	Revision *revision = workspace_revision(ws, ref);
	const Tag *old = history_find_tag(revision->module, name);
	int64_t was = old ? old->revision : revision->number;
	history_tag(history, revision, name);
	if (!history_commit(history, error))
		return false;

	g_autofree char *label = workspace_label(ws, revision, revision->steps);
	out_text(call->out, "%s is %s", name, label);
	if (was != revision->number)
		out_text(call->out, "; it was revision %" PRId64, was);
	out_text(call->out, "\n");
	out_field(call->out, "tag", json_string(name));
	out_field(call->out, "revision", json_integer(revision->number));
	return true;
}

const Command command_tag = {
	.name = "tag",
	.topic = TOPIC_HISTORY,
	.usage = ":tag NAME [REV]",
	.summary = "Give a revision a name",
	.help =
	    "Names the current revision, or REV. Each module has its own tags, and one that exists is moved.",
	.example = ":tag start\n:run dce\n:diff start",
	.min_args = 1,
	.max_args = 2,
	.complete = { COMPLETE_NOTHING, COMPLETE_REVISION },
	.run = run_tag,
};

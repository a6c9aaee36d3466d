/* :undo, :redo, :goto and :tag */
#include "repl/model/words.h"
#include "repl/shell/command.h"

/* `undone` is the one revision that this takes back, or NULL. */
static bool
move_to(Workspace *ws, Output *out, Revision *target, const Revision *undone, GError **error)
{
	if (!workspace_goto(ws, target, error))
		return false;
	if (undone)
		out_text(out, "undid %" PRId64 " (%s); ", undone->number, undone->pass);
	g_autofree char *label = workspace_label(ws, target, target->cursor);
	out_text(out, "now at %s\n", label);
	out_field(out, "module", json_string(target->module->name));
	out_field(out, "revision", json_integer(target->number));
	out_field(out, "pass", json_of_text(target->pass));
	return true;
}

static bool
run_undo_or_redo(const Call *call, GError **error)
{
	Revision *from = workspace_here(call->workspace, error), *target = from;
	int64_t count = 1;
	if (!from || !parse_int(call->args[0], "the number of revisions", 1, INT64_MAX, &count, error))
		return false;
	const char *verb = call->command->name;
	bool undoes = g_str_equal(verb, "undo");
	for (int64_t gone = 0; gone < count; gone++) {
		target = undoes ? target->parent : history_revision(target->module, target->redo);
		if (!target && gone)
			return hlo_fail(error, "only %s to %s; try :%s %" PRId64,
			                words_count(gone, "revision").text, verb, verb, gone);
		if (!target)
			return hlo_fail(error, "there is nothing to %s; :log --all lists the revisions",
			                verb);
	}
	return move_to(call->workspace, call->out, target, from->parent == target ? from : NULL, error);
}

const Command command_undo = {
	.name = "undo",
	.usage = ":undo [N]",
	.summary = "Go back to the revision before this one",
	.help = "Goes back N revisions (default 1). Nothing is lost: :redo returns, and new work starts a "
	        "branch.",
	.example = ":run dce\n:undo",
	.args = { ARG_WORD | ARG_OPTIONAL },
	.run = run_undo_or_redo,
};

const Command command_redo = {
	.name = "redo",
	.usage = ":redo [N]",
	.summary = "Go forward to the revision that was undone",
	.help = "Goes forward N revisions (default 1), along the branch that was visited last.",
	.example = ":run dce\n:undo\n:redo",
	.args = { ARG_WORD | ARG_OPTIONAL },
	.run = run_undo_or_redo,
};

static bool
run_goto(const Call *call, GError **error)
{
	Revision *target = workspace_resolve(call->workspace, call->args[0], error);
	return target && move_to(call->workspace, call->out, target, NULL, error);
}

const Command command_goto = {
	.name = "goto",
	.usage = ":goto REV",
	.summary = "Go to any revision",
	.help = "REV is a number, a tag, a pass (its latest run) or @ (the current revision). REV~N is N "
	        "before it.\n"
	        "MODULE@REV is one of another loaded module, and MODULE alone its current one.",
	.example = ":run dce\n:goto 1\n:goto dce",
	.args = { ARG_REVISION },
	.run = run_goto,
};

static bool
run_tag(const Call *call, GError **error)
{
	Workspace *ws = call->workspace;
	History *history = workspace_history(ws);
	const char *name = call->args[0];
	Revision *revision = workspace_resolve(ws, call->n_args > 1 ? call->args[1] : "@", error);
	if (!revision || !history_check_name(name, error) || !history_begin(history, error))
		return false;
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
	.usage = ":tag NAME [REV]",
	.summary = "Give a revision a name",
	.help =
	    "Names the current revision, or REV. Each module has its own tags, and one that exists is moved.",
	.example = ":tag start\n:run dce\n:diff start",
	.args = { ARG_WORD, ARG_REVISION | ARG_OPTIONAL },
	.run = run_tag,
};

/* :where */
#include "repl/model/words.h"
#include "repl/shell/command.h"
#include "repl/views/lineage.h"

enum { MOST_LINES = 40, MOST_SURVIVORS = 6 };

/* The end of the branch that `:redo` follows from the state shown. */
static Revision *
last_ahead(Revision *revision)
{
	Revision *child = history_revision(revision->module, revision->redo);
	if (child && child->parent_cursor != revision->cursor)
		return revision;
	for (; child; child = history_revision(child->module, child->redo))
		revision = child;
	return revision;
}

/* An instruction of the current revision, or one that was gone before it. */
static const Revision *
find_subject(const Call *call, const Lineage *lineage, const Revision *current, InstrName *name,
             GError **error)
{
	const char *word = call->args[0];
	g_autoptr(GError) absent = NULL;
	const HloInstr *instr = resolve_instr(call->module, word, &absent);
	*name = instr_name(instr);
	if (instr)
		return current;
	const char *bare = word + (*word == '%');
	const Revision *last_seen =
	    hlo_module_first_named(call->module, bare) ? NULL : lineage_last_seen(lineage, bare, name);
	if (!last_seen)
		g_propagate_error(error, g_steal_pointer(&absent));
	return last_seen;
}

static void
print_events(const Call *call, const GArray *events)
{
	guint shown = call_option(call, "--all") ? events->len : MIN(events->len, MOST_LINES);
	const char *last_named = NULL;
	for (guint i = 0; i < shown; i++) {
		const LineageEvent *event = lineage_event(events, i);
		const char *subject = event->link.from.instruction;
		if (g_strcmp0(subject, last_named) != 0)
			out_styled(call->out, STYLE_NAME, "%%%s\n", subject);
		out_text(call->out, "  ");
		out_event(call->out, event, NULL);
		last_named = subject;
	}
	if (shown < events->len)
		out_styled(call->out, STYLE_FAINT, "and %s; --all lists them\n",
		           words_count(events->len - shown, "more event").text);
}

static void
print_survivors(Output *out, const GArray *survivors, const char *label)
{
	out_text(out, "in %s it is %s", label,
	         survivors->len ? "" : "gone, with nothing known to stand for it");
	for (guint i = 0; i < MIN(survivors->len, MOST_SURVIVORS); i++) {
		InstrName name = g_array_index(survivors, InstrName, i);
		out_text(out, "%s%s:%%%s", i ? ", " : "", name.computation, name.instruction);
	}
	if (survivors->len > MOST_SURVIVORS)
		out_text(out, " and %s more", words_number(survivors->len - MOST_SURVIVORS).text);
	out_text(out, "\n");
}

static bool
run_where(Shell *shell, const Call *call, GError **error)
{
	Workspace *ws = shell->workspace;
	Revision *current = workspace_here(ws, NULL), *last = last_ahead(current);
	g_autoptr(Lineage) lineage = workspace_lineage(ws, last, error);
	InstrName name;
	const Revision *from = lineage ? find_subject(call, lineage, current, &name, error) : NULL;
	if (!from)
		return false;
	g_autoptr(GArray) survivors = g_array_new(FALSE, FALSE, sizeof(InstrName));
	g_autoptr(GArray) events = lineage_future(lineage, from, name, survivors);

	json_t *now = json_array();
	for (guint i = 0; i < survivors->len; i++)
		json_array_append_new(now, json_of_name(g_array_index(survivors, InstrName, i)));
	out_field(call->out, "revision", json_integer(last->number));
	out_field(call->out, "lineage", json_of_events(events));
	out_field(call->out, "instructions", now);

	g_autofree char *label = workspace_label(ws, last, last->cursor);
	if (from == last) {
		out_text(call->out, "nothing comes after %s; :blame %s looks back\n", label, call->args[0]);
		return true;
	}
	print_events(call, events);
	print_survivors(call->out, survivors, label);
	return true;
}

static const CommandOption where_options[] = {
	{ "--all", NULL, "list every event, not the first 40" },
	{ 0 },
};

const Command command_where = {
	.name = "where",
	.topic = TOPIC_HISTORY,
	.usage = ":where %x [--all]",
	.summary = "Say what became of an instruction",
	.help =
	    "Follows it, its clones and what took its place to the last revision that :redo would reach.\n"
	    "It may also be an instruction of an earlier revision that is gone by now.",
	.example = ":goto 1\n:where %max.1",
	.min_args = 1,
	.max_args = 1,
	.options = where_options,
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR },
	.run = run_where,
};

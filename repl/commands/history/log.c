/* :log */
#include "repl/model/words.h"
#include "repl/shell/command.h"

enum { N_COUNTS = 3 };

static const char *const count_titles[N_COUNTS] = { "instructions", "copies", "collectives" };

static int64_t
count_of(const Revision *revision, size_t which)
{
	const InstrCounts *counts = &revision->counts;
	return (int64_t[N_COUNTS]){ counts->instructions, counts->copies, counts->collectives }[which];
}

/* Empty where it is 0, or where the parent's counts are not those of the state that this was made from. */
static Words
change_of(const Revision *revision, size_t which)
{
	Words words = { "" };
	if (!revision->parent || revision_interrupts_parent(revision))
		return words;
	int64_t change = count_of(revision, which) - count_of(revision->parent, which);
	if (change)
		g_snprintf(words.text, sizeof words.text, "%c%s", change > 0 ? '+' : '-',
		           words_number(ABS(change)).text);
	return words;
}

typedef struct {
	int number, pass, count[N_COUNTS], change[N_COUNTS];
} Widths;

static void
widen(int *width, const char *text)
{
	*width = MAX(*width, (int)strlen(text));
}

static Widths
measure(const GPtrArray *revisions)
{
	Widths widths = { 0 };
	widen(&widths.number, "rev");
	widen(&widths.pass, "pass");
	for (guint i = 0; i < revisions->len; i++) {
		const Revision *revision = revisions->pdata[i];
		widths.number = MAX(widths.number, g_snprintf(NULL, 0, "%" PRId64, revision->number));
		widen(&widths.pass, revision->pass);
		for (size_t which = 0; which < N_COUNTS; which++) {
			widen(&widths.count[which], count_titles[which]);
			widen(&widths.change[which], change_of(revision, which).text);
		}
	}
	return widths;
}

static json_t *
json_of_tags(const Revision *revision)
{
	json_t *names = json_array();
	for (guint i = 0; i < revision->module->tags->len; i++) {
		const Tag *tag = revision->module->tags->pdata[i];
		if (tag->revision == revision->number)
			json_array_append_new(names, json_string(tag->name));
	}
	return names;
}

static void
append_remarks(GString *line, const Revision *revision)
{
	const Revision *parent = revision->parent;
	if (revision_interrupts_parent(revision))
		g_string_append_printf(line, "  from step %s of %" PRId64,
		                       words_number(revision->parent_cursor).text, parent->number);
	else if (parent && parent->number != revision->number - 1)
		g_string_append_printf(line, "  from %" PRId64, parent->number);
	if (revision_is_half_played(revision))
		g_string_append_printf(
		    line, "  %s at step %s of %s", revision->aborted ? "aborted" : "waiting",
		    words_number(revision->cursor).text, words_number(revision->steps).text);
	json_auto_t *tags = json_of_tags(revision);
	for (size_t i = 0; i < json_array_size(tags); i++)
		g_string_append_printf(line, "  [%s]", json_string_value(json_array_get(tags, i)));
}

static void
append_count(GString *line, const Widths *widths, size_t which, const char *count, const char *change)
{
	g_string_append_printf(line, "  %*s", widths->count[which], count);
	if (widths->change[which])
		g_string_append_printf(line, " %-*s", widths->change[which], change);
}

static void
print_table(Output *out, const GPtrArray *revisions, const Revision *current)
{
	Widths widths = measure(revisions);
	g_autoptr(GString) line = g_string_new(NULL);
	g_string_printf(line, "  %*s  %-*s", widths.number, "rev", widths.pass, "pass");
	for (size_t which = 0; which < N_COUNTS; which++)
		append_count(line, &widths, which, count_titles[which], "");
	out_styled(out, STYLE_HEADING, "%s\n", g_strchomp(line->str));

	for (guint i = 0; i < revisions->len; i++) {
		const Revision *revision = revisions->pdata[i];
		if (revision->gap)
			out_styled(out, STYLE_WARNING, "  %*s  gap: %s\n", widths.number, "", revision->gap);
		g_string_printf(line, "%c %*" PRId64 "  %-*s", revision == current ? '*' : ' ', widths.number,
		                revision->number, widths.pass, revision->pass);
		for (size_t which = 0; which < N_COUNTS; which++)
			append_count(line, &widths, which, words_number(count_of(revision, which)).text,
			             change_of(revision, which).text);
		append_remarks(line, revision);
		out_styled(out, revision == current ? STYLE_NAME : STYLE_PLAIN, "%s\n",
		           g_strchomp(line->str));
	}
}

static json_t *
json_of_revision(const Revision *revision, const Revision *current)
{
	json_t *fields = json_pack("{sI so so}", "revision", (json_int_t)revision->number, "parent",
	                           revision->parent ? json_integer(revision->parent->number) : json_null(),
	                           "pass", json_of_text(revision->pass));
	for (size_t which = 0; which < N_COUNTS; which++)
		json_object_set_new(fields, count_titles[which], json_integer(count_of(revision, which)));
	json_object_set_new(fields, "current", json_boolean(revision == current));
	json_object_set_new(fields, "steps", json_integer(revision->steps));
	json_object_set_new(fields, "cursor", json_integer(revision->cursor));
	json_object_set_new(fields, "parent_cursor", json_integer(revision->parent_cursor));
	json_object_set_new(fields, "aborted", json_boolean(revision->aborted));
	json_object_set_new(fields, "tags", json_of_tags(revision));
	json_object_set_new(fields, "path", json_of_text(revision->path));
	json_object_set_new(fields, "gap", json_of_text(revision->gap));
	return fields;
}

static bool
run_log(Shell *shell, const Call *call, GError **error)
{
	Revision *current = workspace_here(shell->workspace, error);
	if (!current)
		return false;
	GPtrArray *all = current->module->revisions;
	g_autoptr(GPtrArray) listed =
	    call_option(call, "--all") ? g_ptr_array_ref(all) : revision_ancestry(current);
	if (out_is_json(call->out)) {
		json_t *revisions = json_array();
		for (guint i = 0; i < listed->len; i++)
			json_array_append_new(revisions, json_of_revision(listed->pdata[i], current));
		out_field(call->out, "revisions", revisions);
		return true;
	}
	print_table(call->out, listed, current);
	if (listed->len < all->len)
		out_styled(call->out, STYLE_FAINT, "and %s ahead or on other branches: :log --all\n",
		           words_count(all->len - listed->len, "revision").text);
	return true;
}

static const CommandOption log_options[] = {
	{ "--all", NULL, "list every branch, and what was undone" },
	{ 0 },
};

const Command command_log = {
	.name = "log",
	.topic = TOPIC_HISTORY,
	.usage = ":log [--all]",
	.summary = "List the revisions that led here",
	.help = "Lists each revision with its pass, and its instructions, copies and collectives once that "
	        "pass is\n"
	        "finished. A star marks the current one.",
	.example = ":run dce\n:log",
	.options = log_options,
	.run = run_log,
};

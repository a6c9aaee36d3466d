/* :bisect */
#include "repl/model/words.h"
#include "repl/shell/command.h"

typedef enum { UNTRIED, HOLDS, FAILS, SKIPPED } Verdict;

/* Positions are along `line`. */
typedef struct {
	Shell *shell;
	const char *command;
	GPtrArray *line;
	Verdict *verdicts;
	int64_t good,
	    bad; /* the last known to hold before `bad`, or -1; the first known to fail, or past the end */
	char *failure, *skip_reason;
	int64_t tried;
} Search;

static const Revision *
revision_at(const Search *search, int64_t position)
{
	return search->line->pdata[position];
}

static bool
try_at(Search *search, int64_t position, GError **error)
{
	hlo_progress("trying revisions", (guint64)search->tried++, 0);
	Workspace *ws = search->shell->workspace;
	/* A revision that cannot be read says nothing about the command. */
	if (hlo_interrupted(error) ||
	    !workspace_goto(ws, revision_ref(revision_at(search, position)), error) ||
	    !workspace_module(ws, error))
		return false;
	g_autoptr(GError) failure = NULL;
	bool holds = shell_try(search->shell, search->command, &failure);
	if (hlo_interrupted(error))
		return false;
	if (holds) {
		search->verdicts[position] = HOLDS;
		search->good = position;
	} else if (g_error_matches(failure, HLO_ERROR, HLO_ERROR_UNDECIDED)) {
		search->verdicts[position] = SKIPPED;
		g_free(search->skip_reason);
		search->skip_reason = g_strdup(failure->message);
	} else {
		search->verdicts[position] = FAILS;
		search->bad = position;
		g_free(search->failure);
		search->failure = g_strdup(failure->message);
	}
	return true;
}

/* The untried position between `good` and `bad` that is nearest to `aim`, or -1. */
static int64_t
nearest_untried(const Search *search, int64_t aim)
{
	for (int64_t distance = 0; aim + distance < search->bad || aim - distance > search->good;
	     distance++) {
		if (aim + distance < search->bad && search->verdicts[aim + distance] == UNTRIED)
			return aim + distance;
		if (aim - distance > search->good && search->verdicts[aim - distance] == UNTRIED)
			return aim - distance;
	}
	return -1;
}

static bool
search_by_halves(Search *search, GError **error)
{
	while (search->bad - search->good > 1) {
		int64_t position = nearest_untried(search, (search->good + search->bad) / 2);
		if (position < 0)
			break;
		if (!try_at(search, position, error))
			return false;
	}
	return true;
}

/* Passes undo each other's work, so only this finds the first failure for certain. */
static bool
search_in_order(Search *search, GError **error)
{
	for (int64_t position = 0; position < search->bad; position++)
		if (!try_at(search, position, error))
			return false;
	return true;
}

static void
add_fields(const Search *search, Output *out)
{
	bool found = search->bad < search->line->len;
	const Revision *bad = found ? revision_at(search, search->bad) : NULL;
	out_field(out, "revision", bad ? json_integer(bad->number) : json_null());
	out_field(out, "pass", json_of_text(bad ? bad->pass : NULL));
	out_field(out, "earliest",
	          bad ? json_integer(revision_at(search, search->good + 1)->number) : json_null());
	out_field(out, "failure", json_of_text(search->failure));
	out_field(out, "tried", json_integer(search->tried));
	json_t *skipped = json_array();
	for (guint i = 0; i < search->line->len; i++)
		if (search->verdicts[i] == SKIPPED)
			json_array_append_new(skipped, json_integer(revision_at(search, i)->number));
	out_field(out, "skipped", skipped);
}

static char *
label_at(const Search *search, int64_t position)
{
	const Revision *revision = revision_at(search, position);
	return workspace_label(search->shell->workspace, revision, revision->cursor);
}

static void
print_skips(const Search *search, Output *out)
{
	int64_t skipped = 0;
	for (int64_t i = 0; i < search->bad; i++)
		skipped += search->verdicts[i] == SKIPPED;
	if (skipped)
		out_text(out, "%s could not be checked, such as: %s\n", words_count(skipped, "revision").text,
		         search->skip_reason);
}

static bool
report(const Search *search, Output *out, GError **error)
{
	add_fields(search, out);
	bool found = search->bad < search->line->len;
	if (!found && search->good < 0) {
		g_set_error(error, HLO_ERROR, HLO_ERROR_UNDECIDED, "no revision could be checked: %s",
		            search->skip_reason);
		return false;
	}
	g_autofree char *last = label_at(search, found ? search->bad : search->good);
	if (search->bad == 0)
		return hlo_fail(error, "the command fails already at %s: %s", last, search->failure);
	if (!found) {
		out_text(out, "it never fails, and holds at %s\n", last);
	} else if (search->good + 1 == search->bad) {
		out_text(out, "it first fails at %s: %s\n", last, search->failure);
	} else {
		g_autofree char *first = label_at(search, search->good + 1);
		out_text(out, "it first fails somewhere from %s to %s: %s\n", first, last, search->failure);
	}
	print_skips(search, out);
	return true;
}

static GPtrArray *
revisions_to_try(Workspace *ws, const char *from, GError **error)
{
	g_autoptr(GPtrArray) line = revision_ancestry(workspace_here(ws, NULL));
	RevisionRef first;
	guint position = 0;
	if (from && !workspace_resolve(ws, from, &first, error))
		return NULL;
	if (from && !g_ptr_array_find(line, workspace_revision(ws, first), &position)) {
		hlo_set_error(error, "%s does not lead to the current revision; :log lists those that do",
		              from);
		return NULL;
	}
	g_ptr_array_remove_range(line, 0, position);
	return g_steal_pointer(&line);
}

static bool
run_bisect(Shell *shell, const Call *call, GError **error)
{
	Workspace *ws = shell->workspace;
	g_autoptr(GPtrArray) line =
	    workspace_here(ws, error) ? revisions_to_try(ws, call_option(call, "--from"), error) : NULL;
	if (!line)
		return false;
	RevisionRef home = workspace_current(ws);
	g_autofree Verdict *verdicts = g_new0(Verdict, line->len);
	Search search = { .shell = shell,
		          .command = call->rest,
		          .line = line,
		          .verdicts = verdicts,
		          .good = -1,
		          .bad = line->len };
	bool ok =
	    call_option(call, "--halve") ? search_by_halves(&search, error) : search_in_order(&search, error);
	bool returned = workspace_goto(ws, home, ok ? error : NULL);
	ok = ok && returned && report(&search, call->out, error);
	g_free(search.failure);
	g_free(search.skip_reason);
	return ok;
}

static const CommandOption bisect_options[] = {
	{ "--from", "REV", "start there, not at revision 1" },
	{ "--halve", NULL, "try few revisions, trusting that the command goes on failing once it has" },
	{ 0 },
};

const Command command_bisect = {
	.name = "bisect",
	.topic = TOPIC_HISTORY,
	.usage = ":bisect [--from REV] [--halve] COMMAND",
	.summary = "Find the first revision at which a command fails",
	.help = "Runs COMMAND at the revisions that lead to the current one, and comes back here.\n"
	        "A revision that it cannot check is skipped, and the answer may then be a range.",
	.example = ":bisect :assert count op=copy <= 10\n:bisect --halve :check 1",
	.min_args = 1,
	.max_args = ANY_ARGS,
	.options = bisect_options,
	.traits = TAKES_COMMAND,
	.complete = { COMPLETE_COMMAND },
	.run = run_bisect,
};

#include "repl/model/questions/bisect.h"

/* The position to try next, or -1. Passes undo each other's work, so only trying all in order finds the first
 * failure for certain. */
static int64_t
next_position(const BisectAnswer *answer, bool halve)
{
	if (!halve)
		return answer->n_tried < answer->bad ? answer->n_tried : -1;
	if (answer->bad - answer->good <= 1)
		return -1;
	int64_t middle = (answer->good + answer->bad) / 2;
	for (int64_t up = middle, down = middle; up < answer->bad || down > answer->good; up++, down--) {
		if (up < answer->bad && answer->verdicts[up] == BISECT_UNTRIED)
			return up;
		if (down > answer->good && answer->verdicts[down] == BISECT_UNTRIED)
			return down;
	}
	return -1;
}

static void
record_verdict(BisectAnswer *answer, int64_t position, const GError *failure)
{
	if (!failure) {
		answer->verdicts[position] = BISECT_HOLDS;
		answer->good = position;
	} else if (g_error_matches(failure, HLO_ERROR, HLO_ERROR_UNDECIDED)) {
		answer->verdicts[position] = BISECT_SKIPPED;
		g_free(answer->skip_reason);
		answer->skip_reason = g_strdup(failure->message);
	} else {
		answer->verdicts[position] = BISECT_FAILS;
		answer->bad = position;
		g_free(answer->failure);
		answer->failure = g_strdup(failure->message);
	}
}

static bool
search(Workspace *ws, BisectQuestion question, uint64_t n_commits, BisectAnswer *answer, GError **error)
{
	for (int64_t position; (position = next_position(answer, question.halve)) >= 0;) {
		hlo_progress("trying revisions", (guint64)answer->n_tried++, 0);
		/* A revision that cannot be read says nothing about the test. */
		if (!workspace_pass_by(ws, answer->revisions->pdata[position], n_commits, error) ||
		    !workspace_module(ws, error))
			return false;
		g_autoptr(GError) failure = NULL;
		question.holds(question.data, &failure);
		if (hlo_interrupted(error))
			return false;
		record_verdict(answer, position, failure);
	}
	return true;
}

bool
ask_bisect(Workspace *ws, BisectQuestion question, BisectAnswer *answer, GError **error)
{
	Revision *home = workspace_here(ws, error);
	Revision *first = home ? workspace_resolve(ws, question.from ? question.from : "1", error) : NULL;
	if (!first)
		return false;
	*answer = (BisectAnswer){ .revisions = revision_ancestry(home), .good = -1 };
	guint n_before;
	if (!g_ptr_array_find(answer->revisions, first, &n_before))
		return hlo_fail(error, "%s does not lead to the current revision; :log lists those that do",
		                question.from);
	g_ptr_array_remove_range(answer->revisions, 0, n_before);
	answer->bad = answer->revisions->len;
	answer->verdicts = g_new0(BisectVerdict, answer->revisions->len);

	uint64_t n_commits = workspace_count_commits(ws);
	bool searched = search(ws, question, n_commits, answer, error);
	return workspace_pass_by(ws, home, n_commits, searched ? error : NULL) && searched;
}

void
bisect_answer_clear(BisectAnswer *answer)
{
	g_clear_pointer(&answer->revisions, g_ptr_array_unref);
	g_free(answer->verdicts);
	g_free(answer->failure);
	g_free(answer->skip_reason);
}

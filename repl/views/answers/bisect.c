#include "repl/views/answers/history.h"

static const Revision *
revision_at(const BisectAnswer *answer, int64_t position)
{
	return answer->revisions->pdata[position];
}

static char *
label_at(const Workspace *ws, const BisectAnswer *answer, int64_t position)
{
	return workspace_label(ws, revision_at(answer, position), revision_at(answer, position)->cursor);
}

bool
out_bisect(Output *out, const Workspace *ws, const BisectAnswer *answer, GError **error)
{
	const Revision *bad = answer->failure ? revision_at(answer, answer->bad) : NULL;
	json_t *skipped = json_array();
	int64_t n_skipped_before = 0;
	for (guint i = 0; i < answer->revisions->len; i++) {
		if (answer->verdicts[i] != BISECT_SKIPPED)
			continue;
		json_array_append_new(skipped, json_integer(revision_at(answer, i)->number));
		n_skipped_before += i < answer->bad;
	}
	out_field(out, "revision", bad ? json_integer(bad->number) : json_null());
	out_field(out, "pass", json_of_text(bad ? bad->pass : NULL));
	out_field(out, "earliest",
	          bad ? json_integer(revision_at(answer, answer->good + 1)->number) : json_null());
	out_field(out, "failure", json_of_text(answer->failure));
	out_field(out, "tried", json_integer(answer->n_tried));
	out_field(out, "skipped", skipped);

	if (!bad && answer->good < 0) {
		g_set_error(error, HLO_ERROR, HLO_ERROR_UNDECIDED, "no revision could be checked: %s",
		            answer->skip_reason);
		return false;
	}
	g_autofree char *last = label_at(ws, answer, bad ? answer->bad : answer->good);
	if (answer->bad == 0)
		return hlo_fail(error, "the command fails already at %s: %s", last, answer->failure);
	if (!bad) {
		out_text(out, "it never fails, and holds at %s\n", last);
	} else if (answer->good + 1 == answer->bad) {
		out_text(out, "it first fails at %s: %s\n", last, answer->failure);
	} else {
		g_autofree char *first = label_at(ws, answer, answer->good + 1);
		out_text(out, "it first fails somewhere from %s to %s: %s\n", first, last, answer->failure);
	}
	if (n_skipped_before)
		out_text(out, "%s could not be checked, such as: %s\n",
		         words_count(n_skipped_before, "revision").text, answer->skip_reason);
	return true;
}

#include "repl/views/answers/layout.h"
#include "repl/views/source/groups.h"

static const UsualLength usual = { 10, "--all" };

static void
out_totals(Output *out, const char *key, const Table *totals)
{
	if (totals->rows->len && !table_row(totals, 0)->minor)
		out_text(out, "\n");
	out_table(out, key, totals, usual);
}

void
out_copies(Output *out, const CopiesAnswer *answer)
{
	CopyTotals totals = answer->totals;
	if (answer->unexplained)
		out_note(out, "%s", answer->unexplained->message);
	out_text(out, "%s, moving %s\n", words_count(totals.count, "copy").text,
	         words_bounded_bytes(totals.bytes, totals.bounds).text);
	out_field(out, "count", json_integer(totals.count));
	out_field(out, "bytes", json_integer(totals.bytes));
	json_add_bounds(out_object(out), "bytes", totals.bounds);
	if (!out_groups(out, &answer->groups, usual))
		out_table(out, "copies", answer->rows, usual);
	if (bounds_are_open(totals.bounds))
		out_styled(out, STYLE_FAINT,
		           "?: no upper bound is known; a loop of unknown trip count counts as one trip, and "
		           "an unbounded size as 0\n");
	if (answer->groups.by != BY_INSTRUCTION && !out_is_json(out))
		return;
	out_totals(out, "by_cause", answer->by_cause);
	out_totals(out, "by_source", answer->by_source);
}

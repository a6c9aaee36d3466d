/* The :diff of two runs. */
#include "repl/views/source/answers.h"

void
out_run_diff(Output *out, const RunDiff *answer)
{
	const DiffAnswer *diff = answer->diff;
	out_styled(out, STYLE_NAME, "%s -> %s\n", diff->pair->before_label, diff->pair->after_label);
	out_text(out, "%s\n", words_outcome(&diff->before, &diff->after, false));
	out_field(out, "flags", answer->flags ? json_of_table(answer->flags) : json_null());
	for (guint i = 0; answer->flags && i < answer->flags->rows->len; i++) {
		const Cell *cells = table_row(answer->flags, i)->cells;
		const char *before = cells[FLAG_BEFORE].text, *after = cells[FLAG_AFTER].text;
		out_styled(out, STYLE_CHANGED, "flag --%s: %s -> %s\n", cells[FLAG_NAME].text,
		           before ? before : "the default", after ? after : "the default");
	}
	out_grouping(out, &answer->groups);
	if (answer->groups.rows)
		out_table(out, "rows", answer->groups.rows, (UsualLength){ 10, "--all" });
	out_table(out, "collectives", answer->collectives, (UsualLength){ 5, "--all" });
}

void
out_other_programs(Output *out, const FolderPair *folders)
{
	if (folders->unoptimised)
		out_styled(
		    out, STYLE_WARNING,
		    "one was not compiled to the end, so these are the programs before optimisation\n");
	out_table(out, "programs", folders->programs, (UsualLength){ 5, "--all" });
	int64_t n_same = 0;
	for (guint i = 0; i < folders->programs->rows->len; i++)
		n_same += table_row(folders->programs, i)->minor;
	if (n_same)
		out_styled(out, STYLE_FAINT, "%s the same totals in both\n",
		           n_same == 1
		               ? "1 other program has"
		               : hlo_intern_printf("%s have", words_count(n_same, "other program").text));
}

#include "repl/views/answers/looking.h"
#include "repl/views/answers/replication.h"
#include "repl/views/source/groups.h"

static void
print_flags(Output *out, const CollectivesAnswer *answer)
{
	out_text(out, "\n");
	for (guint i = 0; i < answer->flags->len; i++) {
		const CollectiveFlag *flag = &g_array_index(answer->flags, CollectiveFlag, i);
		out_styled(out, flag->may_hang ? STYLE_ERROR : STYLE_WARNING,
		           flag->may_hang ? "may hang " : "redundant");
		out_text(out, "  %s\n", flag->text);
	}
	if (answer->flags->len == 0)
		out_text(out,
		         "none is known to be redundant, and none runs under a condition that may differ%s\n",
		         answer->assumed ? " (assumed)" : "");
}

void
out_collectives(Output *out, const CollectivesAnswer *answer, bool with_rows)
{
	bool any = answer->rows->rows->len > 0;
	out_axis(out, &answer->question);
	bool grouped = out_groups(out, &answer->groups, rows_for(out));
	if ((with_rows && !grouped) || out_is_json(out))
		out_table(out, "collectives", answer->rows, rows_for(out));
	if (any)
		print_flags(out, answer);
	if (any && answer->groups.by != BY_INSTRUCTION && !out_is_json(out))
		return;
	out_text(out, any ? "\n" : "the entry runs no collectives\n");
	out_table(out, "by_kind", answer->by_kind, rows_for(out));
	out_text(out, "%s", any ? "\n" : "");
	out_table(out, "by_group_shape", answer->by_group_shape, rows_for(out));
}

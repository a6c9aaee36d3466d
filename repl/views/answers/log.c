#include "repl/views/answers/history.h"

void
out_log(Output *out, const LogAnswer *answer)
{
	out_table(out, "revisions", answer->revisions, ALL_ROWS);
	if (answer->n_left_out)
		out_styled(out, STYLE_FAINT, "and %s ahead or on other branches: :log --all\n",
		           words_count(answer->n_left_out, "revision").text);
}

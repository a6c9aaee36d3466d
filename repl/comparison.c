#include "repl/comparison.h"

#include "repl/words.h"

static const struct {
	const char *symbol, *words;
	bool below, equal, above; /* where the count may lie */
} comparisons[] = {
	{ "==", "exactly", false, true, false },   { "=", "exactly", false, true, false },
	{ "!=", "other than", true, false, true }, { "<", "fewer than", true, false, false },
	{ "<=", "at most", true, true, false },    { ">", "more than", false, false, true },
	{ ">=", "at least", false, true, true },
};

bool
comparison_assert(const Call *call, int64_t count, const char *noun, GError **error)
{
	const char *symbol = call->args[call->n_args - 2];
	size_t row = 0;
	while (row < G_N_ELEMENTS(comparisons) && strcmp(comparisons[row].symbol, symbol) != 0)
		row++;
	if (row == G_N_ELEMENTS(comparisons))
		return hlo_fail(
		    error, "'%s' is no comparison; end with one of == != < <= > >=, a space and a number",
		    symbol);
	int64_t bound;
	if (!parse_int(call->args[call->n_args - 1], "the count", 0, INT64_MAX, &bound, error))
		return false;

	out_field(call->out, "count", json_integer(count));
	if ((count < bound && comparisons[row].below) || (count == bound && comparisons[row].equal) ||
	    (count > bound && comparisons[row].above))
		return true;
	return hlo_fail(error, "assertion failed: found %s, expected %s %s", words_count(count, noun).text,
	                comparisons[row].words, words_number(bound).text);
}

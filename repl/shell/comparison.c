#include "repl/shell/comparison.h"

#include "ir/graph/query.h"

enum { BELOW = 1, EQUAL = 2, ABOVE = 4 };

static const struct {
	const char *symbol, *words;
	unsigned allowed; /* where the count may lie */
} comparisons[] = {
	{ "==", "exactly", EQUAL },
	{ "=", "exactly", EQUAL },
	{ "!=", "other than", BELOW | ABOVE },
	{ "<", "fewer than", BELOW },
	{ "<=", "at most", BELOW | EQUAL },
	{ ">", "more than", ABOVE },
	{ ">=", "at least", EQUAL | ABOVE },
};

/* "1,024 flops", "at least 1,024 flops", "0 to 1,024 flops". Without a noun, it is a share. */
static Words
words_found(Bounds bounds, const char *noun)
{
	if (bounds_are_exact(bounds))
		return noun ? words_amount(bounds.least, noun) : words_share(bounds.least);
	Words words;
	if (!noun)
		g_snprintf(words.text, sizeof words.text, "%s to %s", words_share(bounds.least).text,
		           words_share(bounds.most).text);
	else if (bounds_are_open(bounds))
		g_snprintf(words.text, sizeof words.text, "at least %s",
		           words_amount(bounds.least, noun).text);
	else
		g_snprintf(words.text, sizeof words.text, "%s to %s", words_figure(bounds.least).text,
		           words_amount(bounds.most, noun).text);
	return words;
}

static bool
compare(const Call *call, double found, Bounds bounds, double limit, const char *noun, const char *advice,
        GError **error)
{
	const char *symbol = call->args[call->n_args - 2];
	size_t row = 0;
	while (row < G_N_ELEMENTS(comparisons) && strcmp(comparisons[row].symbol, symbol) != 0)
		row++;
	if (row == G_N_ELEMENTS(comparisons))
		return hlo_fail(
		    error, "'%s' is no comparison; end with one of == != < <= > >=, a space and a number",
		    symbol);

	out_field(call->out, noun ? "count" : "share", noun ? json_of_figure(found) : json_real(found));
	const char *relation = noun ? comparisons[row].words : symbol;
	Words wanted = noun ? words_figure(limit) : words_share(limit);
	unsigned possible = (limit > bounds.least ? BELOW : 0) | (bounds.most > limit ? ABOVE : 0) |
	                    (bounds.least <= limit && limit <= bounds.most ? EQUAL : 0);
	if (!(possible & ~comparisons[row].allowed))
		return true;
	if (!(possible & comparisons[row].allowed))
		return hlo_fail(error, "assertion failed: found %s, expected %s %s",
		                words_found(bounds, noun).text, relation, wanted.text);
	g_set_error(error, HLO_ERROR, HLO_ERROR_UNDECIDED,
	            "assertion not proved: found %s, %s, and expected %s %s; %s",
	            words_found(bounds, noun).text,
	            !noun                     ? "since some time matches no instruction"
	            : bounds_are_open(bounds) ? "which is only a lower bound"
	                                      : "depending on which branches run",
	            relation, wanted.text, advice);
	return false;
}

bool
comparison_assert(const Call *call, int64_t count, const char *noun, GError **error)
{
	if (hlo_module_missing_part(call->module))
		return comparison_assert_total(call, (double)count, bounds_at_least((double)count), noun,
		                               "this module is a fragment", error);
	int64_t bound;
	return parse_int(call->args[call->n_args - 1], "the count", 0, INT64_MAX, &bound, error) &&
	       compare(call, (double)count, bounds_exactly((double)count), (double)bound, noun, "", error);
}

bool
comparison_assert_total(const Call *call, double counted, Bounds bounds, const char *noun, const char *advice,
                        GError **error)
{
	double limit;
	json_add_bounds(out_object(call->out), "count", bounds);
	return parse_amount(call->args[call->n_args - 1], &limit, error) &&
	       compare(call, counted, bounds, limit, noun, advice, error);
}

bool
comparison_assert_share(const Call *call, Bounds share, GError **error)
{
	const char *typed = call->args[call->n_args - 1];
	char *end;
	double percent = g_ascii_strtod(typed, &end);
	if (end == typed || !g_str_equal(end, "%") || !(percent >= 0 && percent <= 100))
		return hlo_fail(error, "'%s' is no share; write one from 0%% to 100%%", typed);
	return compare(call, share.least, share, percent / 100, NULL, ":time says how to mend that", error);
}

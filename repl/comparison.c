#include "repl/comparison.h"

#include <math.h>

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

static bool
compare(const Call *call, double found, double bound, const char *noun, GError **error)
{
	const char *symbol = call->args[call->n_args - 2];
	size_t row = 0;
	while (row < G_N_ELEMENTS(comparisons) && strcmp(comparisons[row].symbol, symbol) != 0)
		row++;
	if (row == G_N_ELEMENTS(comparisons))
		return hlo_fail(
		    error, "'%s' is no comparison; end with one of == != < <= > >=, a space and a number",
		    symbol);

	out_field(call->out, "count", json_of_figure(found));
	if ((found < bound && comparisons[row].below) || (found == bound && comparisons[row].equal) ||
	    (found > bound && comparisons[row].above))
		return true;
	return hlo_fail(error, "assertion failed: found %s, expected %s %s", words_amount(found, noun).text,
	                comparisons[row].words, words_figure(bound).text);
}

bool
comparison_assert(const Call *call, int64_t count, const char *noun, GError **error)
{
	int64_t bound;
	return parse_int(call->args[call->n_args - 1], "the count", 0, INT64_MAX, &bound, error) &&
	       compare(call, (double)count, (double)bound, noun, error);
}

/* 1 for "" or "B", 1000 for "K" or "KB", 1024 for "KiB", and so on; 0 for anything else. */
static double
unit_size(const char *unit)
{
	static const char prefixes[] = "KMGTP";
	const char *prefix = *unit ? strchr(prefixes, *unit == 'k' ? 'K' : *unit) : NULL;
	double power = prefix ? (double)(prefix - prefixes + 1) : 0;
	unit += prefix != NULL;
	if (prefix && strcmp(unit, "iB") == 0)
		return pow(1024, power);
	return !*unit || strcmp(unit, "B") == 0 ? pow(1000, power) : 0;
}

bool
parse_amount(const char *text, double *amount, GError **error)
{
	char *unit = NULL;
	double number = g_ascii_strtod(text, &unit);
	*amount = round(number * unit_size(unit));
	if (!g_ascii_isdigit(text[0]) || unit_size(unit) == 0 || !isfinite(*amount))
		return hlo_fail(error, "'%s' is no amount; write one like 4096, 2e9, 2G or 1.5GiB", text);
	return true;
}

bool
comparison_assert_amount(const Call *call, double amount, const char *noun, GError **error)
{
	double bound;
	return parse_amount(call->args[call->n_args - 1], &bound, error) &&
	       compare(call, amount, bound, noun, error);
}

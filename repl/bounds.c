#include "repl/bounds.h"

Words
words_bounded(double counted, Bounds bounds, Words (*spell)(double figure))
{
	if (bounds_are_exact(bounds))
		return spell(bounds.least);
	Words words = { "?" };
	if (!bounds_are_open(bounds))
		g_snprintf(words.text, sizeof words.text, "%s to %s",
		           bounds.least > 0 ? spell(bounds.least).text : "0", spell(bounds.most).text);
	else if (counted > 0)
		g_snprintf(words.text, sizeof words.text, "%s+?", spell(counted).text);
	return words;
}

Words
words_size(double bytes)
{
	return bytes <= LARGEST_INTEGER_FIGURE ? words_bytes((int64_t)bytes) : words_amount(bytes, "byte");
}

Words
words_bounded_bytes(int64_t counted, Bounds bounds)
{
	return words_bounded((double)counted, bounds, words_size);
}

Words
words_runs(RunCount runs)
{
	return words_bounded((double)runs.count, runs.bounds, words_figure);
}

void
json_add_bounds(json_t *object, const char *key, Bounds bounds)
{
	if (!json_object_get(object, "bounds"))
		json_object_update_new(object, json_pack("{s:b, s:{}}", "exact", true, "bounds"));
	if (bounds_are_exact(bounds))
		return;
	json_object_set_new(object, "exact", json_false());
	json_object_set_new(json_object_get(object, "bounds"), key,
	                    json_pack("{s:o, s:o}", "least", json_of_figure(bounds.least), "most",
	                              bounds_are_open(bounds) ? json_null() : json_of_figure(bounds.most)));
}

void
out_bounds(Output *out, const char *key, Bounds bounds)
{
	json_auto_t *fields = json_object();
	json_add_bounds(fields, key, bounds);
	out_field(out, "exact", json_incref(json_object_get(fields, "exact")));
	out_field(out, "bounds", json_incref(json_object_get(fields, "bounds")));
}

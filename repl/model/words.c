#include "repl/model/words.h"

#include <math.h>

#include "ir/types/layout_words.h"

enum { LARGEST_SPELLED_OUT = 999999 };

Words
words_number(int64_t number)
{
	char digits[32];
	int length = g_snprintf(digits, sizeof digits, "%" PRId64, number);
	Words words = { 0 };
	char *next = words.text;
	for (int i = 0; i < length; i++) {
		if (i > 0 && digits[i - 1] != '-' && (length - i) % 3 == 0)
			*next++ = ',';
		*next++ = digits[i];
	}
	return words;
}

static char *
plural(const char *noun)
{
	int stem = (int)strlen(noun) - 1;
	if (g_str_has_suffix(noun, "leaf"))
		return g_strdup_printf("%.*sves", stem, noun);
	if (stem > 0 && noun[stem] == 'y' && !strchr("aeou", noun[stem - 1]))
		return g_strdup_printf("%.*sies", stem, noun);
	bool hisses = g_str_has_suffix(noun, "s") || g_str_has_suffix(noun, "ch");
	return g_strconcat(noun, hisses ? "es" : "s", NULL);
}

static Words
with_noun(Words number, const char *noun)
{
	g_autofree char *nouns = plural(noun);
	Words words;
	g_snprintf(words.text, sizeof words.text, "%s %s", number.text,
	           strcmp(number.text, "1") == 0 ? noun : nouns);
	return words;
}

Words
words_count(int64_t count, const char *noun)
{
	return with_noun(words_number(count), noun);
}

Words
words_figure(double figure)
{
	if (figure <= LARGEST_INTEGER_FIGURE)
		return words_number((int64_t)figure);
	Words words;
	g_snprintf(words.text, sizeof words.text, "%.2e", figure);
	return words;
}

Words
words_amount(double amount, const char *noun)
{
	return with_noun(words_figure(amount), noun);
}

Words
words_bytes(int64_t bytes)
{
	static const char *const units[] = { "KiB", "MiB", "GiB", "TiB", "PiB", "EiB" };
	if (bytes > -1024 && bytes < 1024)
		return words_count(bytes, "byte");
	double amount = (double)bytes / 1024;
	size_t unit = 0;
	for (; ABS(amount) >= 1024; unit++)
		amount /= 1024;
	Words words;
	int decimals = amount == (double)(int64_t)amount || ABS(amount) >= 100 ? 0 : 1;
	g_snprintf(words.text, sizeof words.text, "%.*f %s", decimals, amount, units[unit]);
	return words;
}

char *
words_leaf_index(const HloShape *shape, size_t leaf)
{
	GString *text = g_string_new(NULL);
	hlo_leaf_index_append(text, shape, leaf);
	return g_string_free(text, FALSE);
}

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

Words
words_traffic(double bytes)
{
	return bytes > 0 && bytes <= LARGEST_INTEGER_FIGURE ? words_size(bytes) : words_figure(bytes);
}

Words
words_share(double share)
{
	Words words = { "<0.1%" };
	if (share == 0 || share >= 0.0005)
		g_snprintf(words.text, sizeof words.text, "%.*f%%", share > 0, 100 * share);
	return words;
}

/* Three digits, in the largest unit that leaves a whole part. Each unit is a thousand of the one before. */
static Words
words_in_units(double figure, const char *const *units)
{
	for (; figure >= 999.5 && units[1]; units++)
		figure /= 1000;
	Words words;
	g_snprintf(words.text, sizeof words.text, "%.*f%s", (figure < 99.95) + (figure < 9.995), figure,
	           *units);
	return words;
}

Words
words_time(double picoseconds)
{
	return picoseconds < 1000
	           ? (picoseconds > 0 ? (Words){ "<1 ns" } : (Words){ "0" })
	           : words_in_units(picoseconds / 1000, (const char *[]){ " ns", " us", " ms", " s", NULL });
}

Words
words_rate(double per_second)
{
	return words_in_units(per_second, (const char *[]){ "", " k", " M", " G", " T", " P", " E", NULL });
}

Words
words_operations(double figure)
{
	return figure > LARGEST_INTEGER_FIGURE || figure <= LARGEST_SPELLED_OUT ? words_figure(figure)
	                                                                        : words_rate(figure);
}

static const char *
line_or_scope(HloProvenance provenance)
{
	bool is_users = provenance.stack && !hlo_frame_lead(provenance.stack)->in_library;
	return !is_users && provenance.scope ? provenance.scope : hlo_provenance_line(provenance);
}

const char *
words_source(HloProvenance provenance)
{
	const char *place = line_or_scope(provenance);
	return place && hlo_provenance_is_inferred(provenance) ? hlo_intern_printf("%s (inferred)", place)
	                                                       : place;
}

const char *
words_source_aside(HloProvenance provenance)
{
	const char *place = line_or_scope(provenance);
	return place && hlo_provenance_is_inferred(provenance) ? hlo_intern_printf("%s, inferred", place)
	                                                       : place;
}

const char *
words_inference(HloProvenance provenance)
{
	static const char *const relations[] = {
		[HLO_FROM_CONTENTS] = "which it holds", [HLO_FROM_REPLACED] = "which it replaced",
		[HLO_FROM_USER] = "which it feeds",     [HLO_FROM_OPERAND] = "which it reads",
		[HLO_FROM_CALLER] = "which calls it",
	};
	if (!hlo_provenance_is_inferred(provenance))
		return NULL;
	return hlo_intern_printf("from %%%s, %s", provenance.donor, relations[provenance.basis]);
}

json_t *
json_of_figure(double figure)
{
	return fabs(figure) > LARGEST_INTEGER_FIGURE ? json_real(figure) : json_integer((json_int_t)figure);
}

void
json_add_source(json_t *object, HloProvenance provenance)
{
	json_object_set_new(object, "source", json_of_text(hlo_provenance_line(provenance)));
	json_object_set_new(object, "source_inferred",
	                    json_boolean(provenance.stack && hlo_provenance_is_inferred(provenance)));
}

char *
name_without_quotes(const char *name)
{
	GString *bare = g_string_new(name);
	g_string_replace(bare, "'", "", 0);
	g_string_replace(bare, "\"", "", 0);
	return g_string_free(bare, FALSE);
}

bool
name_is_typed_as(const char *name, const char *typed)
{
	g_autofree char *wanted = name_without_quotes(typed), *bare = name_without_quotes(name);
	return g_str_equal(wanted, bare);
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

#include "repl/words.h"

#include "ir/metadata.h"
#include "ir/text/print.h"

enum { LONGEST_INSTR = 240, KEPT_ENDING = 60 };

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
words_instr_name(const HloInstr *instr)
{
	const HloModule *module = instr->computation->module;
	const HloInstr *first = hlo_module_first_named(module, instr->name);
	bool alone = !first || (first == instr && !hlo_instr_next_named(instr));
	if (alone || instr->computation == module->entry)
		return g_strconcat("%", instr->name, NULL);
	return g_strconcat(instr->computation->name, ":%", instr->name, NULL);
}

char *
words_source_line(const HloInstr *instr)
{
	HloSourceLine source = hlo_instr_metadata(instr).source;
	if (!source.file || !*source.file)
		return NULL;
	g_autofree char *file = g_path_get_basename(source.file);
	return source.line ? g_strdup_printf("%s:%" PRId64, file, source.line) : g_steal_pointer(&file);
}

void
out_instr(Output *out, Style style, const char *lead, const HloInstr *instr)
{
	if (out_is_json(out))
		return;
	g_autoptr(GString) line = g_string_new(NULL);
	hlo_instr_append(line, instr, HLO_PRINT_BRIEF);
	if (line->len > LONGEST_INSTR) {
		gssize cut = LONGEST_INSTR - KEPT_ENDING;
		g_string_erase(line, cut, (gssize)line->len - LONGEST_INSTR);
		g_string_insert(line, cut, " ... ");
	}
	out_styled(out, style, "%s%s\n", lead, line->str);
}

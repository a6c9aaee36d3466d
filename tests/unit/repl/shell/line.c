#include "repl/shell/line.h"

#include "repl/model/words.h"
#include "tests/support/test.h"

/* The words between bars, then any redirect. The command's name is one word. */
static void
check_split(const char *text, bool raw, const char *expected)
{
	g_auto(TypedLine) line = line_split(text);
	g_autofree char *path = line_take_redirect(&line, 1, raw);
	g_autoptr(GString) shown = g_string_new(NULL);
	for (size_t i = 0; i < line.words->len; i++)
		g_string_append_printf(shown, "%s%s", i ? "|" : "", line_word_text(&line, i));
	if (path)
		g_string_append_printf(shown, " TO %s", path);
	g_assert_cmpstr(shown->str, ==, expected);
}

TEST(line, splits_words)
{
	check_split(" a\t'b c' \"d\\\"e\" f\\ g\r", false, "a|b c|d\"e|f g");
	check_split("a t#0 '#' # the rest", false, "a|t#0|#");
	check_split("pin {1, 0} (f32[2], s32[]) x", false, "pin|{1, 0}|(f32[2], s32[])|x");
	check_split("find name=[a b", false, "find|name=[a|b");
	check_split("a ''", false, "a|");
}

TEST(line, finds_redirects)
{
	check_split("list > out", false, "list TO out");
	check_split("list >out", false, "list TO out");
	check_split("list > 'a b' # why", false, "list TO a b");
	check_split("list > 1.txt", false, "list TO 1.txt");
	check_split("list > '3'", false, "list TO 3");
	check_split("assert count > 3 > out", false, "assert|count|>|3 TO out");
}

TEST(line, leaves_other_arrows_alone)
{
	check_split("assert count op=copy > 3", false, "assert|count|op=copy|>|3");
	check_split("assert peak-bytes > 1.5GiB", false, "assert|peak-bytes|>|1.5GiB");
	check_split("assert count >= x", false, "assert|count|>=|x");
	check_split("echo a>b", false, "echo|a>b");
	check_split("echo '>' b", false, "echo|>|b");
	check_split("echo 'a > b'", false, "echo|a > b");
	check_split("echo a >", false, "echo|a|>");
}

TEST(line, raw_text_must_end_before_a_redirect)
{
	check_split("sql select a > b", true, "sql|select|a|>|b");
	check_split("sql select 'a; > b'", true, "sql|select|a; > b");
	check_split("sql select a; > b", true, "sql|select|a; TO b");
	check_split("sql 'select a' > b", true, "sql|select a TO b");
}

TEST(line, any_bytes_split_into_ordered_words)
{
	static const char alphabet[] = "a '\"\\>#([{}]);~/";
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < 5000; round++) {
		char text[12] = "c ";
		for (size_t i = 2; i + 1 < sizeof text; i++)
			text[i] = alphabet[g_rand_int_range(random, 0, sizeof alphabet)];
		g_auto(TypedLine) line = line_split(text);
		g_free(line_take_redirect(&line, 1, round % 2));
		size_t end = 0;
		for (size_t i = 0; i < line.words->len; i++) {
			g_assert_cmpuint(line_word(&line, i)->start, >=, end);
			end = line_word(&line, i)->end;
		}
		g_assert_cmpuint(end, <=, line.end);
	}
}

TEST(words, numbers_counts_and_sizes)
{
	g_assert_cmpstr(words_number(41881).text, ==, "41,881");
	g_assert_cmpstr(words_number(-123).text, ==, "-123");
	g_assert_cmpstr(words_number(INT64_MIN).text, ==, "-9,223,372,036,854,775,808");
	g_assert_cmpstr(words_count(1, "copy").text, ==, "1 copy");
	g_assert_cmpstr(words_count(0, "copy").text, ==, "0 copies");
	g_assert_cmpstr(words_count(2, "array").text, ==, "2 arrays");
	g_assert_cmpstr(words_count(2, "pass").text, ==, "2 passes");
	g_assert_cmpstr(words_count(2, "leaf").text, ==, "2 leaves");
	g_assert_cmpstr(words_bytes(1023).text, ==, "1,023 bytes");
	g_assert_cmpstr(words_bytes(8192).text, ==, "8 KiB");
	g_assert_cmpstr(words_bytes(-1536).text, ==, "-1.5 KiB");
	g_assert_cmpstr(words_bytes(INT64_MAX).text, ==, "8 EiB");
}

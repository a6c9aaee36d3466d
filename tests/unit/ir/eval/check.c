/* The verdicts of :check, on pairs whose answer is known. */
#include "ir/eval/check/check.h"

#include "tests/support/test.h"

static void
assert_verdict(const char *before, const char *after, HloVerdict verdict, const char *words)
{
	g_autoptr(HloModule) first = test_module(before), second = test_module(after);
	g_autoptr(GError) error = NULL;
	HloCheck check = hlo_check_modules(first, second, NULL, NULL, NULL, &error);
	g_assert_cmpstr(hlo_verdict_name(check.verdict), ==, hlo_verdict_name(verdict));
	assert_contains(error ? error->message : "", words);
}

static char *
read_half(const char *name, const char *half)
{
	g_autofree char *relative = g_strdup_printf("tests/data/checks/%s.%s.hlo", name, half);
	g_autofree char *path = test_source_path(relative);
	char *text = NULL;
	g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
	return text;
}

TEST(check, programs_that_differ)
{
	static const struct {
		const char *name;
		HloVerdict verdict;
		const char *words;
	} pairs[] = {
		{ "ascent-bf16", HLO_DIFFERENT, "%constant.3 is the first" },
		{ "large-index", HLO_DIFFERENT, "%lim is the first" },
		{ "lost-precision", HLO_DIFFERENT, "result[" },
		{ "masked", HLO_DIFFERENT, "%y is the first" },
		{ "mostly-nan", HLO_NOT_CHECKED, "result#0[0] was always NaN" },
		{ "nan-result", HLO_DIFFERENT, "%y is the first" },
		{ "no-device-count", HLO_NOT_CHECKED, "on how many replicas %r runs" },
		{ "no-trips", HLO_DIFFERENT, "%bad is the first" },
		{ "rare-branch", HLO_DIFFERENT, "%bad is the first" },
		{ "small-update", HLO_DIFFERENT, "%lr is the first" },
		{ "unused-bf16", HLO_DIFFERENT, "%c is the first" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
		g_autofree char *a = read_half(pairs[i].name, "a"), *b = read_half(pairs[i].name, "b");
		assert_verdict(a, b, pairs[i].verdict, pairs[i].words);
		if (!g_str_equal(pairs[i].name, "mostly-nan"))
			assert_verdict(a, a, HLO_SAME, "");
	}
}

#define XYZ(type)                                                                                            \
	"ENTRY e { x = " type "[4096] parameter(0) y = " type "[4096] parameter(1) z = " type                \
	"[4096] parameter(2) "

TEST(check, allows_what_rounding_explains)
{
	assert_verdict(XYZ("f32") "r = add(add(x, y), z) }", XYZ("f32") "s = add(x, add(y, z)) }", HLO_SAME,
	               "");
	assert_verdict(
	    XYZ("bf16") "r = multiply(add(x, y), z) }",
	    XYZ("bf16") "a = f32[4096] convert(x) b = f32[4096] convert(y) c = f32[4096] convert(z) "
	                "s = bf16[4096] convert(multiply(add(a, b), c)) }",
	    HLO_SAME, "");
	/* Two signs that make up for each other are no difference. */
	assert_verdict(XYZ("f32") "a = negate(x) b = negate(y) r = multiply(a, b) }",
	               XYZ("f32") "a = copy(x) b = copy(y) r = multiply(a, b) }", HLO_SAME, "");
}

TEST(check, rounding_that_was_meant_is_not_the_same)
{
	assert_verdict(XYZ("f32") "k = f32[] constant(12582912) c = f32[4096] broadcast(k), dimensions={} r "
	                          "= subtract(add(x, c), c) }",
	               XYZ("f32") "s = copy(x) }", HLO_NOT_CHECKED, "too much to call the same");
}

/* The names share nothing, so only the results can show it. */
TEST(check, tolerance_follows_each_value)
{
	assert_verdict(
	    XYZ("f32") "h = bf16[4096] convert(x) r = tuple(h, y) }",
	    XYZ("f32") "g = bf16[4096] convert(x) k = bf16[4096] convert(y) w = f32[4096] convert(k) "
	               "s = tuple(g, w) }",
	    HLO_DIFFERENT, "result#1[");
}

TEST(check, tries_ties)
{
	assert_verdict(XYZ("f32") "r = compare(x, y), direction=GT }",
	               XYZ("f32") "r = compare(x, y), direction=GE }", HLO_DIFFERENT, "%r is the first");
	assert_verdict(XYZ("f32") "r = round-nearest-afz(x) }", XYZ("f32") "r = round-nearest-even(x) }",
	               HLO_DIFFERENT, "%r is the first");
}

TEST(check, tries_what_is_not_finite_where_a_module_tests_for_it)
{
	assert_verdict(XYZ("f32") "p = is-finite(x) r = select(p, x, y) }",
	               XYZ("f32") "p = is-finite(x) r = select(p, x, z) }", HLO_DIFFERENT, "result[");
	assert_verdict(XYZ("f32") "p = compare(x, x), direction=NE r = select(p, y, x) }",
	               XYZ("f32") "p = compare(x, x), direction=NE r = select(p, z, x) }", HLO_DIFFERENT,
	               "result[");
}

TEST(check, tries_integers_of_every_width)
{
	assert_verdict(XYZ("s64") "r = copy(x) }",
	               XYZ("s64") "n = s32[4096] convert(x) s = s64[4096] convert(n) }", HLO_DIFFERENT,
	               "result[");
}

#define UPDATE(rate)                                                                                         \
	XYZ("f32")                                                                                           \
	"k = f32[] constant(" rate ") b = f32[4096] broadcast(k), dimensions={} "                            \
	"u = multiply(y, b) r = add(x, u) }"

TEST(check, sees_an_update_that_vanishes_in_a_sum)
{
	assert_verdict(UPDATE("1e-8"), UPDATE("-1e-8"), HLO_DIFFERENT, "%k is the first");
	assert_verdict(UPDATE("1e-30"), UPDATE("-1e-30"), HLO_DIFFERENT, "%k is the first");
}

#define GUARDED(last)                                                                                        \
	"ENTRY e { n = u32[] parameter(0) x = f32[4] parameter(1) "                                          \
	"p = compare(multiply(n, n), u32[] constant(1522756)), direction=EQ " last " }"
#define BRANCHES(op)                                                                                         \
	"t { a = f32[4] parameter(0) b = " op "(a) } f { c = f32[4] parameter(0) } " GUARDED(                \
	    "r = f32[4] conditional(p, x, x), true_computation=t, false_computation=f")

TEST(check, names_what_it_could_not_reach)
{
	assert_verdict(BRANCHES("negate"), BRANCHES("abs"), HLO_NOT_CHECKED,
	               "%t, a branch of %r in the second");
	assert_verdict(GUARDED("v = negate(x) r = select(p, v, x)"),
	               GUARDED("v = abs(x) r = select(p, v, x)"), HLO_NOT_CHECKED, "never got past %r");
}

TEST(check, needs_no_run_of_what_no_argument_reaches)
{
	static const char text[] =
	    "t { a = f32[4] parameter(0) b = negate(a) } f { c = f32[4] parameter(0) } "
	    "ENTRY e { x = f32[4] parameter(0) r = f32[4] conditional(pred[] constant(false), "
	    "x, x), true_computation=t, false_computation=f }";
	assert_verdict(text, "ENTRY e { x = f32[4] parameter(0) }", HLO_SAME, "");
}

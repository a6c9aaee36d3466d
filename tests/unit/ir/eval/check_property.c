/* :check on random float programs: it misses no change, and faults no pass. */
#include "ir/eval/check/check.h"
#include "tests/support/builder.h"
#include "tests/support/evaluate.h"
#include "tests/support/pass_test.h"

enum { N_PROGRAMS = 60, N_STEPS = 10, N_SEEDS = 3 };

static const char *const binary[] = { "add", "subtract", "multiply", "maximum", "divide" };
static const char *const unary[] = { "tanh", "negate", "abs", "exponential", "sqrt" };
static const char *const constants[] = { "1", "0", "3", "1e-6", "-1e9" };
static const char *const types[] = { "f32", "bf16", "f16", "f64", "f32" };

/* Step `at` has `choice` out of five. Mostly it reads the step before, so that it bears on the result. */
static void
add_step(Builder *b, int at, int64_t choice)
{
	int x = at - 1, y = (int)builder_roll(b, at);
	g_string_append_printf(b->text,
	                       "k%d = f32[] constant(%s)\nc%d = f32[4,4] broadcast(k%d), dimensions={}\n", at,
	                       constants[choice], at, at);
	switch (builder_roll(b, 7)) {
	case 0: g_string_append_printf(b->text, "v%d = %s(v%d)\n", at, unary[choice], x); break;
	case 1: g_string_append_printf(b->text, "v%d = add(v%d, multiply(v%d, c%d))\n", at, x, y, at); break;
	case 2:
		g_string_append_printf(b->text,
		                       "p%d = compare(v%d, c%d), direction=GT\nv%d = select(p%d, v%d, v%d)\n",
		                       at, y, at, at, at, y, x);
		break;
	case 3:
		g_string_append_printf(b->text, "n%d = %s[4,4] convert(v%d)\nv%d = f32[4,4] convert(n%d)\n",
		                       at, types[choice], x, at, at);
		break;
	case 4:
		g_string_append_printf(
		    b->text, "v%d = dot(v%d, v%d), lhs_contracting_dims={%d}, rhs_contracting_dims={0}\n", at,
		    x, y, (int)choice % 2);
		break;
	default: g_string_append_printf(b->text, "v%d = %s(v%d, v%d)\n", at, binary[choice], x, y); break;
	}
}

/* The same program for one seed, but that step `changed` makes another choice. */
static char *
float_program(guint32 seed, int changed)
{
	g_auto(Builder) b = builder_new(seed);
	g_string_append(b.text, "ENTRY e {\nv0 = f32[4,4] parameter(0)\nv1 = f32[4,4] parameter(1)\n");
	for (int at = 2; at < N_STEPS; at++)
		add_step(&b, at, (builder_roll(&b, 5) + (at == changed)) % 5);
	return g_strconcat(b.text->str, "}\n", NULL);
}

static HloVerdict
verdict_on(const char *before, const char *after)
{
	g_autoptr(HloModule) first = test_module(before), second = test_module(after);
	return hlo_check_modules(first, second, NULL, NULL, NULL, NULL).verdict;
}

static bool
results_differ(const char *before, const char *after)
{
	for (uint64_t seed = 1; seed <= N_SEEDS; seed++) {
		g_autofree char *was = test_evaluated(before, &(HloEvalOptions){ .seed = seed });
		g_autofree char *is = test_evaluated(after, &(HloEvalOptions){ .seed = seed });
		/* The sign of a zero or of a NaN is no difference. */
		g_autoptr(GRegex) signs = g_regex_new("-(?=nan|0\\.0[, ])|(?<=-0)\\.0(?=[, ])", 0, 0, NULL);
		g_autofree char *a = g_regex_replace_literal(signs, was, -1, 0, "", 0, NULL);
		g_autofree char *b = g_regex_replace_literal(signs, is, -1, 0, "", 0, NULL);
		if (!g_str_equal(a, b))
			return true;
	}
	return false;
}

/* The next type after one of 16 bits is finer, and to round less than before is allowed. */
static bool
rounds_less(const char *before, int changed)
{
	g_autofree char *pattern = g_strdup_printf("n%d = b?f16", changed);
	return g_regex_match_simple(pattern, before, 0, 0);
}

TEST(check_property, a_change_of_the_result_is_never_the_same)
{
	size_t n_changed = 0, n_different = 0;
	for (guint32 seed = 0; seed < (g_test_slow() ? 50 : 1) * N_PROGRAMS; seed++) {
		g_autofree char *before = float_program(seed, 0);
		for (int changed = 2; changed < N_STEPS; changed++) {
			g_autofree char *after = float_program(seed, changed);
			if (rounds_less(before, changed) || !results_differ(before, after))
				continue;
			HloVerdict verdict = verdict_on(before, after);
			if (verdict == HLO_SAME)
				g_test_fail_printf("seed %u, step %d:\n%s%s", seed, changed, before, after);
			n_changed++;
			n_different += verdict == HLO_DIFFERENT;
		}
	}
	g_test_message("%zu of %zu changes were shown to differ", n_different, n_changed);
	g_assert_cmpuint(n_different, >, n_changed * 9 / 10);
}

TEST(check_property, no_pass_is_different)
{
	size_t n_same = 0;
	for (guint32 seed = 0; seed < (g_test_slow() ? 50 : 1) * N_PROGRAMS; seed++) {
		g_autofree char *before = float_program(seed, 0), *text = g_strdup(before);
		for (const Pass *const *pass = pass_all(); *pass; pass++) {
			g_autoptr(HloModule) module = test_module(text);
			g_autoptr(Trace) trace = pass_run(*pass, module, NULL, NULL);
			g_assert_nonnull(trace);
			g_free(text);
			text = test_saved(module);
		}
		HloVerdict verdict = verdict_on(before, text);
		if (verdict == HLO_DIFFERENT)
			g_test_fail_printf("seed %u:\n%s%s", seed, before, text);
		n_same += verdict == HLO_SAME && !g_str_equal(before, text);
	}
	g_assert_cmpuint(n_same, >, N_PROGRAMS * 3 / 4);
}

/* Holds the passes that do arithmetic to the evaluator, bit for bit, on the corner values of every type. */
#include <math.h>

#include "ir/types/element.h"
#include "ir/verify/verify.h"
#include "tests/support/evaluate.h"
#include "tests/support/pass_test.h"

static const double corners[] = { 0,     -0.0, 1,   -1,    0.5,      -1.5,      3,  7,
	                          1e-44, 200,  6e4, -3e38, INFINITY, -INFINITY, NAN };
static const int64_t whole_corners[] = { 0,   1,    -1,    2,         -2,        3,         7,        -8,
	                                 127, -128, 32767, INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN };

/* x and y are arrays of this many elements, in which each corner meets each. */
enum { N_CORNERS = G_N_ELEMENTS(corners), N_PAIRS = N_CORNERS * N_CORNERS };

static void
append_corners(GString *text, const char *name, HloType type, size_t period)
{
	g_string_append_printf(text, "%s = T[N] constant({", name);
	for (size_t i = 0; i < N_PAIRS; i++) {
		uint64_t element[2];
		size_t corner = i / period % N_CORNERS;
		if (hlo_types[type].kind < HLO_CLASS_FLOAT) {
			hlo_element_set_int(type, element, 0, whole_corners[corner]);
		} else {
			hlo_element_set_double(hlo_component_type(type), element, 0, corners[corner]);
			hlo_element_set_double(hlo_component_type(type), element, 1,
			                       corners[(corner + i / 7) % N_CORNERS]);
		}
		hlo_element_append(g_string_append(text, i ? ", " : ""), type, element, 0);
	}
	g_string_append(text, "})\n");
}

/* In `lines`, T is the type and N the length of x and y. NULL if the type does not allow them. */
static char *
program(const char *header, const char *lines, HloType type)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_string_printf(text,
	                "HloModule m%s\n"
	                "sum { a = T[] parameter(0) b = T[] parameter(1) c = add(a, b) }\n"
	                "ENTRY e {\n",
	                header);
	append_corners(text, "x", type, 1);
	append_corners(text, "y", type, N_CORNERS);
	g_string_append_printf(text, "%s\n}", lines);
	g_autofree char *typed = g_strconcat(hlo_types[type].name, "[", NULL),
	                *length = g_strdup_printf("[%d", N_PAIRS);
	g_string_replace(text, "T[", typed, 0);
	g_string_replace(text, "[N", length, 0);
	g_autofree char *refusal = test_read_error(text->str);
	g_autoptr(HloModule) module = refusal ? NULL : test_module(text->str);
	return module && hlo_require_valid(module, "test", NULL) ? g_strdup(text->str) : NULL;
}

/* The sign of a NaN is no part of a result. */
static char *
result_of(const char *text)
{
	g_autofree char *printed = test_evaluated(text, NULL);
	GString *result = g_string_new(printed);
	g_string_replace(result, "-nan", "nan", 0);
	return g_string_free(result, false);
}

/* Gives the number of types for which the pass changed the program. */
static size_t
assert_exact_in_every_type(const char *pass, const char *header, const char *lines)
{
	size_t n_changed = 0;
	for (HloType type = 0; hlo_types[type].kind != HLO_CLASS_OTHER; type++) {
		g_autofree char *text = program(header, lines, type);
		g_autoptr(Trace) trace = text ? test_run_pass(pass, text) : NULL;
		if (!trace || trace->n_steps == 0)
			continue;
		g_autofree char *saved = test_saved(trace->module);
		g_autofree char *before = result_of(text), *after = result_of(saved);
		if (g_str_has_prefix(before, "cannot evaluate"))
			continue;
		n_changed++;
		if (!g_str_equal(before, after))
			g_test_fail_printf("%s changes the result in %s of: %s", pass, hlo_types[type].name,
			                   lines);
	}
	return n_changed;
}

#define FILLED(value) "k = T[] constant(" value ")  ks = T[N] broadcast(k), dimensions={}  "

TEST(corner_values, algsimp_keeps_every_bit)
{
	static const char *const cases[] = {
		FILLED("0") "r = tuple(add(x, ks), subtract(x, ks), multiply(x, ks), maximum(x, ks), "
		            "minimum(x, ks))",
		FILLED("-0.0") "r = tuple(add(x, ks), subtract(x, ks))",
		FILLED("1") "r = tuple(multiply(x, ks), divide(x, ks), power(x, ks), minimum(x, ks))",
		FILLED("inf") "r = tuple(minimum(x, ks), maximum(x, negate(ks)))",
		FILLED("-inf") "r = maximum(x, ks)",
		FILLED("0") "r = tuple(and(x, ks), or(x, ks), xor(x, ks), xor(x, x), not(not(x)))",
		FILLED("0") "r = tuple(shift-left(x, ks), shift-right-arithmetic(x, ks), "
		            "shift-right-logical(x, ks))",
		FILLED("-0.0") "z = T[N,1] reshape(x)  r = reduce(z, k), dimensions={1}, to_apply=sum",
		"r = subtract(x, x)",
		"r = compare(x, x), direction=EQ",
		"r = tuple(maximum(x, x), minimum(x, x))",
		"r = tuple(maximum(maximum(x, y), y), minimum(x, minimum(x, y)), maximum(maximum(x, y), x))",
		"r = negate(negate(x))",
		"r = abs(negate(x))",
		"r = abs(abs(x))",
		"r = tuple(add(x, negate(y)), subtract(y, negate(x)))",
		"r = tuple(floor(floor(x)), ceil(ceil(x)), round-nearest-afz(round-nearest-afz(x)))",
		"r = tuple(real(complex(x, y)), imag(complex(x, y)))",
		("z = T[0] slice(x), slice={[0:0]}  r = dot(z, z), lhs_contracting_dims={0}, "
		 "rhs_contracting_dims={0}"),
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		g_assert_cmpuint(assert_exact_in_every_type("algsimp", "", cases[i]), >, 0);
}

TEST(corner_values, converts_merge_only_if_nothing_is_lost)
{
	static const char *const middles[] = { "s4", "u8", "s32", "u64", "f16", "bf16", "f32", "f64" };
	for (size_t i = 0; i < G_N_ELEMENTS(middles); i++) {
		g_autoptr(GString) lines = g_string_new(NULL), ends = g_string_new(NULL);
		g_string_printf(lines, "m = %s[N] convert(x)\n", middles[i]);
		for (HloType last = 0; hlo_types[last].kind != HLO_CLASS_OTHER; last++) {
			g_string_append_printf(lines, "c%d = %s[N] convert(m)\n", last, hlo_types[last].name);
			g_string_append_printf(ends, "%sc%d", last ? ", " : "", last);
		}
		g_string_append_printf(lines, "r = tuple(%s)", ends->str);
		g_assert_cmpuint(assert_exact_in_every_type("algsimp", "", lines->str), >, 0);
	}
}

TEST(corner_values, folded_constants_read_back)
{
	static const char *const cases[] = { "r = add(x, y)", "r = multiply(x, y)", "r = divide(x, y)",
		                             "r = negate(x)" };
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		g_assert_cmpuint(assert_exact_in_every_type("constant_folding", "", cases[i]), >, 0);
}

TEST(corner_values, complex_formulas_on_infinities_are_left_to_the_backend)
{
	static const char *const roots[] = { "divide(one, far)", "exponential(far)", "abs(far)",
		                             "dot(one, far)" };
	for (size_t i = 0; i < G_N_ELEMENTS(roots); i++) {
		g_autofree char *text = g_strdup_printf(
		    "ENTRY e { one = c64[] constant((1, 1))  far = c64[] constant((-inf, 1))  r = %s }",
		    roots[i]);
		g_autoptr(Trace) trace = test_run_pass("constant_folding", text);
		assert_declined(trace, "r", "not finite");
	}
}

/* Doubling is exact, so here the product must be the sum. */
TEST(corner_values, a_redundant_sum_of_two_is_exact)
{
	const char *lines = "r = T[N] all-reduce(x), replica_groups={}, to_apply=sum";
	g_assert_cmpuint(assert_exact_in_every_type("all-reduce-simplifier", ", replica_count=2", lines), >,
	                 25);
}

/* Which matches are certain. */
#include "history/match/match.h"
#include "tests/support/test.h"

/* The certain matches as "before>after". Parameters are left out. */
static void
assert_certain(const char *before_text, const char *after_text, const char *expected)
{
	g_autoptr(HloModule) before = test_module(before_text);
	g_autoptr(HloModule) after = test_module(after_text);
	g_autoptr(Matching) matching = matching_new(before, after);
	g_autoptr(GString) found = g_string_new(NULL);
	HLO_EACH_COMPUTATION (computation, after)
		HLO_EACH_INSTR (instr, computation)
			if (instr->op != HLO_PARAMETER && matching_is_certain(matching, instr))
				g_string_append_printf(found, "%s%s>%s", found->len ? " " : "",
				                       matching->source[instr->id]->name, instr->name);
	g_assert_cmpstr(found->str, ==, expected);
}

#define ENTRY(body) "ENTRY e { x = f32[2] parameter(0)  y = f32[2] parameter(1)  " body " }"

TEST(certainty, reading_the_same_value_is_not_enough)
{
	assert_certain(ENTRY("e = f32[2] exponential(x)  ROOT d = f32[2] divide(e, e)"),
	               ENTRY("n = f32[2] negate(x)  a = f32[2] add(n, x)  ROOT r = f32[2] exponential(a)"),
	               "");
}

TEST(certainty, a_changed_opcode_keeps_its_place_with_or_without_its_name)
{
	const char *before = ENTRY("s = f32[2] sine(x)  a = f32[2] add(s, y)  ROOT t = f32[2] tanh(a)");
	assert_certain(before,
	               ENTRY("s = f32[2] sine(x)  a = f32[2] subtract(s, y)  ROOT t = f32[2] tanh(a)"),
	               "s>s a>a t>t");
	assert_certain(before,
	               ENTRY("u = f32[2] sine(x)  v = f32[2] subtract(u, y)  ROOT w = f32[2] tanh(v)"),
	               "s>u a>v t>w");
}

TEST(certainty, two_operands_may_make_up_for_each_other)
{
	assert_certain(ENTRY("a = f32[2] negate(x)  b = f32[2] sine(y)  ROOT m = f32[2] multiply(a, b)"),
	               ENTRY("c = f32[2] copy(x)  n = f32[2] negate(y)  s = f32[2] sine(n)"
	                     " ROOT m = f32[2] multiply(c, s)"),
	               "m>m");
}

TEST(certainty, a_name_given_again_is_another_instruction)
{
	assert_certain(ENTRY("n = f32[2] negate(x)  ROOT r = f32[2] multiply(n, y)"),
	               ENTRY("m = f32[2] multiply(x, y)  ROOT n = f32[2] negate(m)"), "");
}

TEST(certainty, it_passes_into_a_fusion)
{
	assert_certain(ENTRY("s = f32[2] sine(x)  a = f32[2] add(s, y)  ROOT t = f32[2] tanh(a)"),
	               "f { p = f32[2] parameter(0)  q = f32[2] parameter(1)  s1 = f32[2] sine(q)"
	               " ROOT a1 = f32[2] add(s1, p) }" ENTRY(
	                   "u = f32[2] fusion(y, x), kind=kLoop, calls=f  ROOT t1 = f32[2] tanh(u)"),
	               "s>s1 a>a1 t>t1");
}

#include "tests/support/pass_test.h"

TEST(cse, merges_constants_and_all_that_follows)
{
	const char *text = "HloModule m\n"
	                   "ENTRY main {\n"
	                   "  x = f32[] parameter(0)\n"
	                   "  one = f32[] constant(1)\n"
	                   "  unit = f32[] constant(1.0)\n"
	                   "  a = f32[] add(x, one), metadata={op_name=\"a\"}\n"
	                   "  b = f32[] add(unit, x), metadata={op_name=\"b\"}\n"
	                   "  c = f32[] subtract(x, a)\n"
	                   "  d = f32[] subtract(b, x)\n"
	                   "  ROOT r = f32[] multiply(c, d)\n"
	                   "}\n";
	g_autoptr(Trace) trace = test_run_pass("cse", text);
	assert_outline(trace, "main", "x one a(x,one) c(x,a) d(a,x) r(c,d)");
}

TEST(cse, tells_constants_apart_by_their_bits)
{
	const char *text = "HloModule m\n"
	                   "ENTRY main {\n"
	                   "  plus = f32[] constant(0)\n  minus = f32[] constant(-0)\n"
	                   "  big = f32[99] constant({...})\n  other = f32[99] constant({...})\n"
	                   "  ROOT r = (f32[], f32[], f32[99], f32[99]) tuple(plus, minus, big, other)\n"
	                   "}\n";
	g_autoptr(Trace) trace = test_run_pass("cse", text);
	g_assert_cmpuint(trace->n_steps, ==, 0);
}

TEST(cse, compares_callees_by_what_they_compute)
{
	const char *text =
	    "HloModule m\n"
	    "f { a = f32[] parameter(0)\n b = f32[] parameter(1)\n ROOT s = f32[] subtract(a, b) }\n"
	    "g { d = f32[] parameter(1)\n c = f32[] parameter(0)\n ROOT t = f32[] subtract(c, d) }\n"
	    "h { e = f32[] parameter(0)\n i = f32[] parameter(1)\n ROOT u = f32[] subtract(i, e) }\n"
	    "ENTRY main {\n"
	    "  x = f32[] parameter(0)\n  y = f32[] parameter(1)\n"
	    "  p = f32[] call(x, y), to_apply=f\n"
	    "  q = f32[] call(x, y), to_apply=g\n"
	    "  w = f32[] call(x, y), to_apply=h\n"
	    "  ROOT r = f32[] clamp(p, q, w)\n"
	    "}\n";
	g_autoptr(Trace) trace = test_run_pass("cse", text);
	assert_outline(trace, "main", "x y p(x,y) w(x,y) r(p,p,w)");
}

TEST(cse, says_what_keeps_twins_apart)
{
	const char *text =
	    "HloModule m, is_scheduled=true\n"
	    "ENTRY main {\n"
	    "  x = f32[2,2]{1,0} parameter(0)\n"
	    "  zero = f32[] constant(0)\n"
	    "  plain = f32[2,2]{1,0} negate(x), sharding={replicated}, frontend_attributes={group=\"0\"}\n"
	    "  turned = f32[2,2]{0,1} negate(x)\n"
	    "  sharded = f32[2,2]{1,0} negate(x), sharding={devices=[2,1]0,1}\n"
	    "  tagged = f32[2,2]{1,0} negate(x), sharding={replicated}, frontend_attributes={group=\"1\"}\n"
	    "  ordered = f32[2,2]{1,0} negate(x), control-predecessors={zero}\n"
	    "  roll = f32[] rng(zero, zero), distribution=rng_normal\n"
	    "  ROOT again = f32[] rng(zero, zero), distribution=rng_normal\n"
	    "}\n";
	g_autoptr(Trace) trace = test_run_pass("cse", text);
	g_assert_cmpuint(trace->n_steps, ==, 0);
	assert_declined(trace, "turned", "like %plain, but has another layout");
	assert_declined(trace, "sharded", "another sharding");
	assert_declined(trace, "tagged", "frontend attributes");
	assert_declined(trace, "ordered", "control dependencies");
	assert_declined(trace, "again", "like %roll, but it has a side effect");
}

TEST(cse, ignores_layouts_that_were_never_assigned)
{
	const char *text = "ENTRY e {\n"
	                   "  x = f32[2,2]{1,0} parameter(0)\n"
	                   "  rows = f32[2,2]{1,0} negate(x)\n"
	                   "  columns = f32[2,2]{0,1} negate(x)\n"
	                   "  seen = f32[2,2]{0,1} negate(x)\n"
	                   "  flat = f32[4] bitcast(seen)\n"
	                   "  ROOT sum = f32[2,2] add(rows, columns)\n"
	                   "}\n";
	g_autoptr(Trace) trace = test_run_pass("cse", text);
	assert_outline(trace, "e", "x rows(x) seen(x) flat(seen) sum(rows,rows)");
}

TEST(cse, reads_a_repeated_fusion_output_once)
{
	const char *text = "HloModule m\n"
	                   "body { a = f32[] parameter(0)\n n = f32[] negate(a)\n m = f32[] negate(a)\n"
	                   "  ROOT outs = (f32[], f32[]) tuple(n, m) }\n"
	                   "ENTRY main {\n"
	                   "  x = f32[] parameter(0)\n"
	                   "  f = (f32[], f32[]) fusion(x), kind=kLoop, calls=body\n"
	                   "  first = f32[] get-tuple-element(f), index=0\n"
	                   "  second = f32[] get-tuple-element(f), index=1\n"
	                   "  ROOT r = f32[] add(first, second)\n"
	                   "}\n";
	g_autoptr(Trace) trace = test_run_pass("cse", text);
	assert_outline(trace, "main", "x f(x) first(f) r(first,first)");
}

TEST(cse, keeps_an_annotation_that_only_one_twin_has)
{
	const char *text = "HloModule m\n"
	                   "ENTRY main {\n"
	                   "  x = f32[2] parameter(0)\n"
	                   "  a = f32[2] negate(x)\n"
	                   "  b = f32[2] negate(x), sharding={devices=[2]0,1}\n"
	                   "  ROOT r = f32[2] add(a, b)\n"
	                   "}\n";
	g_autoptr(Trace) trace = test_run_pass("cse", text);
	assert_outline(trace, "main", "x a(x) r(a,a)");
	g_assert_nonnull(hlo_instr_sharding(test_instr(trace->module, "a")));
}

TEST(cse, merges_async_pairs_whole_and_filled_constants)
{
	const char *text = "HloModule m\n"
	                   "ENTRY main {\n"
	                   "  x = f32[20] constant(0)\n  y = f32[20] constant(0)\n  z = f32[20] constant(1)\n"
	                   "  s = (f32[20], f32[20], u32[]) copy-start(x)\n"
	                   "  t = (f32[20], f32[20], u32[]) copy-start(y)\n"
	                   "  d = f32[20] copy-done(s)\n"
	                   "  e = f32[20] copy-done(t)\n"
	                   "  ROOT r = f32[20] clamp(d, e, z)\n"
	                   "}\n";
	g_autoptr(Trace) trace = test_run_pass("cse", text);
	assert_outline(trace, "main", "x z s(x) d(s) r(d,d,z)");
}

TEST(cse, merges_into_the_earliest_twin_as_its_table_grows)
{
	enum { COUNT = 300 };
	g_autoptr(GString) text = g_string_new("HloModule m\nENTRY main {\n");
	for (int i = 0; i < 2 * COUNT; i++)
		g_string_append_printf(text, "  c%d = s32[] constant(%d)\n", i, i < COUNT ? i : i % 7);
	for (int i = 0; i < 3 * COUNT; i++)
		g_string_append_printf(text, "  a%d = s32[] add(c%d, c0)\n", i, i % COUNT);
	for (int i = 0; i < 5 * COUNT; i++)
		g_string_append_printf(text, "  s%d = s32[] subtract(a%d, c0)\n", i, i % (3 * COUNT));
	for (int i = 0; i < 9 * COUNT; i++)
		g_string_append_printf(text, "  k%d = s32[] constant(%d)\n", i, i);
	g_string_append(text, "}\n");
	g_autoptr(Trace) trace = test_run_pass("cse", text->str);
	g_assert_cmpuint(trace->module->n_instrs, ==, (size_t)11 * COUNT);
	g_assert_true(test_instr(trace->module, "s9")->operands[0] == test_instr(trace->module, "a9"));
}

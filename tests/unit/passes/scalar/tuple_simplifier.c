#include "tests/support/pass_test.h"

TEST(tuple_simplifier, sees_through_nested_tuples)
{
	const char *text = "HloModule m\n"
	                   "ENTRY main {\n"
	                   "  x = f32[] parameter(0)\n  y = s32[] parameter(1)\n"
	                   "  inner = (f32[], s32[]) tuple(x, y)\n"
	                   "  outer = ((f32[], s32[])) tuple(inner)\n"
	                   "  pair = (f32[], s32[]) get-tuple-element(outer), index=0\n"
	                   "  last = s32[] get-tuple-element(pair), index=1\n"
	                   "  ROOT r = s32[] negate(last)\n"
	                   "}\n";
	g_autoptr(Trace) trace = test_run_pass("tuple-simplifier", text);
	assert_outline(trace, "main", "x y r(y)");
}

TEST(tuple_simplifier, reuses_a_tuple_only_if_whole_and_in_order)
{
	const char *text = "HloModule m\n"
	                   "ENTRY main {\n"
	                   "  p = (f32[], f32[]) parameter(0)\n"
	                   "  a = f32[] get-tuple-element(p), index=0\n"
	                   "  b = f32[] get-tuple-element(p), index=1\n"
	                   "  same = (f32[], f32[]) tuple(a, b)\n"
	                   "  swapped = (f32[], f32[]) tuple(b, a)\n"
	                   "  part = (f32[]) tuple(a)\n"
	                   "  ROOT r = ((f32[], f32[]), (f32[], f32[]), (f32[])) tuple(same, swapped, part)\n"
	                   "}\n";
	g_autoptr(Trace) trace = test_run_pass("tuple-simplifier", text);
	assert_outline(trace, "main", "p a(p) b(p) swapped(b,a) part(a) r(p,swapped,part)");
	assert_declined(trace, "swapped", "its element 0 is element 1 of %p");
	assert_declined(trace, "part", "%p has 2");
}

TEST(tuple_simplifier, keeps_shardings_and_layouts)
{
	const char *text =
	    "HloModule m\n"
	    "ENTRY main {\n"
	    "  x = f32[2,2]{1,0} parameter(0), sharding={replicated}\n"
	    "  n = f32[2,2]{1,0} negate(x)\n"
	    "  t = (f32[2,2]{1,0}, f32[2,2]{1,0}) tuple(x, n)\n"
	    "  split = f32[2,2]{1,0} get-tuple-element(t), index=0, sharding={devices=[2,1]0,1}\n"
	    "  turned = f32[2,2]{0,1} get-tuple-element(t), index=0\n"
	    "  moved = f32[2,2]{1,0} get-tuple-element(t), index=1, sharding={devices=[2,1]0,1}\n"
	    "  cast = f32[2,2]{1,0} bitcast(turned)\n"
	    "  ROOT r = f32[2,2]{1,0} clamp(split, cast, moved)\n"
	    "}\n";
	g_autoptr(Trace) trace = test_run_pass("tuple-simplifier", text);
	assert_declined(trace, "split", "%x has another sharding");
	assert_declined(trace, "turned", "%x has another layout");
	g_assert_cmpuint(trace->n_steps, ==, 1);
	g_assert_nonnull(hlo_instr_sharding(test_instr(trace->module, "n")));
}

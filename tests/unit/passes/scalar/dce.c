#include "tests/support/pass_test.h"

TEST(dce, removes_chains_and_their_callees_in_one_run)
{
	const char *text = "HloModule m\n"
	                   "inner { ROOT a = f32[] parameter(0) }\n"
	                   "outer { b = f32[] parameter(0)\n ROOT c = f32[] call(b), to_apply=inner }\n"
	                   "ENTRY main {\n"
	                   "  x = f32[] parameter(0)\n"
	                   "  spare = f32[] parameter(1)\n"
	                   "  minus = f32[] negate(x)\n"
	                   "  dead = f32[] call(minus), to_apply=outer\n"
	                   "  ROOT r = f32[] abs(x)\n"
	                   "}\n";
	g_autoptr(Trace) trace = test_run_pass("dce", text);
	assert_outline(trace, "main", "x spare r(x)");
	g_assert_cmpuint(trace->module->n_computations, ==, 1);
	g_assert_cmpuint(trace->n_steps, ==, 4);
}

TEST(dce, keeps_effects_control_edges_and_unknowns)
{
	const char *text = "HloModule m\n"
	                   "speak { v = f32[] parameter(0)\n t = token[] after-all()\n"
	                   "  ROOT say = token[] outfeed(v, t), outfeed_shape=f32[] }\n"
	                   "ENTRY main {\n"
	                   "  x = f32[] parameter(0)\n"
	                   "  loud = token[] call(x), to_apply=speak\n"
	                   "  first = f32[] negate(x)\n"
	                   "  new = f32[] frobnicate(x)\n"
	                   "  ROOT r = f32[] abs(x), control-predecessors={first}\n"
	                   "}\n";
	g_autoptr(Trace) trace = test_run_pass("dce", text);
	g_assert_cmpuint(trace->n_steps, ==, 0);
	assert_declined(trace, "loud", "it runs %say, which has a side effect");
	assert_declined(trace, "first", "control dependencies");
	assert_declined(trace, "new", "does not know");
}

TEST(dce, keeps_a_sharding_hint_while_its_operand_stays)
{
	const char *text =
	    "HloModule m\n"
	    "ENTRY main {\n"
	    "  x = f32[4] parameter(0)\n"
	    "  used = f32[4] negate(x)\n"
	    "  other = f32[4] negate(x)\n"
	    "  reader = f32[4] abs(other)\n"
	    "  hint = f32[4] custom-call(used), custom_call_target=\"Sharding\", sharding={replicated}\n"
	    "  idle = f32[4] custom-call(other), custom_call_target=\"Sharding\", sharding={replicated}\n"
	    "  ROOT r = f32[4] abs(used)\n"
	    "}\n";
	g_autoptr(Trace) trace = test_run_pass("dce", text);
	assert_outline(trace, "main", "x used(x) hint(used) r(used)");
	assert_declined(trace, "hint", "gives a sharding to %used");
}

TEST(dce, removes_both_halves_of_an_async_pair_in_one_step)
{
	const char *text = "HloModule m\n"
	                   "ENTRY main {\n"
	                   "  ROOT x = f32[4] parameter(0)\n"
	                   "  start = (f32[4], f32[4], u32[]) copy-start(x)\n"
	                   "  done = f32[4] copy-done(start)\n"
	                   "}\n";
	g_autoptr(Trace) trace = test_run_pass("dce", text);
	assert_outline(trace, "main", "x");
	g_assert_cmpuint(trace->n_steps, ==, 1);
}

static Trace *
run_on_fusion(const char *kind, const char *readers)
{
	g_autofree char *text =
	    g_strdup_printf("HloModule m\n"
	                    "body {\n"
	                    "  a = f32[] parameter(0)\n  b = s32[] parameter(1)\n"
	                    "  na = f32[] negate(a)\n  nb = s32[] negate(b)\n  ab = s32[] abs(b)\n"
	                    "  ROOT outs = (f32[], s32[], s32[]) tuple(na, nb, ab)\n"
	                    "}\n"
	                    "ENTRY main {\n"
	                    "  x = s32[] parameter(0)\n"
	                    "  y = f32[] convert(x)\n"
	                    "  f = (f32[], s32[], s32[]) fusion(y, x), kind=%s, calls=body\n"
	                    "  second = s32[] get-tuple-element(f), index=1\n"
	                    "  third = s32[] get-tuple-element(f), index=2\n"
	                    "  ROOT r = s32[] add(%s)\n"
	                    "}\n",
	                    kind, readers);
	return test_run_pass("dce", text);
}

TEST(dce, narrows_a_fusion_and_then_its_operands)
{
	g_autoptr(Trace) two = run_on_fusion("kLoop", "second, third");
	assert_outline(two, "body", "b nb(b) ab(b) outs(nb,ab)");
	assert_outline(two, "main", "x f(x) second(f) third(f) r(second,third)");
	g_assert_cmpint(hlo_instr_int(test_instr(two->module, "third"), HLO_ATTR_INDEX, -1), ==, 1);

	g_autoptr(Trace) one = run_on_fusion("kLoop", "third, third");
	assert_outline(one, "body", "b ab(b)");
	assert_outline(one, "main", "x f(x) r(f,f)");
}

TEST(dce, keeps_the_signature_of_a_custom_fusion)
{
	g_autoptr(Trace) trace = run_on_fusion("kCustom", "second, third");
	g_assert_cmpuint(trace->n_steps, ==, 0);
	assert_declined(trace, "f", "custom fusion");
}

TEST(dce, keeps_a_fused_side_effect_and_spare_operands)
{
	const char *text = "HloModule m\n"
	                   "loud { a = f32[] parameter(0)\n roll = f32[] rng(a, a), distribution=rng_normal\n"
	                   "  ROOT outs = (f32[], f32[]) tuple(a, roll) }\n"
	                   "short { b = f32[] parameter(0)\n ROOT n = f32[] negate(b) }\n"
	                   "ENTRY main {\n"
	                   "  x = f32[] parameter(0)\n"
	                   "  f = (f32[], f32[]) fusion(x), kind=kLoop, calls=loud\n"
	                   "  y = f32[] get-tuple-element(f), index=0\n"
	                   "  ROOT g = f32[] fusion(y, x), kind=kLoop, calls=short\n"
	                   "}\n";
	g_autoptr(Trace) trace = test_run_pass("dce", text);
	g_assert_cmpuint(trace->n_steps, ==, 0);
	assert_declined(trace, "f", "side effect");
}

#include "tests/support/meaning.h"
#include "tests/support/pass_test.h"

#define STATE "(s32[], s32[], s32[])"

/* A loop that counts %i up to `trips` and carries %a and %b. `body` ends in a root; `start` names their first
 * values, from %x, %y and %five. The module's result is %b. */
static Trace *
run_on_loop(const char *pass, int trips, const char *start, const char *body)
{
	g_autofree char *text = g_strdup_printf("HloModule m\n"
	                                        "body {\n"
	                                        "  s = " STATE " parameter(0)\n"
	                                        "  i = s32[] get-tuple-element(s), index=0\n"
	                                        "  a = s32[] get-tuple-element(s), index=1\n"
	                                        "  b = s32[] get-tuple-element(s), index=2\n"
	                                        "  one = s32[] constant(1)\n"
	                                        "  j = s32[] add(i, one)\n"
	                                        "  %s\n"
	                                        "}\n"
	                                        "more {\n"
	                                        "  t = " STATE " parameter(0)\n"
	                                        "  k = s32[] get-tuple-element(t), index=0\n"
	                                        "  n = s32[] constant(%d)\n"
	                                        "  ROOT less = pred[] compare(k, n), direction=LT\n"
	                                        "}\n"
	                                        "ENTRY main {\n"
	                                        "  x = s32[] parameter(0)\n  y = s32[] parameter(1)\n"
	                                        "  zero = s32[] constant(0)\n  five = s32[] constant(5)\n"
	                                        "  first = " STATE " tuple(zero, %s)\n"
	                                        "  loop = " STATE " while(first), condition=more, body=body\n"
	                                        "  ROOT last = s32[] get-tuple-element(loop), index=2\n"
	                                        "}\n",
	                                        body, trips, start);
	return test_run_pass(pass, text);
}

static Trace *
simplify(int trips, const char *start, const char *body)
{
	Trace *trace = run_on_loop("simplify-while-loops", trips, start, body);
	assert_steps_keep_meaning(trace);
	trace_seek(trace, trace->n_steps);
	return trace;
}

static const char accumulate[] = "sum = s32[] add(a, b)\n ROOT r = tuple(j, a, sum)";

TEST(simplify_loops, removes_a_loop_that_runs_once_or_never)
{
	g_autoptr(Trace) never = simplify(0, "x, y", accumulate);
	assert_outline(never, "main", "x y zero five first(zero,x,y) last(first)");
	g_autoptr(Trace) once = simplify(1, "x, y", accumulate);
	g_assert_cmpuint(once->module->n_computations, ==, 1);
	g_assert_cmpstr(trace_step(once, 1)->rule, ==, "runs-once");
}

TEST(simplify_loops, says_what_needs_each_element)
{
	g_autoptr(Trace) trace = simplify(3, "x, y", accumulate);
	g_assert_cmpuint(trace->n_steps, ==, 0);
	assert_declined(trace, "loop", "it runs 3 times");
	assert_declined(trace, "loop", "element 0 is not read after the loop, but the condition reads it");
	assert_declined(trace, "loop", "element 1 is not read after the loop, but element 2 depends on it");
}

TEST(simplify_loops, drops_an_element_that_feeds_only_itself)
{
	g_autoptr(Trace) trace =
	    simplify(3, "x, y", "c = s32[] add(a, b)\n d = s32[] add(b, i)\n ROOT r = tuple(j, c, d)");
	assert_outline(trace, "body", "s i(s) b(s) one j(i,one) d(b,i) r(j,d)");
}

TEST(simplify_loops, reads_an_unchanging_element_from_before_the_loop)
{
	g_autoptr(Trace) trace = simplify(3, "x, y", "ROOT r = tuple(j, a, b)");
	g_assert_cmpstr(trace->module->entry->root->name, ==, "y");
}

TEST(simplify_loops, merges_repeats_and_inlines_constants)
{
	g_autoptr(Trace) repeated =
	    simplify(3, "x, x", "sum = s32[] add(a, b)\n ROOT r = tuple(j, sum, sum)");
	g_assert_cmpstr(trace_step(repeated, 1)->rule, ==, "repeated-element");
	assert_outline(repeated, "main", "x y zero five first(zero,x) loop(first) last(loop)");

	g_autoptr(Trace) constant = simplify(3, "five, y", accumulate);
	assert_outline(constant, "body", "s i(s) five.1 b(s) one j(i,one) sum(five.1,b) r(j,sum)");
}

TEST(simplify_loops, keeps_what_a_side_effect_needs)
{
	const char *body = "roll = s32[] rng(i, a), distribution=rng_uniform\n c = s32[] negate(b)\n ROOT r "
	                   "= tuple(j, a, c)";
	g_autoptr(Trace) trace = run_on_loop("simplify-while-loops", 1, "x, y", body);
	g_assert_cmpuint(trace->n_steps, ==, 0);
	assert_declined(trace, "loop", "it runs %roll, which has a side effect");
	assert_declined(trace, "loop", "%roll depends on it");
}

TEST(simplify_loops, keeps_shardings_in_step_with_the_state)
{
	const char *body = "c = s32[] negate(b)\n ROOT r = tuple(j, a, c), "
	                   "sharding={{replicated}, {maximal device=0}, {maximal device=1}}";
	g_autoptr(Trace) trace = run_on_loop("simplify-while-loops", 3, "x, y", body);
	g_assert_cmpstr(hlo_instr_sharding(test_instr(trace->module, "r"))->text, ==,
	                "{{replicated}, {maximal device=1}}");
}

TEST(hoisting, moves_a_chain_and_keeps_its_last_value)
{
	const char *body = "square = s32[] multiply(a, a)\n more1 = s32[] add(square, one)\n"
	                   "sum = s32[] add(more1, b)\n ROOT r = tuple(j, a, sum)";
	g_autoptr(Trace) trace = run_on_loop("while-loop-invariant-code-motion", 3, "x, y", body);
	g_assert_cmpuint(trace->n_steps, ==, 1);
	assert_outline(trace, "main",
	               "x y zero five one.1 square.1(x,x) more1.1(square.1,one.1) first(zero,x,y,more1.1) "
	               "loop(first) last(loop)");
	assert_steps_keep_meaning(trace);
}

TEST(hoisting, leaves_effects_and_guards_what_a_loop_might_never_run)
{
	const char *body = "roll = s32[] rng(one, a), distribution=rng_uniform\n"
	                   "f = s32[] custom-call(a), custom_call_target=\"f\"\n"
	                   "ROOT r = tuple(roll, a, f)";
	g_autoptr(Trace) trace = run_on_loop("while-loop-invariant-code-motion", 3, "x, y", body);
	assert_declined(trace, "roll", "side effect");
	g_assert_cmpstr(test_instr(trace->module, "f.1")->computation->name, ==, "if_loop_runs");
	g_assert_cmpstr(test_instr(trace->module, "conditional")->operands[0]->name, ==, "less.1");
}

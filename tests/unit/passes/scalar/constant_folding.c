#include "tests/support/pass_test.h"

static const char constants[] = "HloModule m\n"
                                "ENTRY main {\n"
                                "  two = s32[] constant(2)\n"
                                "  twos = s32[3] broadcast(two), dimensions={}\n"
                                "  list = s32[3] constant({1, 2, 3})\n"
                                "  product = s32[3] multiply(list, twos)\n"
                                "  longer = s32[6] concatenate(product, list), dimensions={0}\n"
                                "  fours = s32[3] add(twos, twos)\n"
                                "  hidden = s32[30] constant({...})\n"
                                "  minus = s32[30] negate(hidden)\n"
                                "  roll = s32[] rng(two, two), distribution=rng_uniform\n"
                                "  ROOT r = tuple(longer, fours, minus, roll)\n"
                                "}\n";

TEST(constant_folding, folds_chains_and_says_what_it_cannot)
{
	g_autoptr(Trace) trace = test_run_pass("constant_folding", constants);
	g_autofree char *saved = test_saved(trace->module);
	assert_contains(saved, "constant({2, 4, 6, 1, 2, 3})");
	assert_declined(trace, "fours", "only broadcasts");
	assert_declined(trace, "minus", "leaves out the value of %hidden");
	assert_declined(trace, "roll", "side effect");
}

TEST(constant_folding, grows_no_constant_past_the_limit)
{
	json_auto_t *inputs = json_pack("{s:s}", "max-elements", "2");
	g_autoptr(Trace) trace = test_run_pass_with("constant_folding", constants, inputs);
	g_assert_cmpuint(trace->n_steps, ==, 1);
	assert_declined(trace, "longer", "6 elements, and --max-elements is 2");
}

TEST(constant_folding, leaves_what_backends_disagree_on)
{
	g_autoptr(Trace) trace =
	    test_run_pass("constant_folding", "ENTRY main {\n"
	                                      "  word = s32[] constant(7)\n"
	                                      "  nibbles = s4[8] bitcast-convert(word)\n"
	                                      "  wild = c64[] constant((nan, inf))\n"
	                                      "  tame = c64[] constant((1, 1))\n"
	                                      "  quotient = c64[] divide(wild, tame)\n"
	                                      "  square = c64[] multiply(tame, tame)\n"
	                                      "  lost = f32[] constant(nan)\n"
	                                      "  kept = f32[] constant(2)\n"
	                                      "  half = c64[] complex(lost, kept)\n"
	                                      "  ROOT r = tuple(nibbles, quotient, square, half)\n"
	                                      "}\n");
	g_assert_cmpuint(trace->n_steps, ==, 1);
	assert_declined(trace, "nibbles", "packed");
	assert_declined(trace, "quotient", "not finite");
	assert_declined(trace, "half", "(nan, nan)");
}

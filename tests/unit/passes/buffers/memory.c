#include "passes/buffers/memory.h"

#include "tests/support/test.h"

/* Also checks that the curve and the buffers agree with the peak. */
static int64_t
peak_of(const char *text)
{
	g_autoptr(HloModule) module = test_module(text);
	g_autoptr(AliasAnalysis) analysis = aliases_new(module, NULL);
	g_autoptr(Memory) memory = memory_new(analysis, NULL);
	int64_t alive = 0, highest = 0;
	for (guint i = 0; i < memory->at_peak->len; i++)
		alive += g_array_index(memory->at_peak, MemoryBuffer, i).bytes;
	for (size_t i = 0; i < memory->n_positions; i++)
		highest = MAX(highest, memory->curve[i]);
	g_assert_cmpint(alive, ==, memory->peak);
	g_assert_cmpint(highest, ==, memory->peak);
	g_assert_cmpint(memory->curve[memory->peak_position], ==, memory->peak);
	return memory->peak;
}

#define NEGATION "ENTRY e { x = s8[100] parameter(0) a = negate(x) }"
#define CHAIN                                                                                                \
	"ENTRY e { x = s8[100] parameter(0) a = s8[100] reverse(x), dimensions={0}\n b = s8[100] "           \
	"reverse(a), dimensions={0} c = s8[100] negate(b) }"

TEST(memory, only_an_elementwise_result_takes_its_operands_place)
{
	g_assert_cmpint(
	    peak_of("ENTRY e { x = s8[100] parameter(0) a = negate(x) b = negate(a) c = negate(b) }"), ==,
	    200);
	g_assert_cmpint(peak_of(CHAIN), ==, 300);
}

TEST(memory, each_result_of_a_sort_takes_its_operands_place)
{
	g_assert_cmpint(
	    peak_of(
	        "less { a = s8[] parameter(0) b = s8[] parameter(1) c = s32[] parameter(2)\n d = s32[] "
	        "parameter(3) "
	        "l = pred[] compare(a, b), direction=LT }\n"
	        "ENTRY e { keys = s8[100] iota(), iota_dimension=0\n at = s32[100] iota(), iota_dimension=0\n"
	        " s = (s8[100], s32[100]) sort(keys, at), dimensions={0}, to_apply=less }"),
	    ==, 500);
}

TEST(memory, an_output_takes_the_place_of_what_was_updated_in_place)
{
	g_assert_cmpint(peak_of("ENTRY e { a = s8[100] iota(), iota_dimension=0\n u = s8[1] parameter(0) i = "
	                        "s8[] parameter(1)\n"
	                        " b = s8[100] dynamic-update-slice(a, u, i) c = s8[100] negate(b) }"),
	                ==, 102);
}

TEST(memory, an_output_takes_a_donated_parameters_buffer)
{
	g_assert_cmpint(peak_of(NEGATION), ==, 200);
	g_assert_cmpint(peak_of("HloModule m, input_output_alias={ {}: (0, {}) }\n" NEGATION), ==, 100);
}

TEST(memory, a_donated_buffer_is_free_until_it_is_written_again)
{
	g_assert_cmpint(peak_of("HloModule m, input_output_alias={ {}: (0, {}) }\n"
	                        "ENTRY e { x = s8[100] parameter(0) a = s8[10] slice(x), slice={[0:10]}\n"
	                        " wide = s8[10,20] broadcast(a), dimensions={0} b = s8[1,1] slice(wide), "
	                        "slice={[0:1], [0:1]}\n"
	                        " c = s8[] reshape(b) ROOT r = s8[100] broadcast(c), dimensions={} }"),
	                ==, 210);
}

TEST(memory, views_and_tuples_share_and_prolong)
{
	g_assert_cmpint(peak_of("ENTRY e { a = s8[100] iota(), iota_dimension=0 t = (s8[100]) tuple(a)\n"
	                        "  g = s8[100] get-tuple-element(t), index=0 v = s8[10,10] bitcast(g)\n"
	                        "  other = s8[50] iota(), iota_dimension=0 ROOT r = s8[1,1] slice(v), "
	                        "slice={[0:1], [0:1]} }"),
	                ==, 150);
}

TEST(memory, tiles_pad_and_host_memory_is_left_out)
{
	g_assert_cmpint(
	    peak_of("ENTRY e { h = f32[999]{0:S(5)} parameter(1) x = f32[1,1]{1,0:T(8,128)} parameter(0) }"),
	    ==, 4096);
}

#define UPDATE "a = s8[100] iota(), iota_dimension=0 u = s8[1] parameter(0) i = s8[] parameter(1)\n"

TEST(memory, updates_are_in_place_unless_the_old_value_is_needed)
{
	g_assert_cmpint(peak_of("ENTRY e {" UPDATE "b = s8[100] dynamic-update-slice(a, u, i) }"), ==, 102);
	g_assert_cmpint(
	    peak_of("ENTRY e {" UPDATE "b = s8[100] dynamic-update-slice(a, u, i) t = tuple(a, b) }"), ==,
	    202);
	g_assert_cmpint(peak_of("f { p = s8[100] parameter(0) q = s8[1] parameter(1) j = s8[] parameter(2)\n"
	                        "  r = s8[100] dynamic-update-slice(p, q, j) }\n"
	                        "ENTRY e {" UPDATE "b = s8[100] fusion(a, u, i), kind=kLoop, calls=f }"),
	                ==, 102);
}

TEST(memory, a_loop_holds_its_state_once)
{
	/* The 1,000 that pass through, the 100 that change in place, and the predicate. */
	g_assert_cmpint(
	    peak_of(
	        "body { s = (s8[1000], s8[100]) parameter(0) big = get-tuple-element(s), index=0\n"
	        "  old = get-tuple-element(s), index=1 new = negate(old) ROOT t = tuple(big, new) }\n"
	        "go { s = (s8[1000], s8[100]) parameter(0) ROOT c = pred[] constant(true) }\n"
	        "ENTRY e { x = s8[1000] parameter(0) a = s8[100] iota(), iota_dimension=0 t = tuple(x, a)\n"
	        "  ROOT w = while(t), condition=go, body=body }"),
	    ==, 1101);
}

TEST(memory, a_conditional_needs_its_hungriest_branch)
{
	g_assert_cmpint(
	    peak_of(
	        "same { p = s8[10] parameter(0) }\n"
	        "wide { p = s8[10] parameter(0) w = s8[10,10] broadcast(p), dimensions={0} ROOT n = s8[10] "
	        "negate(p) }\n"
	        "ENTRY e { x = s8[10] parameter(0) c = pred[] parameter(1)\n"
	        "  ROOT r = s8[10] conditional(c, x, x), true_computation=same, false_computation=wide }"),
	    ==, 111);
}

TEST(memory, an_operand_lasts_until_its_collective_is_done)
{
	g_assert_cmpint(
	    peak_of("ENTRY e { a = s8[10] iota(), iota_dimension=0\n"
	            "  s = (s8[10], s8[40]) all-gather-start(a), dimensions={0}\n"
	            "  other = s8[100] iota(), iota_dimension=0 ROOT d = s8[40] all-gather-done(s) }"),
	    ==, 150);
}

TEST(memory, calls_that_double_are_refused)
{
	g_autoptr(GString) text = g_string_new("f0 { x = s8[] parameter(0) ROOT y = s8[] negate(x) }\n");
	for (int i = 1; i <= 100; i++)
		g_string_append_printf(text,
		                       "f%d { x = s8[] parameter(0) y = s8[] call(x), to_apply=f%d "
		                       "ROOT z = s8[] call(y), to_apply=f%d }\n",
		                       i, i - 1, i - 1);
	g_autoptr(HloModule) module = test_module(text->str);
	g_autoptr(GError) error = NULL;
	g_assert_null(aliases_new(module, &error));
	assert_contains(error->message, "too many to follow");
}

TEST(memory, survives_modules_that_do_not_verify)
{
	g_assert_cmpint(peak_of("HloModule m, input_output_alias={ {}: (7, {3}) }\n"
	                        "f { p = (s8[1], s8[1], s8[1]) parameter(0) }\n"
	                        "ENTRY e { x = s8[10] parameter(0) g = s8[5] get-tuple-element(x), index=4\n"
	                        "  ROOT w = (s8[1], s8[1]) while(g), condition=f, body=f }"),
	                >=, 15);
}

TEST(memory, refuses_sizes_that_overflow)
{
	g_autoptr(HloModule) module =
	    test_module("ENTRY e { a = c128[288230376151711744] parameter(0) b = negate(a) c = negate(b) }");
	g_autoptr(GError) error = NULL;
	g_autoptr(AliasAnalysis) analysis = aliases_new(module, NULL);
	g_assert_null(memory_new(analysis, &error));
	assert_contains(error->message, "8 EiB");
}

#include "ir/graph/trip_count.h"
#include "tests/support/test.h"

static HloModule *
counted_loop(const char *type, int64_t start, const char *direction, int64_t bound, int64_t step,
             const char *attrs)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_string_printf(text,
	                "HloModule m\n"
	                "test {\n s = (T[]) parameter(0)\n i = T[] get-tuple-element(s), index=0\n"
	                " n = T[] constant(%" PRId64 ")\n ROOT go = pred[] compare(i, n), direction=%s\n}\n"
	                "body {\n t = (T[]) parameter(0)\n j = T[] get-tuple-element(t), index=0\n"
	                " d = T[] constant(%" PRId64 ")\n k = T[] add(d, j)\n ROOT r = (T[]) tuple(k)\n}\n"
	                "ENTRY main {\n z = T[] constant(%" PRId64 ")\n first = (T[]) tuple(z)\n"
	                " ROOT loop = (T[]) while(first), condition=test, body=body%s\n}\n",
	                bound, direction, step, start, attrs);
	g_autofree char *array = g_strconcat(type, "[", NULL);
	g_string_replace(text, "T[", array, 0);
	return test_module(text->str);
}

/* Runs the loop; unknown if the counter leaves an s8. */
static int64_t
trips_by_running(int value, size_t direction, int bound, int step)
{
	for (int64_t trips = 0; trips < 300 && value >= INT8_MIN && value <= INT8_MAX;
	     trips++, value += step) {
		const bool goes_on[] = { value == bound, value != bound,
			                 value<bound, value <= bound, value> bound, value >= bound };
		if (!goes_on[direction])
			return trips;
	}
	return TRIPS_UNKNOWN;
}

TEST(trip_count, agrees_with_running_the_loop)
{
	static const char *const directions[] = { "EQ", "NE", "LT", "LE", "GT", "GE" };
	g_autoptr(GRand) dice = g_rand_new_with_seed(4);
	for (int i = 0; i < 2000; i++) {
		int start = g_rand_int_range(dice, -128, 128), step = g_rand_int_range(dice, -9, 10);
		int bound = i % 7 ? g_rand_int_range(dice, -128, 128) : start;
		size_t direction = (size_t)g_rand_int_range(dice, 0, G_N_ELEMENTS(directions));
		g_autoptr(HloModule) module =
		    counted_loop("s8", start, directions[direction], bound, step, "");
		g_assert_cmpint(loop_trip_count(module->entry->root), ==,
		                trips_by_running(start, direction, bound, step));
	}
}

TEST(trip_count, a_noted_count_is_no_proof)
{
	g_autoptr(HloModule) module =
	    counted_loop("s32", 0, "LT", 5, 0, ", backend_config={\"known_trip_count\":{\"n\":\"7\"}}");
	g_assert_cmpint(loop_proved_trip_count(module->entry->root), ==, TRIPS_UNKNOWN);
	g_assert_cmpint(loop_trip_count(module->entry->root), ==, 7);
}

TEST(trip_count, the_condition_runs_once_more)
{
	g_autoptr(HloModule) module = counted_loop("s64", 0, "LT", INT64_C(1) << 40, 2, "");
	g_autofree RunCount *runs = run_counts_new(module);
	g_assert_cmpint(runs[hlo_module_find_computation(module, "body")->id].count, ==, INT64_C(1) << 39);
	g_assert_cmpint(runs[hlo_module_find_computation(module, "test")->id].count, ==,
	                (INT64_C(1) << 39) + 1);
}

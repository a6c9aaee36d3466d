#include "ir/eval/machine/first_nan.h"

#include "ir/verify/verify.h"
#include "tests/support/test.h"

/* `early` is made first and is NaN at [0]; `late` is NaN at [1]. */
#define TWO_NANS                                                                                             \
	"zero = f32[] constant(0) zeros = f32[2] constant({0, 0})\n"                                         \
	"early = log(f32[2] constant({-1, 1})) late = sqrt(f32[2] constant({1, -1}))\n"

#define REDUCERS                                                                                             \
	"sum { a = f32[] parameter(0) b = f32[] parameter(1) r = add(a, b) }\n"                              \
	"most { a = f32[] parameter(0) b = f32[] parameter(1) r = maximum(a, b) }\n"

/* Asserts where the trail starts, as "name[ on DEVICE][ in LOOP ITERATION]...[ then NAN_MAKER]". */
static void
assert_trail(const char *text, const char *expected)
{
	g_autoptr(HloModule) module = test_module(text);
	g_autoptr(GError) error = NULL;
	hlo_require_valid(module, "evaluate", &error);
	g_assert_no_error(error);
	g_autoptr(HloNanTrail) trail = hlo_trace_nan(module, &(HloEvalOptions){ 0 }, &error);
	g_assert_no_error(error);
	const HloNanOrigin *start = trail->reaches_result ? hlo_nan_trail_start(trail) : NULL;
	g_autoptr(GString) found = g_string_new(start ? start->instr->name : "none");
	if (start && start->device)
		g_string_append_printf(found, " on %zu", start->device);
	for (guint i = 0; start && i < start->callers->len; i++) {
		const HloCaller *caller = &g_array_index(start->callers, HloCaller, i);
		g_string_append_printf(found, " in %s %" PRId64, caller->instr->name, caller->iteration);
	}
	if (start && trail->nan.instr && start != &trail->nan)
		g_string_append_printf(found, " then %s", trail->nan.instr->name);
	g_assert_cmpstr(found->str, ==, expected);
}

TEST(first_nan, follows_single_elements)
{
	static const char *const cases[][2] = {
		{ "r = add(early, late)", "early" },
		{ "r = select(pred[2] constant({0, 1}), add(early, late), zeros)", "late" },
		{ "r = select(pred[2] constant({0, 1}), early, late)", "none" },
		{ "r = f32[1] slice(add(early, late)), slice={[1:2]}", "late" },
		{ "j = f32[4] concatenate(early, late), dimensions={0} r = f32[1] dynamic-slice(j, s32[] "
		  "constant(3)), dynamic_slice_sizes={1}",
		  "late" },
		{ "m = f32[2,2] broadcast(add(early, late)), dimensions={0} d = f32[2] dot(m, zeros), "
		  "lhs_contracting_dims={1}, rhs_contracting_dims={0} r = f32[1] slice(d), slice={[1:2]}",
		  "late" },
		{ "m = f32[2,2] broadcast(add(early, late)), dimensions={0} d = f32[2] reduce(m, zero), "
		  "dimensions={1}, to_apply=sum r = f32[1] slice(d), slice={[1:2]}",
		  "late" },
		{ "b = bf16[2] convert(add(early, late)) c = bf16[2,1] bitcast(b) r = bf16[1,1] slice(c), "
		  "slice={[1:2],[0:1]}",
		  "late" },
		{ "q = divide(early, early) r = f32[1] slice(q), slice={[1:2]}", "q" },
		{ "r = complex(zeros, late)", "late" },
		{ "fill = f32[2] constant({nan, nan}) r = select(pred[2] constant({0, 1}), zeros, fill)",
		  "r" },
		{ "fill = f32[2] constant({nan, 1}) r = tuple(fill, late)", "late" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *text = g_strconcat(REDUCERS "ENTRY main {" TWO_NANS, cases[i][0], "}", NULL);
		assert_trail(text, cases[i][1]);
	}
}

TEST(first_nan, blames_only_the_infinity_that_does_harm)
{
	static const char *const cases[][2] = {
		{ "r = exponential(mask)", "none" },
		{ "r = add(exponential(mask), huge)", "huge" },
		{ "r = multiply(add(exponential(mask), huge), zeros)", "huge then r" },
		{ "m = maximum(mask, huge) r = subtract(m, m)", "huge then r" },
		{ "j = f32[4] concatenate(mask, huge), dimensions={0} m = f32[] reduce(j, f32[] "
		  "constant(-inf)), dimensions={0}, to_apply=most r = subtract(m, m)",
		  "huge then r" },
		{ "given = f32[] constant(-inf) r = subtract(given, given)", "r" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *text =
		    g_strconcat(REDUCERS "ENTRY main { zeros = f32[2] constant({0, 0}) mask = log(zeros) "
		                         "huge = exponential(f32[2] constant({100, 100}))\n",
		                cases[i][0], "}", NULL);
		assert_trail(text, cases[i][1]);
	}
}

#define COUNTER                                                                                              \
	"s = (s32[], f32[]) parameter(0) i = get-tuple-element(s), index=0 x = get-tuple-element(s), "       \
	"index=1 "
#define NEXT "next = add(i, s32[] constant(1)) level = f32[] convert(i) "
#define EIGHT_TIMES "more { " COUNTER "r = compare(i, s32[] constant(8)), direction=LT }\n"
#define FROM_ZERO "start = tuple(s32[] constant(0), f32[] constant(0)) "

TEST(first_nan, names_iterations)
{
	/* Made anew from the fourth iteration on. */
	assert_trail(EIGHT_TIMES "step { " COUNTER NEXT
	                         "y = sqrt(subtract(f32[] constant(2), level)) r = tuple(next, y) }\n"
	                         "ENTRY main { " FROM_ZERO "loop = while(start), condition=more, body=step }",
	             "y in loop 4");
	/* Made in every iteration, and discarded until the sixth. */
	assert_trail(EIGHT_TIMES
	             "step { " COUNTER NEXT
	             "y = sqrt(f32[] constant(-1)) on = compare(i, s32[] constant(5)), direction=GE "
	             "r = tuple(next, select(on, y, x)) }\n"
	             "ENTRY main { " FROM_ZERO "loop = while(start), condition=more, body=step }",
	             "y in loop 6");
	/* 14 - 3 * outer - inner first drops below zero at 3 and 6, counting from 0. */
	assert_trail(
	    EIGHT_TIMES
	    "step { " COUNTER NEXT
	    "y = sqrt(subtract(x, level)) r = tuple(next, add(x, multiply(y, f32[] constant(0)))) }\n"
	    "round { " COUNTER NEXT "left = subtract(f32[] constant(14), multiply(level, f32[] constant(3))) "
	    "inner = while(tuple(s32[] constant(0), left)), condition=more, body=step "
	    "z = get-tuple-element(inner), index=1 r = tuple(next, z) }\n"
	    "ENTRY main { " FROM_ZERO "outer = while(start), condition=more, body=round }",
	    "y in outer 4 in inner 7");
}

TEST(first_nan, crosses_devices)
{
	/* Replica 0 makes a NaN at [0], and replica 1 at [1]. Only [1] is kept, and only on replica 0. */
	static const char *const collectives[] = {
		"all = f32[2] all-reduce(y), replica_groups={}, to_apply=sum one = f32[1] slice(all), "
		"slice={[1:2]}",
		"all = f32[4] all-gather(y), replica_groups={}, dimensions={0} one = f32[1] slice(all), "
		"slice={[3:4]}",
		"all = f32[2] collective-permute(y), source_target_pairs={{1,0}} one = f32[1] slice(all), "
		"slice={[1:2]}",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(collectives); i++) {
		g_autofree char *text = g_strconcat(
		    "HloModule m, replica_count=2\n" REDUCERS "ENTRY main { id = u32[] replica-id() first = "
		    "compare(id, u32[] constant(0)), direction=EQ "
		    "firsts = pred[2] broadcast(first), dimensions={} "
		    "y = sqrt(select(firsts, f32[2] constant({-1, 1}), f32[2] constant({1, -1})))\n",
		    collectives[i], " r = select(pred[1] reshape(first), one, f32[1] constant({0})) }", NULL);
		assert_trail(text, "y on 1");
	}
}

#include "tests/support/evaluate.h"
#include "tests/support/test.h"

typedef struct {
	const char *body, *result;
} Case;

static const char prelude[] =
    "sum { a = f32[] parameter(0) b = f32[] parameter(1) r = add(a, b) }\n"
    "digits { a = f32[] parameter(0) b = f32[] parameter(1) r = add(multiply(a, f32[] constant(10)), b) }\n"
    "called { a = f32[] parameter(0) b = f32[] parameter(1) r = f32[] call(a, b), to_apply=digits }\n"
    "at_least { a = f32[] parameter(0) b = f32[] parameter(1) r = compare(a, b), direction=GE }\n"
    "ENTRY main {\n"
    "zero = f32[] constant(0) one = s32[] constant(1) nine = s32[] constant(9)\n"
    "v = f32[4] constant({1, 2, 3, 4}) m = f32[2,3] constant({{1, 2, 3}, {4, 5, 6}})\n";

static void
check_cases(const Case *cases, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		g_autofree char *text = g_strconcat(prelude, cases[i].body, "\n}", NULL);
		g_autofree char *result = test_evaluated(text, NULL);
		g_assert_cmpstr(result, ==, cases[i].result);
	}
}

TEST(eval, integers_never_trap)
{
	static const Case cases[] = {
		{ "r = divide(s32[3] constant({7, -2147483648, -7}), s32[3] constant({0, -1, 2}))",
		  "{-1, -2147483648, -3}" },
		{ "r = remainder(s64[2] constant({7, -9223372036854775808}), s64[2] constant({0, -1}))",
		  "{7, 0}" },
		{ "r = divide(u8[] constant(7), u8[] constant(0))", "255" },
		{ "r = add(s4[2] constant({7, -8}), s4[2] constant({1, -1}))", "{-8, 7}" },
		{ "r = multiply(u2[] constant(3), u2[] constant(3))", "1" },
		{ "r = power(s32[4] constant({2, 2, -1, 0}), s32[4] constant({10, -1, -3, 0}))",
		  "{1024, 0, -1, 1}" },
		{ "r = shift-right-logical(s8[2] constant({-1, -1}), s8[2] constant({1, 8}))", "{127, 0}" },
		{ "r = shift-right-arithmetic(u8[2] constant({128, 128}), u8[2] constant({1, 200}))",
		  "{192, 255}" },
		{ "r = count-leading-zeros(s16[3] constant({0, 1, -1}))", "{16, 15, 0}" },
		{ "r = mulhi(s8[] constant(-128), s8[] constant(4))", "-2" },
		{ "r = compare(u64[] constant(-1), u64[] constant(1)), direction=GT", "true" },
	};
	check_cases(cases, G_N_ELEMENTS(cases));
}

TEST(eval, floats_and_conversions)
{
	static const Case cases[] = {
		{ "r = add(bf16[2] constant({256, 256}), bf16[2] constant({1, 3}))", "{256, 260}" },
		{ "r = multiply(f8e4m3fn[] constant(448), f8e4m3fn[] constant(2))", "nan" },
		{ "r = maximum(f32[2] constant({nan, 1}), f32[2] constant({1, nan}))", "{nan, nan}" },
		{ "r = compare(f32[2] constant({-0.0, inf}), f32[2] constant({0, nan})), direction=LT, "
		  "type=TOTALORDER",
		  "{1, 1}" },
		{ "r = s8[4] convert(f32[4] constant({nan, 1e9, -1e9, -2.9}))", "{0, 127, -128, -2}" },
		{ "r = pred[2] convert(s32[2] constant({256, 0}))", "{1, 0}" },
		{ "r = multiply(c64[] constant((1, 2)), c64[] constant((3, 4)))", "(-5, 10)" },
		{ "r = abs(c64[] constant((3, 4)))", "5" },
		{ "r = clamp(f32[] constant(2), v, f32[] constant(3))", "{2, 2, 3, 3}" },
		{ "r = f32[3] reduce-precision(f32[3] constant({2049, 1e5, 1e-6})), exponent_bits=5, "
		  "mantissa_bits=10",
		  "{2048, inf, 0}" },
		{ "r = s4[2] bitcast-convert(u8[] constant(241))", "{1, -1}" },
		{ "r = u16[2] bitcast-convert(f32[] constant(1))", "{0, 16256}" },
		{ "r = s32[2] stochastic-convert(f32[2] constant({-1.5, 1.5}), u32[2] constant({0, "
		  "4000000000}))",
		  "{-2, 1}" },
	};
	check_cases(cases, G_N_ELEMENTS(cases));
}

/* A map works element by element, so it never takes the fast path. */
TEST(eval, the_fast_path_gives_the_same_bits)
{
	static const char *const opcodes[] = { "add", "subtract", "multiply", "divide", "maximum" };
	for (size_t i = 0; i < G_N_ELEMENTS(opcodes); i++) {
		g_autofree char *text = g_strdup_printf(
		    "each { p = f32[] parameter(0) q = bf16[] parameter(1) r = bf16[] %s(p, q) }\n"
		    "all { x = pred[] parameter(0) y = pred[] parameter(1) z = and(x, y) }\n"
		    "ENTRY e { a = f32[600] parameter(0) b = bf16[600] convert(log(f32[600] parameter(1)))\n"
		    "fast = bf16[600] %s(a, b) slow = bf16[600] map(a, b), to_apply=each\n"
		    "same = compare(fast, slow), direction=EQ, type=TOTALORDER\n"
		    "verdict = reduce(same, pred[] constant(true)), dimensions={0}, to_apply=all }",
		    opcodes[i], opcodes[i]);
		g_autofree char *verdict = test_evaluated(text, NULL);
		g_assert_cmpstr(verdict, ==, "true");
	}
}

TEST(eval, data_movement)
{
	static const Case cases[] = {
		{ "r = pad(v, zero), padding=-1_1_1", "{0, 2, 0, 3, 0, 4, 0}" },
		{ "r = reverse(m), dimensions={1}", "{ { 3, 2, 1 }, { 6, 5, 4 } }" },
		{ "r = f32[1,2] slice(m), slice={[1:2], [0:3:2]}", "{ { 4, 6 } }" },
		{ "r = f32[1,2] dynamic-slice(m, one, nine), dynamic_slice_sizes={1,2}", "{ { 5, 6 } }" },
		{ "n = negate(v) u = f32[4] dynamic-update-slice(n, f32[2] constant({8, 9}), nine) r = "
		  "tuple(u, n)",
		  "( {-1, -2, 8, 9}, {-1, -2, -3, -4} )" },
		{ "r = f32[3,2]{0,1} bitcast(m)", "{ { 1, 4 }, { 2, 5 }, { 3, 6 } }" },
		{ "r = gather(m, s32[2] constant({7, 0})), offset_dims={0}, collapsed_slice_dims={1}, "
		  "start_index_map={1}, "
		  "index_vector_dim=1, slice_sizes={2,1}",
		  "{ { 3, 1 }, { 6, 4 } }" },
		{ "r = gather(m, s32[2,1] constant({{2}, {0}})), offset_dims={}, collapsed_slice_dims={1}, "
		  "start_index_map={1}, "
		  "operand_batching_dims={0}, start_indices_batching_dims={0}, index_vector_dim=1, "
		  "slice_sizes={1,1}",
		  "{3, 4}" },
		{ "r = scatter(v, s32[4] constant({1, 1, 4, -1}), v), update_window_dims={}, "
		  "inserted_window_dims={0}, "
		  "scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=digits",
		  "{1, 212, 3, 4}" },
		{ "d = f32[<=4] set-dimension-size(v, s32[] constant(3)), dimensions={0} n = negate(d) "
		  "s = reduce(n, zero), dimensions={0}, to_apply=sum r = tuple(n, s)",
		  "( {-1, -2, -3}, -6 )" },
	};
	check_cases(cases, G_N_ELEMENTS(cases));
}

TEST(eval, reductions_and_sorts)
{
	static const Case cases[] = {
		{ "r = reduce(m, zero), dimensions={0}, to_apply=digits", "{14, 25, 36}" },
		{ "r = reduce(m, zero), dimensions={1,0}, to_apply=called", "123456" },
		{ "r = reduce-window(v, zero), window={size=2 pad=1_0 rhs_dilate=2}, to_apply=digits",
		  "{2, 13, 24}" },
		{ "r = select-and-scatter(v, f32[2] constant({5, 6}), zero), window={size=3 stride=2 "
		  "pad=0_1}, "
		  "select=at_least, scatter=sum",
		  "{0, 0, 5, 6}" },
		{ "r = sort(f32[4] constant({2, 1, 2, 1}), v), dimensions={0}, to_apply={ a = f32[] "
		  "parameter(0) "
		  "b = f32[] parameter(1) c = f32[] parameter(2) d = f32[] parameter(3) l = compare(a, b), "
		  "direction=LT }",
		  "( {1, 1, 2, 2}, {2, 4, 1, 3} )" },
		{ "r = topk(f32[4] constant({2, 5, 2, 1})), k=2, largest=true", "( {5, 2}, {1, 0} )" },
		{ "r = (f32[4], f32[]) scan(v, zero), dimensions={0}, num_carries=1, is_reverse=true, "
		  "to_apply={ "
		  "x = f32[] parameter(0) c = f32[] parameter(1) s = add(x, c) t = tuple(s, s) }",
		  "( {10, 9, 7, 4}, 10 )" },
	};
	check_cases(cases, G_N_ELEMENTS(cases));
}

TEST(eval, linear_algebra)
{
	static const Case cases[] = {
		{ "r = dot(m, m), lhs_contracting_dims={1}, rhs_contracting_dims={1}",
		  "{ { 14, 32 }, { 32, 77 } }" },
		{ "b = s8[2] constant({100, 100}) r = s32[] dot(b, b), lhs_contracting_dims={0}, "
		  "rhs_contracting_dims={0}",
		  "20000" },
		{ "r = f32[] scaled-dot(v, v, f32[2] constant({1, 2}), f32[1] constant({10})), "
		  "lhs_contracting_dims={0}, "
		  "rhs_contracting_dims={0}",
		  "550" },
		{ "r = f32[4,1] ragged-dot(f32[4,1] reshape(v), f32[2,1,1] constant({{{10}}, {{100}}}), "
		  "s32[2] constant({1, 2})), "
		  "lhs_contracting_dims={1}, rhs_contracting_dims={1}, lhs_ragged_dims={0}, "
		  "rhs_group_dims={0}",
		  "{ {10}, {200}, {300}, {0} }" },
		{ "r = convolution(f32[1,4,1] reshape(v), f32[2,1,1] constant({{{10}}, {{1}}})), "
		  "window={size=2 stride=2 pad=1_0 rhs_reversal=1}, dim_labels=b0f_0io->bf0",
		  "{ { { 10, 32 } } }" },
		{ "r = cholesky(f32[2,2] constant({{4, 99}, {2, 10}})), lower=true",
		  "{ { 2, 0 }, { 1, 3 } }" },
		{ "r = triangular-solve(f32[2,2] constant({{2, 99}, {1, 4}}), f32[1,2] constant({{4, 8}})), "
		  "lower=true",
		  "{ { 1, 2 } }" },
		{ "f = fft(v), fft_type=RFFT, fft_length={4} r = round-nearest-even(real(f))",
		  "{10, -2, -2}" },
		{ "f = fft(m), fft_type=RFFT, fft_length={2,3} r = fft(f), fft_type=IRFFT, fft_length={2,3}",
		  "{ { 1, 2, 3 }, { 4, 5, 6 } }" },
		{ "s = f32[3] constant({1, 2, 3}) r = batch-norm-training(m, s, s), epsilon=0, "
		  "feature_index=1",
		  "( { { 0, 0, 0 }, { 2, 4, 6 } }, {2.5, 3.5, 4.5}, {2.25, 2.25, 2.25} )" },
	};
	check_cases(cases, G_N_ELEMENTS(cases));
}

TEST(eval, corner_values)
{
	static const Case cases[] = {
		{ "r = f32[6] reduce-precision(f32[6] constant({3, 12, 0.75, 1.5, -6, 3.1})), "
		  "exponent_bits=8, mantissa_bits=0",
		  "{2, 8, 0.5, 2, -8, 4}" },
		{ "r = log-plus-one(c64[2] constant({(1e-20, 0), (-1e-20, 1e-20)}))",
		  "{(1e-20, 0), (-1e-20, 1e-20)}" },
		{ "p = multiply(c64[] constant((1, 0)), c64[] constant((inf, inf))) r = compare(p, p), "
		  "direction=NE",
		  "true" },
		{ "t = token[] custom-call(v), custom_call_target=\"print\", "
		  "custom_call_has_side_effect=true r = negate(one)",
		  "-1" },
		{ "t = (token[], f32[]) custom-call(v), custom_call_target=\"mine\"",
		  "cannot evaluate %t: the custom call \"mine\" is unknown" },
	};
	check_cases(cases, G_N_ELEMENTS(cases));
}

TEST(eval, flushed_subnormals)
{
	static const Case cases[] = {
		{ "r = multiply(f32[2] constant({1e-30, -1e-30}), f32[2] constant({1e-10, 1e-10}))",
		  "{0, -0.0}" },
		{ "r = log(f64[] constant(1e-310))", "-inf" },
		{ "r = compare(bf16[] constant(1e-39), bf16[] constant(0)), direction=EQ", "true" },
		{ "b = f32[200] broadcast(f32[] constant(1e-40)), dimensions={} s = sign(b) r = f32[1] "
		  "slice(s), slice={[7:8]}",
		  "{0}" },
		{ "r = compare(f16[] constant(1e-7), f16[] constant(0)), direction=EQ", "false" },
		{ "r = s32[] bitcast-convert(abs(f32[] constant(-1e-45)))", "1" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *result =
		    test_evaluated(cases[i].body, &(HloEvalOptions){ .flush_subnormals = true });
		g_assert_cmpstr(result, ==, cases[i].result);
	}
}

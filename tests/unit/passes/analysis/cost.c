#include "passes/analysis/cost.h"

#include "tests/support/test.h"

#define SUM "sum { a = f32[] parameter(0) b = f32[] parameter(1) ROOT c = f32[] add(a, b) }\n"

static Cost
cost_of(const char *text)
{
	g_autoptr(HloModule) module = test_module(text);
	g_autoptr(Costs) costs = costs_new(module, NULL, NULL);
	return costs_of_computation(costs, module->entry);
}

/* Of an entry that holds `body`, on four replicas. */
static Cost
cost_of_body(const char *body)
{
	g_autofree char *text = g_strdup_printf("HloModule m, replica_count=4\n" SUM "ENTRY e { %s }", body);
	return cost_of(text);
}

TEST(cost, formulas)
{
	static const struct {
		const char *body;
		double of[N_COST_MEASURES];
	} cases[] = {
		{ "x = f32[8] parameter(0) y = f32[8] tanh(x)", { 0, 8, 64, 0 } },
		{ "x = f32[8] parameter(0) y = f32[8] copy(x) t = (f32[8]) tuple(y)", { 0, 0, 64, 0 } },
		{ "x = f32[2,3]{1,0} parameter(0) y = f32[3,2]{0,1} transpose(x), dimensions={1,0}", { 0 } },
		{ "x = f32[5,2,3] parameter(0) y = f32[5,3,4] parameter(1) d = f32[5,2,4] dot(x, y), "
		  "lhs_batch_dims={0}, "
		  "rhs_batch_dims={0}, lhs_contracting_dims={2}, rhs_contracting_dims={1}",
		  { 240, 0, 520, 0 } },
		{ "x = f32[4,8] parameter(0) z = f32[] constant(0) r = f32[4] reduce(x, z), dimensions={1}, "
		  "to_apply=sum",
		  { 28, 0, 148, 0 } },
		{ "x = f32[8] parameter(0) z = f32[] constant(0) r = f32[6] reduce-window(x, z), "
		  "window={size=3}, to_apply=sum",
		  { 12, 0, 60, 0 } },
		{ "x = f32[100] parameter(0) s = f32[2] slice(x), slice={[0:2]}", { 0, 0, 16, 0 } },
		{ "x = f32[100] parameter(0) u = f32[2] parameter(1) i = s32[] parameter(2) s = f32[100] "
		  "dynamic-update-slice(x, u, i)",
		  { 0, 0, 20, 0 } },
		{ "x = c64[16] parameter(0) f = c64[16] fft(x), fft_type=FFT, fft_length={16}",
		  { 512, 0, 256, 0 } },
		{ "x = f32[8] parameter(0) r = f32[8] all-reduce(x), to_apply=sum", { 8, 0, 64, 48 } },
		{ "x = f32[8] parameter(0) r = f32[8] all-reduce(x), replica_groups={{0,1},{2,3}}, "
		  "to_apply=sum",
		  { 8, 0, 64, 32 } },
		{ "x = f32[8] parameter(0) r = f32[32] all-gather(x), dimensions={0}", { 0, 0, 160, 96 } },
		{ "x = f32[8] parameter(0) r = f32[2] reduce-scatter(x), dimensions={0}, to_apply=sum",
		  { 0, 0, 40, 24 } },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		Cost cost = cost_of_body(cases[i].body);
		g_assert_false(cost_has_gap(cost));
		for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
			g_assert_cmpfloat(cost.of[m], ==, cases[i].of[m]);
	}
}

TEST(cost, convolutions_count_each_product_with_a_real_element)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(9);
	for (int round = 0; round < 300; round++) {
		int inputs = g_rand_int_range(random, 1, 9), size = g_rand_int_range(random, 1, 6);
		int stride = g_rand_int_range(random, 1, 7), low = g_rand_int_range(random, -2, 6);
		int spacing = g_rand_int_range(random, 1, 7), reach = g_rand_int_range(random, 1, 4);
		int high = g_rand_int_range(random, 2, 16), last = (inputs - 1) * spacing;
		int products = 0;
		for (int start = -low; start + (size - 1) * reach <= last + high; start += stride)
			for (int at = start; at < start + size * reach; at += reach)
				products += at >= 0 && at <= last && at % spacing == 0;
		g_autofree char *body =
		    g_strdup_printf("x = f32[1,%d,1] parameter(0) k = f32[%d,1,1] parameter(1) c = "
		                    "convolution(x, k), dim_labels=b0f_0io->b0f, "
		                    "window={size=%d stride=%d pad=%d_%d lhs_dilate=%d rhs_dilate=%d}",
		                    inputs, size, size, stride, low, high, spacing, reach);
		g_assert_cmpfloat(cost_of_body(body).of[COST_FLOPS], ==, 2 * products);
	}
}

TEST(cost, marks_what_it_cannot_know)
{
	static const char *const bodies[] = {
		"x = f32[8] custom-call(), custom_call_target=\"f\"",
		"x = f32[8] next-years-opcode()",
		"x = f32[?] parameter(0) y = f32[?] negate(x)",
		"x = f32[2] parameter(0) d = f32[] dot(x, x), lhs_contracting_dims={7}",
		"x = f32[] parameter(0) c = f32[] cholesky(x)",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++)
		g_assert_true(cost_is_partial(cost_of_body(bodies[i]), COST_FLOPS));
	Cost uncounted =
	    cost_of(SUM "ENTRY e { x = f32[8] parameter(0) r = f32[8] all-reduce(x), to_apply=sum }");
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
		g_assert_cmpint(cost_is_partial(uncounted, m), ==, m == COST_SENT);
}

TEST(cost, calls_that_double_stay_finite)
{
	g_autoptr(GString) text = g_string_new("f0 { x = f32[] parameter(0) ROOT y = f32[] negate(x) }\n");
	for (int i = 1; i <= 1100; i++)
		g_string_append_printf(text,
		                       "f%d { x = f32[] parameter(0) y = f32[] call(x), to_apply=f%d "
		                       "ROOT z = f32[] call(y), to_apply=f%d }\n",
		                       i, i - 1, i - 1);
	Cost cost = cost_of(text->str);
	g_assert_cmpfloat(cost.of[COST_FLOPS], <, G_MAXDOUBLE);
	g_assert_true(cost_is_partial(cost, COST_FLOPS));
}

TEST(cost, shares_add_up_to_the_total)
{
	g_autoptr(HloModule) module = test_module(
	    "fused { p = f32[8] parameter(0) q = f32[8] exponential(p) ROOT r = f32[8] add(q, p) }\n"
	    "cheap { p = f32[8] parameter(0) ROOT c = f32[8] copy(p) }\n"
	    "dear { p = f32[8] parameter(0) ROOT f = f32[8] fusion(p), kind=kLoop, calls=fused }\n"
	    "ENTRY e { x = f32[8] parameter(0) c = pred[] parameter(1) y = f32[8] call(x), to_apply=dear\n"
	    "  ROOT z = f32[8] conditional(c, y, y), true_computation=cheap, false_computation=dear }");
	g_autoptr(Costs) costs = costs_new(module, NULL, NULL);
	const double expected[N_COST_MEASURES] = { 16, 16, 128, 0 };
	for (FusionSharing sharing = 0; sharing <= FUSIONS_KEEP_NOTHING; sharing++) {
		g_autoptr(GArray) shares = costs_shares(costs, module->entry, sharing);
		Cost sum = { 0 };
		for (guint i = 0; i < shares->len; i++)
			cost_add(&sum, g_array_index(shares, CostShare, i).cost, 1);
		for (CostMeasure m = 0; m < N_COST_MEASURES; m++) {
			g_assert_cmpfloat(sum.of[m], ==, expected[m]);
			g_assert_cmpfloat(costs_of_computation(costs, module->entry).of[m], ==, expected[m]);
		}
	}
}

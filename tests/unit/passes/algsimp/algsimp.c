#include "tests/support/builder.h"
#include "tests/support/meaning.h"
#include "tests/support/pass_test.h"

static const char VALUES[] =
    "sum { p = f32[] parameter(0) q = f32[] parameter(1) s = add(p, q) }\n"
    "less { p = f32[] parameter(0) q = f32[] parameter(1) s = compare(p, q), direction=LT }\n"
    "ENTRY e {\n"
    "x = f32[2,3] parameter(0)  y = f32[2,3] parameter(1)  n = s32[] parameter(2)\n"
    "t = pred[] parameter(3)  z = f32[] parameter(4)  one = f32[1] parameter(5)\n"
    "empty = f32[0,3] parameter(6)  zs = f32[2,3] broadcast(z), dimensions={}\n"
    "part = f32[1,3] slice(y), slice={[0:1], [0:3]}\n";

/* A rule, instructions that it should take, and the opcode that then gives the result. */
static const char *const cases[][3] = {
	{ "add-zero", "r = add(f32[] constant(-0.0), z)", "parameter" },
	{ "add-positive-zero", "r = add(z, f32[] constant(0))", "parameter" },
	{ "times-one", "k = f32[] constant(1)  ks = f32[2,3] broadcast(k), dimensions={}  r = divide(x, ks)",
	  "parameter" },
	{ "times-zero", "r = multiply(s32[] constant(0), n)", "constant" },
	{ "cancel-self", "r = xor(n, n)", "broadcast" },
	{ "same-operand", "r = maximum(x, x)", "parameter" },
	{ "no-bound", "r = minimum(n, s32[] constant(2147483647))", "parameter" },
	{ "repeat-bound", "r = maximum(y, maximum(x, y))", "maximum" },
	{ "undo-twice", "r = negate(negate(x))", "parameter" },
	{ "repeat", "r = floor(floor(x))", "floor" },
	{ "abs-of-negation", "r = abs(negate(x))", "abs" },
	{ "add-negation", "r = add(x, negate(y))", "subtract" },
	{ "log-of-exp", "r = log(exponential(x))", "parameter" },
	{ "square", "r = power(z, f32[] constant(2))", "multiply" },
	{ "part-of-complex", "r = imag(complex(x, y))", "parameter" },
	{ "with-zero", "r = and(n, s32[] constant(0))", "constant" },
	{ "with-true", "r = and(pred[] constant(true), t)", "parameter" },
	{ "compare-self", "r = compare(n, n), direction=GE", "broadcast" },
	{ "select-known", "r = select(pred[] constant(false), negate(z), z)", "parameter" },
	{ "select-truth", "r = select(t, pred[] constant(true), pred[] constant(false))", "parameter" },
	{ "select-not", "r = select(not(t), z, negate(z))", "select" },
	{ "element-of-tuple", "r = get-tuple-element(tuple(x, n)), index=1", "parameter" },
	{ "same-shape", "r = copy(x)", "parameter" },
	{ "copy-chain", "r = f32[2,3]{1,0} copy(f32[2,3]{0,1} copy(x))", "copy" },
	{ "bitcast-convert-chain", "r = u32[] bitcast-convert(s32[] bitcast-convert(z))", "bitcast-convert" },
	{ "convert-chain", "r = bf16[] convert(f64[] convert(z))", "convert" },
	{ "excess-precision", "r = f32[] convert(bf16[] convert(z))", "parameter" },
	{ "reshape-chain", "r = f32[3,2] reshape(f32[6] reshape(x))", "reshape" },
	{ "transpose-chain",
	  "a = f32[3,2] transpose(x), dimensions={1,0}  r = f32[2,3] transpose(a), dimensions={1,0}",
	  "transpose" },
	{ "only-reshapes", "r = f32[3,1] transpose(part), dimensions={1,0}", "reshape" },
	{ "reverse-nothing", "r = reverse(one), dimensions={0}", "parameter" },
	{ "reverse-chain", "a = reverse(x), dimensions={0,1}  r = reverse(a), dimensions={1}", "reverse" },
	{ "moved-iota", "a = s32[2,3] iota(), iota_dimension=1  r = s32[3,2] transpose(a), dimensions={1,0}",
	  "iota" },
	{ "moved-scalar", "r = f32[6] reshape(zs)", "broadcast" },
	{ "broadcast-chain",
	  "a = f32[2,4,3] broadcast(x), dimensions={0,2}  r = f32[3,2,4] transpose(a), dimensions={2,0,1}",
	  "broadcast" },
	{ "reshaped-broadcast", "a = f32[2,4,3] broadcast(x), dimensions={0,2}  r = f32[2,2,2,3] reshape(a)",
	  "broadcast" },
	{ "broadcast-reshape", "r = f32[2,1,3,2] broadcast(f32[2,1,3] reshape(x)), dimensions={0,1,2}",
	  "broadcast" },
	{ "sliced-broadcast", "r = f32[1,2] dynamic-slice(zs, n, n), dynamic_slice_sizes={1,2}",
	  "broadcast" },
	{ "whole-slice", "r = f32[2,3] dynamic-update-slice(x, y, n, n)", "parameter" },
	{ "slice-chain", "r = f32[1,2] slice(part), slice={[0:1], [0:3:2]}", "slice" },
	{ "slice-of-join",
	  "a = concatenate(x, y), dimensions={1}  r = f32[2,2] slice(a), slice={[0:2], [4:6]}", "slice" },
	{ "slice-of-pad", "a = pad(x, z), padding=1_0x0_0  r = f32[1,3] slice(a), slice={[0:1], [0:3]}",
	  "broadcast" },
	{ "constant-start", "r = f32[2,1] dynamic-slice(x, n, s32[] constant(7)), dynamic_slice_sizes={2,1}",
	  "slice" },
	{ "read-back",
	  "a = f32[2,3] dynamic-update-slice(x, part, n, n)  r = f32[1,3] dynamic-slice(a, n, n), "
	  "dynamic_slice_sizes={1,3}",
	  "slice" },
	{ "write-back",
	  "a = f32[1,3] dynamic-slice(x, n, n), dynamic_slice_sizes={1,3}  r = f32[2,3] "
	  "dynamic-update-slice(x, a, n, n)",
	  "parameter" },
	{ "one-piece", "r = concatenate(empty, x), dimensions={0}", "parameter" },
	{ "empty-pieces", "r = concatenate(x, empty, y), dimensions={0}", "concatenate" },
	{ "rejoined-slices",
	  "a = f32[1,3] slice(y), slice={[1:2], [0:3]}  r = concatenate(part, a), dimensions={0}",
	  "parameter" },
	{ "one-scalar", "r = pad(zs, z), padding=1_1x0_0_1", "broadcast" },
	{ "join-chain", "a = concatenate(x, y), dimensions={0}  r = concatenate(part, a), dimensions={0}",
	  "concatenate" },
	{ "no-padding", "r = pad(x, z), padding=0_0x0_0", "parameter" },
	{ "pad-chain", "a = pad(x, z), padding=1_0_1x0_2  r = pad(a, z), padding=-2_1x1_0", "pad" },
	{ "reduce-one", "r = reduce(one, f32[] constant(-0.0)), dimensions={0}, to_apply=sum", "reshape" },
	{ "sum-of-one", "r = reduce(one, f32[] constant(0)), dimensions={0}, to_apply=sum", "reshape" },
	{ "reduce-none", "r = reduce(empty, z), dimensions={0}, to_apply=sum", "broadcast" },
	{ "empty-dot", "r = dot(empty, empty), lhs_contracting_dims={0}, rhs_contracting_dims={0}",
	  "broadcast" },
	{ "dot-of-transpose",
	  "a = transpose(x), dimensions={1,0}  r = dot(a, y), lhs_contracting_dims={1}, "
	  "rhs_contracting_dims={0}",
	  "dot" },
	{ "sort-one", "r = sort(one), dimensions={0}, to_apply=less", "parameter" },
};

static Trace *
simplify(const char *instrs, const char *option, const char *value)
{
	g_autofree char *text = g_strconcat(VALUES, instrs, "\n}\n", NULL);
	json_t *inputs = option ? json_pack("{s:s}", option, value) : NULL;
	Trace *trace = test_run_pass_with("algsimp", text, inputs);
	json_decref(inputs);
	return trace;
}

TEST(algsimp, each_rule_fires_and_keeps_the_meaning)
{
	const Pass *pass = pass_find("algsimp", NULL);
	g_assert_null(pass->rule_at(G_N_ELEMENTS(cases)));
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_assert_cmpstr(pass->rule_at(i)->name, ==, cases[i][0]);
		g_autoptr(Trace) trace = simplify(cases[i][1], "only", cases[i][0]);
		g_assert_cmpstr(trace->n_steps ? trace_step(trace, 1)->rule : NULL, ==, cases[i][0]);
		g_assert_cmpstr(hlo_instr_opcode_name(trace->module->entry->root), ==, cases[i][2]);
		if (!pass->rule_at(i)->inexact)
			assert_steps_keep_meaning(trace);
	}
}

TEST(algsimp, says_what_holds_a_rule_back)
{
	static const char *const held[][2] = {
		{ "r = add(z, f32[] constant(0))", "needs --inexact" },
		{ "r = f32[2,3]{0,1} copy(x)", "another layout" },
		{ "r = copy(x), control-predecessors={zs}", "control dependencies" },
		{ "a = negate(x), sharding={maximal device=0}  r = negate(a)", "a sharding of its own" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(held); i++) {
		g_autoptr(Trace) trace = simplify(held[i][0], NULL, NULL);
		g_assert_cmpuint(trace->n_steps, ==, 0);
		assert_declined(trace, "r", held[i][1]);
	}
	g_autoptr(Trace) skipped = simplify("r = copy(x)", "skip", "same_shape");
	assert_declined(skipped, "r", "--skip");
	g_autoptr(Trace) inexact = simplify(held[0][0], "inexact", "true");
	g_assert_cmpuint(inexact->n_steps, ==, 1);
}

TEST(algsimp, converts_that_lose_something_stay)
{
	static const char *const chains[] = {
		"r = f64[] convert(bf16[] convert(z))",
		"r = s32[] convert(f32[] convert(n))",
		"r = s64[] convert(u32[] convert(n))",
		"r = u8[] convert(f64[] convert(n))",
		"r = f32[] convert(f16[] convert(bf16[] bitcast-convert(s16[] convert(n))))",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(chains); i++) {
		g_autoptr(Trace) trace = simplify(chains[i], NULL, NULL);
		g_assert_cmpuint(trace->n_steps, ==, 0);
	}
}

static Built
transposed(Builder *b, Built x, size_t dim)
{
	size_t other = (size_t)builder_roll(b, (int64_t)x.sizes.rank);
	Sizes order = sizes_with(dimensions_but(x.sizes.rank, dim), other, (int64_t)dim);
	return builder_add(b, sizes_with(sizes_without(x.sizes, dim), other, x.sizes.at[dim]),
	                   "transpose(v%d), dimensions={%s}", x.number, builder_list(b, order));
}

static Built
padded(Builder *b, Built x, size_t dim)
{
	int64_t low = builder_roll(b, 4) - 1, high = builder_roll(b, 2) + (low < 0),
	        interior = builder_roll(b, 3) / 2;
	g_autoptr(GString) padding = g_string_new(NULL);
	for (size_t d = 0; d < x.sizes.rank; d++)
		g_string_append_printf(padding, "%s%" PRId64 "_%" PRId64 "_%" PRId64, d ? "x" : "",
		                       d == dim ? low : 0, d == dim ? high : 0, d == dim ? interior : 0);
	x.sizes.at[dim] += low + high + interior * (x.sizes.at[dim] - 1);
	return builder_add(b, x.sizes, "pad(v%d, fill), padding=%s", x.number, padding->str);
}

static Built
moved_at_random(Builder *b, Built x)
{
	size_t rank = x.sizes.rank, dim = (size_t)builder_roll(b, (int64_t)rank);
	Sizes sizes = x.sizes;
	int64_t start = builder_roll(b, sizes.at[dim]);
	switch (builder_roll(b, rank < 4 ? 8 : 6)) {
	case 0: return transposed(b, x, dim);
	case 1: return padded(b, x, dim);
	case 2: return builder_slice(b, x, dim, start, start + 1 + builder_roll(b, sizes.at[dim] - start));
	case 3: return builder_add(b, sizes, "reverse(v%d), dimensions={%zu}", x.number, dim);
	case 4:
		start = builder_add(b, sizes, "negate(v%d)", x.number).number;
		sizes.at[dim] *= 2;
		return builder_add(b, sizes, "concatenate(v%d, v%" PRId64 "), dimensions={%zu}", x.number,
		                   start, dim);
	case 5:
		if (dim > 0)
			sizes.at[dim - 1] *= sizes.at[dim];
		return builder_add(b, dim > 0 ? sizes_without(sizes, dim) : sizes, "reshape(v%d)", x.number);
	case 6:
		start = sizes.at[dim] % 2 == 0 && start % 2 ? 2 : 1;
		sizes.at[dim] /= start;
		return builder_add(b, sizes_with(sizes, dim, start), "reshape(v%d)", x.number);
	default:
		return builder_add(b, sizes_with(sizes, dim, 1 + builder_roll(b, 3)),
		                   "broadcast(v%d), dimensions={%s}", x.number,
		                   builder_list(b, dimensions_but(rank + 1, dim)));
	}
}

TEST(algsimp, random_chains_keep_their_meaning)
{
	size_t n_steps = 0;
	for (guint32 seed = 0; seed < 400; seed++) {
		g_auto(Builder) b = builder_new(seed);
		g_string_append(b.text, "ENTRY e {\n  fill = s32[] constant(-7)\n");
		Built x = builder_add(&b, (Sizes){ 1, { 6 } }, "iota(), iota_dimension=0");
		if (seed % 4)
			x = builder_add(&b, (Sizes){ 2, { 2, 3 } }, "constant({{1, 2, 3}, {4, 5, 6}})");
		for (int i = 0; i < 8; i++)
			x = moved_at_random(&b, x);
		g_autoptr(Trace) trace = test_run_pass("algsimp", g_string_append(b.text, "}\n")->str);
		assert_steps_keep_meaning(trace);
		n_steps += trace->n_steps;
	}
	g_assert_cmpuint(n_steps, >, 400);
}

TEST(algsimp, leaves_fusions_and_mixed_precision_alone)
{
	g_autoptr(Trace) trace = test_run_pass(
	    "algsimp", "body {\n"
	               "  old = f32[4] parameter(0)\n"
	               "  new = f32[4] parameter(1)\n"
	               "  at = s32[] parameter(2)\n"
	               "  ROOT whole = f32[4] dynamic-update-slice(old, new, at)\n"
	               "}\n"
	               "ENTRY main {\n"
	               "  x = f32[4] parameter(0)\n"
	               "  fused = f32[4] fusion(x, x, s32[] parameter(1)), kind=kLoop, calls=body\n"
	               "  least = f32[] minimum(f16[] constant(inf), f32[] parameter(2))\n"
	               "  ROOT r = tuple(fused, least)\n"
	               "}\n");
	g_assert_cmpuint(trace->n_steps, ==, 0);
	assert_declined(trace, "least", "differ in precision");
}

TEST(algsimp, keeps_the_copies_of_a_scheduled_module)
{
	g_autoptr(Trace) trace = test_run_pass(
	    "algsimp", "HloModule m, is_scheduled=true\n"
	               "ENTRY e { x = f32[4] parameter(0)  a = f32[4] copy(x)  ROOT b = f32[4] copy(a) }");
	g_assert_cmpuint(trace->n_steps, ==, 0);
	assert_declined(trace, "a", "scheduled");
}

/* Layout assignment on random modules with random pins. */
#include "ir/eval/check/check.h"
#include "ir/verify/verify.h"
#include "passes/core/pass.h"
#include "passes/layout/describe.h"
#include "passes/layout/explain.h"
#include "passes/layout/inputs.h"
#include "tests/support/test.h"

enum { N_SEEDS = 150, N_VALUES = 9 };

#define CUBE "s32[2,2,2]"
#define PAIR "(" CUBE ", " CUBE ")"
#define STATE "(s32[], " CUBE ", " CUBE ")"

static const char *const orders[] = { "{0,1,2}", "{0,2,1}", "{1,0,2}", "{1,2,0}", "{2,0,1}", "{2,1,0}" };

/* Each makes the cube $v from the cubes $a and $b; $o is an order, and $c names a callee of each kind. */
static const char *const recipes[] = {
	"$v = " CUBE " add($a, $b)",
	"$v = " CUBE " negate($a)",
	"$v = " CUBE " transpose($a), dimensions=$o",
	"$v.f = s32[4,2] reshape($a)\n$v.t = s32[2,4] transpose($v.f), dimensions={1,0}\n$v = " CUBE
	" reshape($v.t)",
	"$v.r = s32[2,2] reduce($a, zero), dimensions={1}, to_apply=sum\n$v = " CUBE
	" broadcast($v.r), dimensions={0,2}",
	"$v.c = s32[2,4,2] concatenate($a, $b), dimensions={1}\n$v = " CUBE
	" slice($v.c), slice={[0:2],[1:3],[0:2]}",
	"$v = " CUBE " dynamic-update-slice($a, $b, zero, zero, zero)",
	"$v = " CUBE " dot($a, $b), lhs_batch_dims={0}, rhs_batch_dims={0}, lhs_contracting_dims={2}, "
	"rhs_contracting_dims={1}",
	"$v = " CUBE "$o constant({{{1,2},{3,4}},{{5,6},{7,8}}})",
	"$v = " CUBE " all-reduce($a), channel_id=1, replica_groups={{0}}, to_apply=sum",
	"$v.p = " PAIR " all-reduce($a, $b), channel_id=2, replica_groups={{0}}, to_apply=sum\n"
	"$v = " CUBE " get-tuple-element($v.p), index=1",
	"$v.p = " PAIR " sort($a, $b), dimensions={1}, is_stable=true, to_apply=less\n$v = " CUBE
	" get-tuple-element($v.p), index=1",
	/* The rest call. */
	"$v = " CUBE " call($a), to_apply=one",
	"$v.q = pred[] constant(true)\n$v = " CUBE
	" conditional($v.q, $a, $b), true_computation=one, false_computation=two",
	"$v.s = " STATE " tuple(zero, $a, $b)\n$v.w = " STATE " while($v.s), condition=more, body=body\n"
	"$v = " CUBE " get-tuple-element($v.w), index=2",
};

enum { N_CALLING_RECIPES = 3 };

static const char *
any_order(GRand *dice)
{
	return orders[g_rand_int_range(dice, 0, G_N_ELEMENTS(orders))];
}

static void
replace_with_value(GString *text, const char *mark, int number)
{
	g_autofree char *name = g_strdup_printf("v%d", number);
	g_string_replace(text, mark, name, 0);
}

/* Adds the values from v`first` to v8. */
static void
append_values(GString *out, GRand *dice, int first, bool may_call)
{
	g_string_append(out, "zero = s32[] constant(0)\n");
	for (int i = first; i < N_VALUES; i++) {
		int n_recipes = (int)G_N_ELEMENTS(recipes) - (may_call ? 0 : N_CALLING_RECIPES);
		g_autoptr(GString) lines = g_string_new(recipes[g_rand_int_range(dice, 0, n_recipes)]);
		replace_with_value(lines, "$v", i);
		replace_with_value(lines, "$a", g_rand_int_range(dice, MAX(i - 2, 0), i));
		replace_with_value(lines, "$b", g_rand_int_range(dice, 0, i));
		g_string_replace(lines, "$o", any_order(dice), 0);
		g_string_append_printf(out, "%s\n", lines->str);
	}
}

static char *
random_module(GRand *dice)
{
	GString *out =
	    g_string_new("HloModule m\nsum {\nx = s32[] parameter(0)\ny = s32[] parameter(1)\nROOT r = s32[] "
	                 "add(x, y)\n}\n"
	                 "less {\nx = s32[] parameter(0)\ny = s32[] parameter(1)\np = s32[] parameter(2)\nq "
	                 "= s32[] parameter(3)\n"
	                 "ROOT r = pred[] compare(x, y), direction=LT\n}\n"
	                 "more {\ns = " STATE
	                 " parameter(0)\ni = s32[] get-tuple-element(s), index=0\nn = s32[] constant(2)\n"
	                 "ROOT r = pred[] compare(i, n), direction=LT\n}\n");
	for (int i = 0; i < 2; i++) {
		g_string_append_printf(out, "%s {\nv0 = " CUBE " parameter(0)\n", i ? "two" : "one");
		append_values(out, dice, 1, false);
		g_string_append(out, "}\n");
	}
	g_string_append(out, "body {\ns = " STATE " parameter(0)\ni = s32[] get-tuple-element(s), index=0\n"
	                     "v0 = " CUBE " get-tuple-element(s), index=1\nv1 = " CUBE
	                     " get-tuple-element(s), index=2\n");
	append_values(out, dice, 2, false);
	g_string_append(out, "d = s32[] constant(1)\nj = s32[] add(i, d)\nROOT r = " STATE
	                     " tuple(j, v7, v8)\n}\n");
	g_string_append(out, "ENTRY main {\n");
	for (int i = 0; i < 2; i++)
		g_string_append_printf(out, "v%d = " CUBE "%s parameter(%d)\n", i, any_order(dice), i);
	append_values(out, dice, 2, true);
	g_string_append_printf(out, "ROOT r = (" CUBE "%s, " CUBE ") tuple(v7, v8)\n}\n", any_order(dice));
	return g_string_free(out, FALSE);
}

static json_t *
random_pins(GRand *dice)
{
	static const char *const computations[] = { "main", "main", "main", "one", "two", "body" };
	json_t *pins = json_array();
	for (int n = g_rand_int_range(dice, 0, 4); n > 0; n--) {
		g_autofree char *name = g_strdup_printf("v%d", g_rand_int_range(dice, 0, N_VALUES));
		json_array_append_new(
		    pins,
		    json_pack("{ss ss si ss ss}", "computation",
		              computations[g_rand_int_range(dice, 0, G_N_ELEMENTS(computations))],
		              "instruction", name, "leaf", 0, "layout", any_order(dice), "typed", name));
	}
	return pins;
}

static void
assert_pins_hold(const HloModule *module, const json_t *pins)
{
	for (size_t i = 0; i < json_array_size(pins); i++) {
		const char *computation, *name, *layout;
		json_unpack(json_array_get(pins, i), "{ss ss ss}", "computation", &computation, "instruction",
		            &name, "layout", &layout);
		const HloInstr *pinned =
		    hlo_computation_find(hlo_module_find_computation(module, computation), name);
		g_assert_cmpstr(pinned->shape->layout->text, ==, layout);
	}
}

static void
assert_all_is_explained(const Trace *trace)
{
	g_autoptr(GString) words = g_string_new(NULL);
	for (StepNumber step = 1; step <= trace->n_steps; step++) {
		trace_append_reason(trace, trace_step(trace, step), g_string_truncate(words, 0));
		g_assert_cmpuint(words->len, >, 0);
	}
	HLO_EACH_COMPUTATION (computation, trace->module) {
		HLO_EACH_INSTR (instr, computation) {
			if (!is_ordered(instr->shape))
				continue;
			StepNumber step = layout_decision(trace, instr, 0);
			g_assert_true(layout_event(trace, step)->layout->bare == instr->shape->layout->bare);
			g_autoptr(GArray) chain = layout_chain(trace, step);
			StepNumber source = (StepNumber)json_integer_value(
			    json_object_get(fact_at(chain, chain->len - 1)->fields, "step"));
			g_assert_cmpint(layout_rules[layout_event(trace, source)->rule].kind, <=,
			                KIND_CHOSEN);
			if (instr->op == HLO_COPY)
				g_ptr_array_unref(conversion_proposals(
				    trace, layout_conversion(layout_record(trace), instr)));
		}
	}
}

static void
assert_sound(const HloModule *before, const HloModule *after)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *saved = test_saved(after);
	g_autoptr(HloModule) reread = test_module(saved);
	g_autoptr(GArray) faults = hlo_verify(reread, HLO_VERIFY_LAYOUTS, NULL);
	if (faults->len)
		g_error("%s\n%s", hlo_fault_text(&g_array_index(faults, HloFault, 0)), saved);
	HloVerdict verdict = hlo_check_modules(before, reread, NULL, NULL, NULL, &error).verdict;
	g_assert_no_error(error);
	g_assert_cmpint(verdict, ==, HLO_SAME);
}

/* Guided by a result, the other flavour must still arrive at its layouts. */
static void
assert_guide_is_followed(const char *text, const HloModule *result, const Pass *pass)
{
	g_autofree char *guide = test_saved(result);
	g_autoptr(HloModule) module = test_module(text);
	json_auto_t *inputs = json_pack("{ss}", LAYOUT_GUIDE, guide);
	g_autoptr(GError) error = NULL;
	g_autoptr(Trace) trace = pass_run(pass, module, inputs, &error);
	g_assert_no_error(error);
	g_assert_cmpuint(trace->n_steps, >, 0);
	HLO_EACH_INSTR (instr, module->entry)
		if (instr->name[0] == 'v')
			g_assert_true(instr->shape ==
			              hlo_computation_find(result->entry, instr->name)->shape);
	g_autoptr(HloModule) before = test_module(text);
	assert_sound(before, module);
}

TEST(layout_random, results_verify_keep_meaning_and_obey_pins)
{
	const Pass *flavours[] = { pass_find("layout-assignment", NULL),
		                   pass_find("cpu-layout-assignment", NULL) };
	int n_refused = 0;
	for (guint32 seed = 0; seed < N_SEEDS; seed++) {
		g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
		g_autofree char *text = random_module(dice);
		json_auto_t *pins = random_pins(dice);
		g_autofree char *pins_text = json_dumps(pins, JSON_COMPACT);
		json_auto_t *inputs = json_pack("{ss}", LAYOUT_PINS, pins_text);
		g_autoptr(HloModule) before = test_module(text), module = test_module(text);
		g_autoptr(GError) error = NULL;
		g_autoptr(Trace) trace = pass_run(flavours[seed % 2], module, inputs, &error);
		if (!trace) {
			g_autofree char *left = test_saved(module);
			assert_contains(error->message, "a pin cannot hold");
			g_assert_cmpstr(left, ==, text);
			n_refused++;
			continue;
		}
		assert_sound(before, module);
		assert_pins_hold(module, pins);
		assert_all_is_explained(trace);
		assert_guide_is_followed(text, module, flavours[seed / 2 % 2]);
	}
	g_assert_cmpint(n_refused, <, N_SEEDS / 4);
}

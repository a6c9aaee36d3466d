#include "tests/support/meaning.h"
#include "tests/support/pass_test.h"

TEST(call_inliner, gives_each_copy_of_a_fusion_its_own_body)
{
	const char *text =
	    "HloModule m\n"
	    "fused { p = f32[] parameter(0)\n ROOT n = f32[] negate(p) }\n"
	    "f { a = f32[] parameter(0)\n ROOT u = f32[] fusion(a), kind=kLoop, calls=fused }\n"
	    "ENTRY main {\n"
	    "  x = f32[] parameter(0)\n"
	    "  y = f32[] call(x), to_apply=f\n"
	    "  ROOT z = f32[] call(y), to_apply=f\n"
	    "}\n";
	g_autoptr(Trace) trace = test_run_pass("call-inliner", text);
	assert_outline(trace, "main", "x u.1(x) u.2(u.1)");
	g_assert_true(test_instr(trace->module, "u.1")->called[0] !=
	              test_instr(trace->module, "u.2")->called[0]);
	g_assert_cmpuint(trace->module->n_computations, ==, 3);
	assert_steps_keep_meaning(trace);
}

TEST(call_inliner, hands_on_control_edges_and_heeds_marks)
{
	const char *text =
	    "HloModule m\n"
	    "f { a = f32[] parameter(0)\n b = f32[] negate(a)\n ROOT c = f32[] abs(b) }\n"
	    "ENTRY main {\n"
	    "  x = f32[] parameter(0)\n"
	    "  early = f32[] sine(x)\n"
	    "  y = f32[] call(x), to_apply=f, control-predecessors={early}\n"
	    "  late = f32[] cosine(x), control-predecessors={y}\n"
	    "  ROOT z = f32[] call(y), to_apply=f, frontend_attributes={inlineable=\"false\"}\n"
	    "}\n";
	g_autoptr(Trace) trace = test_run_pass("call-inliner", text);
	g_autofree char *saved = test_saved(trace->module);
	assert_contains(saved, "negate(x), control-predecessors={early}");
	assert_contains(saved, "cosine(x), control-predecessors={c.1");
	assert_declined(trace, "z", "inlineable");
}

TEST(call_inliner, refuses_calls_that_double_at_every_level)
{
	g_autoptr(GString) text =
	    g_string_new("HloModule m\nf0 { x = f32[] parameter(0)\n ROOT y = f32[] negate(x) }\n");
	for (int i = 1; i <= 40; i++)
		g_string_append_printf(text,
		                       "f%d { x = f32[] parameter(0)\n y = f32[] call(x), to_apply=f%d\n"
		                       "ROOT z = f32[] call(y), to_apply=f%d }\n",
		                       i, i - 1, i - 1);
	g_autoptr(HloModule) module = test_module(text->str);
	g_autoptr(GError) error = NULL;
	g_assert_null(pass_run(pass_find("call-inliner", NULL), module, NULL, &error));
	assert_contains(error->message, "past the limit");
}

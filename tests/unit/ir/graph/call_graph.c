#include "ir/graph/call_graph.h"
#include "passes/analysis/effects.h"
#include "tests/support/test.h"

static const char calls[] =
    "HloModule m\n"
    "leaf { a = f32[] parameter(0)\n ROOT roll = f32[] rng(a, a), distribution=rng_normal }\n"
    "fused { b = f32[] parameter(0)\n ROOT inside = f32[] call(b), to_apply=leaf }\n"
    "orphan { ROOT c = f32[] parameter(0) }\n"
    "ENTRY main {\n"
    "  x = f32[] parameter(0)\n"
    "  f = f32[] fusion(x), kind=kLoop, calls=fused\n"
    "  ROOT direct = f32[] call(f), to_apply=leaf\n"
    "}\n";

TEST(call_graph, finds_callers_and_contexts)
{
	g_autoptr(HloModule) module = test_module(calls);
	g_autoptr(CallGraph) graph = call_graph_new(module);
	const HloComputation *leaf = hlo_module_find_computation(module, "leaf");
	const HloComputation *fused = hlo_module_find_computation(module, "fused");

	CallSites callers = call_graph_callers(graph, leaf);
	g_assert_cmpuint(callers.n, ==, 2);
	g_assert_cmpstr(callers.at[0].instr->name, ==, "inside");
	g_assert_null(call_graph_only_caller(graph, leaf));
	g_assert_cmpstr(call_graph_only_caller(graph, fused)->name, ==, "f");
	g_assert_true(call_graph_is_fusion_body(graph, fused));

	g_assert_cmpuint(call_graph_context(graph, leaf), ==, CALLED_AS_CONTROL_FLOW | CALLED_EMBEDDED);
	g_assert_cmpuint(call_graph_context(graph, fused), ==, CALLED_EMBEDDED);
	g_assert_cmpuint(call_graph_context(graph, hlo_module_find_computation(module, "orphan")), ==, 0);
}

TEST(effects, reach_through_callees)
{
	g_autoptr(HloModule) module = test_module(calls);
	g_autoptr(Effects) effects = effects_new();
	g_assert_true(effects_of_instr(effects, test_instr(module, "f")) == test_instr(module, "roll"));
	g_assert_null(effects_of_instr(effects, test_instr(module, "x")));
	g_assert_null(effects_of_computation(effects, hlo_module_find_computation(module, "orphan")));
}

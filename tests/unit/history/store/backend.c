/* A backend is named only on evidence. */
#include "tests/support/history_test.h"

TEST(backend, from_the_name_of_a_file)
{
	static const char *const cases[][2] = {
		{ "d/module_0001.jit_f.cpu_after_optimizations.txt", "cpu" },
		{ "module_0001.jit_f.0007.HLO_passes_through_layout_assignment.after_dce.before_cse.txt",
		  "cpu" },
		{ "module_0001.jit_f.sm_9.0a_gpu_after_optimizations.txt.gz", "gpu" },
		{ "module_0001.jit_f.gpu_target_config.pbtxt", "gpu" },
		{ "module_0001.jit_f.cl_1.tpu_comp_env.txt", "tpu" },
		{ "module_0001.jit_f.0012.layout.after_dce.before_tpu-fusion.txt", "tpu" },
		{ "module_0001.tpu_test.before_optimizations.txt", "unknown" },
		{ "a.cpu_after_optimizations/model.hlo", "unknown" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		g_assert_cmpstr(backend_name(backend_of_file(cases[i][0])), ==, cases[i][1]);
}

TEST(backend, from_a_module)
{
	static const char *const cases[][3] = {
		{ "", "y = f32[8] negate(x), metadata={op_name=\"lapack_ __cublas\"}", "unknown" },
		{ "", "y = f32[8] custom-call(x), custom_call_target=\"__cublas$gemm\"", "gpu" },
		{ "", "y = f32[8] negate(x), backend_config={\"operation_queue_id\":\"0\"}", "gpu" },
		{ "", "y = f32[8] custom-call(x), custom_call_target=\"lapack_spotrf_ffi\"", "cpu" },
		{ "", "y = f32[8]{0:T(128)} negate(x)", "tpu" },
		{ ", entry_computation_layout={(f32[8]{0:T(128)})->f32[8]{0}}", "y = f32[8] negate(x)",
		  "tpu" },
		{ "",
		  "y = f32[8]{0:T(128)} negate(x)\n z = f32[8] custom-call(y), "
		  "custom_call_target=\"__cudnn$norm\"",
		  "unknown" },
	};
	g_autoptr(Workspace) ws = test_workspace(NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *text = g_strdup_printf(
		    "HloModule m%s\nENTRY e {\n x = f32[8] parameter(0)\n %s\n}\n", cases[i][0], cases[i][1]);
		test_load(ws, text);
		g_assert_cmpstr(backend_name(workspace_backend(ws, workspace_current(ws))), ==, cases[i][2]);
	}
}

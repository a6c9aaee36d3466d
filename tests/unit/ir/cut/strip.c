/* What stripping keeps of a backend config. */
#include "ir/cut/strip.h"

#include "tests/support/test.h"

#define CALL "custom-call(x), custom_call_target=\"t\""

/* `expected` is NULL where nothing is left. */
static void
check_config(const char *operation, const char *config, const char *expected, bool runs)
{
	g_autofree char *text =
	    g_strdup_printf("ENTRY e {\n x = f32[] parameter(0)\n ROOT y = f32[] %s, backend_config=%s\n}",
	                    operation, config);
	g_autoptr(HloModule) module = test_module(text);
	g_autoptr(GBytes) bytes = hlo_module_stripped_text(module);
	g_autoptr(HloModule) stripped = test_module(g_bytes_get_data(bytes, NULL));
	const HloAttr *attr = hlo_attrs_find(stripped->entry->root->attrs, HLO_ATTR_BACKEND_CONFIG);
	g_autofree char *kept = attr ? g_strndup(attr->text.at, attr->text.n) : NULL;
	g_assert_cmpstr(kept, ==, expected);
	g_autoptr(GPtrArray) opaque = hlo_module_opaque_calls(module);
	g_assert_cmpuint(opaque->len, ==, !runs);
}

TEST(strip, settings_stay)
{
	static const char *const configs[] = {
		("{\"gemm_backend_config\":{\"alpha_real\":0.1,\"dot_dimension_numbers\":{\"lhs_contracting_"
		 "dimensions\":[\"1\"]},"
		 "\"epilogue\":\"BIAS_RELU\",\"grad_x\":false}}"),
		"\"{\\\"activation_mode\\\":\\\"kNone\\\",\\\"conv_result_scale\\\":1}\"",
		"{eps = 1.0e-05 : f32, mode = \"fast\", sizes = array<i64: 1, 2>}",
		"\"unspecified_dims=[0]\"",
		"\"dimension=0,amount=2\"",
		"\"\"",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(configs); i++)
		check_config(CALL, configs[i], configs[i], true);
}

TEST(strip, kernels_and_names_go)
{
	check_config(CALL,
	             "{\"custom_call_config\":{\"body\":\"TUzv\",\"cost_estimate\":{\"flops\":8},\"kernel_"
	             "name\":\"mine\"}}",
	             "{\"custom_call_config\":{\"cost_estimate\":{\"flops\":8}}}", false);
	check_config(
	    CALL, "{\"n\":1,\"where\":[\"a\",\"/home/k.py\"],\"/home/k.py\":2,\"blob\":\"L2hvbWUvay5weQ\"}",
	    "{\"n\":1}", false);
	check_config(CALL, "{grid_x = 1 : i32, ir = \"loc(\\\"/home/k.py\\\")\"}", NULL, false);
	check_config(CALL, "{name = \"mine\"}", NULL, false);
	check_config(CALL, "{\"attributes\":\"{at = \\\"k.py\\\"}\"}", NULL, false);
	check_config(CALL, "\"\\000\\001home\"", NULL, false);
	check_config(CALL, "\"L2hvbWUvay5weQ==\"", NULL, false);
}

TEST(strip, other_instructions_keep_only_the_records_of_xla)
{
	check_config("negate(x)",
	             "{\"known_trip_count\":{\"n\":\"4\"},\"mine\":1,\"fusion_backend_config\":{\"kind\":\"__"
	             "triton\"}}",
	             "{\"known_trip_count\":{\"n\":\"4\"},\"fusion_backend_config\":{\"kind\":\"__triton\"}}",
	             true);
	check_config("negate(x)", "\"mine\"", NULL, true);
}

#include "ir/library/settings.h"

#include "ir/graph/label.h"
#include "ir/library/calls.h"
#include "ir/library/config.h"

enum { LONGEST_VALUE = 60 };

static void
add(json_t *settings, const char *label, GString *text)
{
	if (text->len)
		json_object_set_new(settings, label, json_of_text(text->str));
	g_string_truncate(text, 0);
}

static void
append_factor(GString *text, const json_t *config, const char *name)
{
	double factor = hlo_config_number(hlo_config_find(config, name), 1);
	if (factor != 1)
		g_string_append_printf(text, "%g * ", factor);
}

static void
append_matmul(GString *text, const json_t *config)
{
	const char *epilogue = hlo_config_text(config, "epilogue");
	append_factor(text, config, "alpha_real");
	g_string_append(text, "dot(A, B)");
	if (hlo_config_number(hlo_config_find(config, "beta"), 0) != 0) {
		g_string_append(text, " + ");
		append_factor(text, config, "beta");
		g_string_append(text, "C");
	}
	g_string_append(text, strstr(epilogue, "BIAS") ? " + bias" : "");
	const char *const activations[][2] = { { "RELU", "relu" }, { "GELU", "gelu" }, { "SILU", "silu" } };
	for (size_t i = 0; i < G_N_ELEMENTS(activations); i++)
		if (strstr(epilogue, activations[i][0]))
			g_string_append_printf(text, ", then %s", activations[i][1]);
}

static void
append_product(GString *text, const json_t *list)
{
	for (size_t i = 0; i < json_array_size(list); i++)
		g_string_append_printf(text, "%s%.0f", i ? "x" : "",
		                       hlo_config_number(json_array_get(list, i), 0));
}

static void
add_window(json_t *settings, GString *text, const json_t *config)
{
	append_product(text, hlo_config_find(config, "output_window_bounds"));
	g_string_append(text, text->len ? " tiles of the output in a step" : "");
	add(settings, "block", text);
	append_product(text, hlo_config_find(config, "iteration_bounds"));
	add(settings, "steps", text);
	const json_t *working = hlo_config_find(config, "used_scoped_memory_configs");
	for (size_t i = 0; i < json_array_size(working); i++) {
		const json_t *part = json_array_get(working, i);
		double size = hlo_config_number(json_object_get(part, "size"), 0);
		if (size > 0)
			g_string_append_printf(text, "%s%.0f bytes in space %.0f", text->len ? ", " : "",
			                       size,
			                       hlo_config_number(json_object_get(part, "memory_space"), 0));
	}
	add(settings, "works in", text);
}

/* XLA writes every field, and most of them hold their default. */
static bool
is_worth_showing(const json_t *value)
{
	const char *text = json_string_value(value);
	if (text)
		return *text && strlen(text) <= LONGEST_VALUE && !g_str_equal(text, "0") &&
		       !strstr(text, "DEFAULT") && !strstr(text, "UNSET") && !strstr(text, "INVALID");
	return json_is_true(value) || json_number_value(value) != 0;
}

static bool
is_said_elsewhere(const char *key)
{
	static const char *const keys[] = { "alpha_real",
		                            "beta",
		                            "epilogue",
		                            "lhs_stride",
		                            "rhs_stride",
		                            "window_config",
		                            "used_scoped_memory_configs",
		                            NULL };
	return g_strv_contains(keys, key);
}

static void
append_fields(GString *text, const json_t *object, int depth)
{
	const char *key;
	json_t *value;
	json_object_foreach ((json_t *)object, key, value) {
		if (is_said_elsewhere(key))
			continue;
		const json_t *first = json_is_array(value) ? json_array_get(value, 0) : value;
		if (json_is_object(first) && depth) {
			append_fields(text, first, depth - 1);
		} else if (json_is_array(value) && first &&
		           (json_is_number(first) ||
		            (json_is_string(first) && g_ascii_isdigit(*json_string_value(first))))) {
			g_string_append_printf(text, "%s%s ", text->len ? ", " : "", key);
			append_product(text, value);
		} else if (is_worth_showing(value)) {
			g_string_append_printf(text, "%s%s", text->len ? ", " : "", key);
			if (json_is_string(value))
				g_string_append_printf(text, " %s", json_string_value(value));
			else if (json_is_number(value))
				g_string_append_printf(text, " %g", json_number_value(value));
		}
	}
}

json_t *
hlo_kernel_settings(const HloInstr *instr)
{
	json_t *settings = json_object();
	json_auto_t *config = hlo_backend_config(instr);
	const HloLibraryCall *call = hlo_library_call(instr);
	g_autoptr(GString) text = g_string_new(NULL);
	if (call && call->kind == HLO_CALL_MATMUL && hlo_config_find(config, "dot_dimension_numbers"))
		append_matmul(text, config);
	add(settings, "computes", text);
	add_window(settings, text, config);
	append_fields(text, config, 4);
	add(settings, "config", text);
	return settings;
}

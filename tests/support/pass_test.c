#include "tests/support/pass_test.h"

Trace *
test_run_pass_with(const char *pass, const char *text, json_t *inputs)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(HloModule) module = test_module(text);
	Trace *trace = pass_run(pass_find(pass, NULL), module, inputs, &error);
	g_assert_no_error(error);
	for (StepNumber cursor = 0; cursor <= trace->n_steps; cursor++) {
		trace_seek(trace, cursor);
		g_autofree char *saved = test_saved(module);
		g_autoptr(HloModule) again = test_module(saved);
		g_assert_cmpuint(again->n_instrs, ==, module->n_instrs);
		if (cursor == 0)
			g_assert_cmpstr(saved, ==, text);
	}
	return trace;
}

Trace *
test_run_pass(const char *pass, const char *text)
{
	return test_run_pass_with(pass, text, NULL);
}

void
assert_outline(const Trace *trace, const char *computation, const char *expected)
{
	const HloComputation *found = hlo_module_find_computation(trace->module, computation);
	g_assert_nonnull(found);
	g_autoptr(GString) outline = g_string_new(NULL);
	HLO_EACH_INSTR (instr, found) {
		g_string_append_printf(outline, "%s%s", instr->prev ? " " : "", instr->name);
		for (size_t i = 0; i < instr->n_operands; i++)
			g_string_append_printf(outline, "%c%s", i ? ',' : '(', instr->operands[i]->name);
		if (instr->n_operands)
			g_string_append_c(outline, ')');
	}
	g_assert_cmpstr(outline->str, ==, expected);
}

void
assert_declined(const Trace *trace, const char *instr, const char *words)
{
	g_autoptr(GString) reasons = g_string_new(NULL);
	for (guint i = 0; i < trace->declined->len; i++) {
		const TraceStep *miss = &g_array_index(trace->declined, TraceStep, i);
		if (miss->subject && strcmp(miss->subject->name, instr) == 0)
			g_string_append_printf(reasons, "%s\n", miss->reason);
	}
	assert_contains(reasons->str, words);
}

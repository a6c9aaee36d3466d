#include "tests/support/meaning.h"

#include "ir/eval/check/check.h"
#include "ir/verify/verify.h"
#include "tests/support/test.h"

static HloModule *
module_at(Trace *trace, StepNumber cursor)
{
	trace_seek(trace, cursor);
	g_autofree char *text = test_saved(trace->module);
	return test_module(text);
}

void
assert_steps_keep_meaning(Trace *trace)
{
	g_autoptr(HloModule) input = module_at(trace, 0);
	g_autoptr(GError) error = NULL;
	hlo_require_valid(input, "test", &error);
	for (StepNumber step = 1; !error && step <= trace->n_steps; step++) {
		if (!trace_step_edits(trace, step))
			continue;
		g_autoptr(HloModule) output = module_at(trace, step);
		if (hlo_require_valid(output, "go on", &error))
			hlo_check_modules(input, output, NULL, NULL, NULL, &error);
		if (error)
			g_prefix_error(&error, "step %u (%s): ", step, trace_step(trace, step)->rule);
	}
	if (error)
		g_test_message("%s", (const char *)g_bytes_get_data(input->source, NULL));
	g_assert_no_error(error);
	trace_seek(trace, trace->n_steps);
}

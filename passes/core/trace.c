#include "passes/core/trace.h"

#include "passes/core/pass.h"

void
trace_free(Trace *trace)
{
	if (!trace)
		return;
	if (trace->state && trace->free_state)
		trace->free_state(trace->state);
	hlo_module_unref(trace->module);
	json_decref(trace->inputs);
	g_free(trace->steps);
	g_array_unref(trace->declined);
	g_string_free(trace->summary, TRUE);
	hlo_arena_clear(&trace->arena);
	g_free(trace);
}

void
trace_seek(Trace *trace, StepNumber cursor)
{
	g_assert(cursor <= trace->n_steps);
	hlo_journal_seek(trace->module, trace_mark(trace, cursor));
	trace->cursor = cursor;
}

StepNumber
trace_step_of_edit(const Trace *trace, size_t edit)
{
	StepNumber low = 0, high = trace->n_steps;
	while (high - low > 1) {
		StepNumber middle = low + (high - low) / 2;
		if (trace_mark(trace, middle) > edit)
			high = middle;
		else
			low = middle;
	}
	return high;
}

void
trace_append_reason(const Trace *trace, const TraceStep *step, GString *out)
{
	if (step->reason)
		g_string_append(out, step->reason);
	else
		trace->pass->describe(trace, step, out);
}

#include "repl/model/questions/passes.h"

static bool
is_instr(const HloInstr *instr, const void *wanted)
{
	return instr == wanted;
}

/* Of the steps that edit it, the first that is about it, or else the last; 0 if there is none. */
static StepNumber
step_that_changes(const Trace *trace, const HloInstr *instr)
{
	StepNumber last_edit = 0;
	for (StepNumber number = 1; number <= trace->n_steps; number++) {
		const TraceStep *step = trace_step(trace, number);
		if (!hlo_journal_edits_any(trace->module, trace_mark(trace, number - 1), step->mark, is_instr,
		                           instr))
			continue;
		if (step->subject == instr)
			return number;
		last_edit = number;
	}
	return last_edit;
}

/* A near miss about a loop or a call also explains what it holds. */
static bool
is_around(const TraceStep *miss, const HloInstr *instr)
{
	if (!miss->subject)
		return !miss->computation || miss->computation == instr->computation;
	for (size_t i = 0; i < miss->subject->n_called; i++)
		if (miss->subject->called[i] == instr->computation)
			return true;
	return false;
}

static void
add_near_misses(WhyNotAnswer *answer, bool around)
{
	const GArray *all = answer->trace->declined;
	for (guint i = 0; i < all->len; i++) {
		const TraceStep *miss = &g_array_index(all, TraceStep, i);
		if (!answer->instr ||
		    (around ? is_around(miss, answer->instr) : miss->subject == answer->instr))
			g_array_append_vals(answer->near_misses, miss, 1);
	}
}

WhyNotAnswer
ask_why_not(const Trace *trace, const HloInstr *instr)
{
	StepNumber step = instr ? step_that_changes(trace, instr) : 0;
	WhyNotAnswer answer = { trace, instr, instr ? step > 0 : trace_mark(trace, trace->n_steps) > 0, step,
		                .near_misses = g_array_new(FALSE, FALSE, sizeof(TraceStep)) };
	add_near_misses(&answer, false);
	bool rewritten = step && (!hlo_instr_is_live(instr) || trace_step(trace, step)->subject == instr);
	if (!instr || rewritten || answer.near_misses->len)
		return answer;

	/* The pass's own words look at the module as the pass leaves it. */
	answer.reason = trace->pass->explain ? trace->pass->explain(instr) : NULL;
	if (!answer.reason)
		answer.reason =
		    g_strdup_printf("none of its rules applies to this %s", hlo_instr_opcode_name(instr));
	add_near_misses(&answer, true);
	return answer;
}

void
why_not_answer_clear(WhyNotAnswer *answer)
{
	g_free(answer->reason);
	g_array_unref(answer->near_misses);
}

/* :why not, which runs a pass on a copy of the module and reads its near misses. */
#include "ir/graph/changes.h"
#include "ir/verify/verify.h"
#include "repl/commands/passes/pass_run.h"
#include "repl/model/words.h"
#include "repl/views/steps.h"

enum { MOST_SHOWN = 20 };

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

/* A miss about a loop or a call also explains what it holds. */
static bool
holds(const TraceStep *miss, const HloInstr *instr)
{
	if (!miss->subject)
		return !miss->computation || miss->computation == instr->computation;
	for (size_t i = 0; i < miss->subject->n_called; i++)
		if (miss->subject->called[i] == instr->computation)
			return true;
	return false;
}

static GArray *
misses_about(const Trace *trace, const HloInstr *instr, bool around)
{
	GArray *misses = g_array_new(FALSE, FALSE, sizeof(TraceStep));
	for (guint i = 0; i < trace->declined->len; i++) {
		const TraceStep *miss = &g_array_index(trace->declined, TraceStep, i);
		if (around ? holds(miss, instr) : miss->subject == instr)
			g_array_append_vals(misses, miss, 1);
	}
	return misses;
}

static void
show_misses(Output *out, const Trace *trace, const GArray *misses)
{
	json_t *list = json_array();
	for (guint i = 0; i < misses->len; i++) {
		const TraceStep *miss = &g_array_index(misses, TraceStep, i);
		if (out_is_json(out)) {
			json_array_append_new(list, json_of_step(trace, miss));
		} else if (i < MOST_SHOWN) {
			out_text(out, "  ");
			step_print_reason(out, trace, miss);
		}
	}
	out_field(out, "declined", list);
	if (misses->len <= MOST_SHOWN)
		return;
	g_autofree char *counts =
	    step_rule_counts(&g_array_index(misses, TraceStep, MOST_SHOWN), misses->len - MOST_SHOWN);
	out_styled(out, STYLE_FAINT, "  ... and %s; name an instruction, or use --json\n", counts);
}

static void
explain_module(Output *out, const Trace *trace)
{
	bool changes = trace_mark(trace, trace->n_steps) > 0;
	out_field(out, "changes", json_boolean(changes));
	if (changes)
		out_text(out, "%s would take %s", trace->pass->name,
		         words_count(trace->n_steps, "step").text);
	else
		out_text(out, "%s would change nothing", trace->pass->name);
	out_text(out, "%s\n", trace->declined->len ? "; it passes over:" : ", and has no near misses");
	show_misses(out, trace, trace->declined);
}

/* The pass's own words, which look at the module as the pass leaves it. */
static char *
plain_explanation(const Trace *trace, const HloInstr *instr)
{
	char *why = trace->pass->explain ? trace->pass->explain(instr) : NULL;
	return why ? why
	           : g_strdup_printf("none of its rules applies to this %s", hlo_instr_opcode_name(instr));
}

static void
explain_instr(Output *out, const Trace *trace, const HloInstr *instr)
{
	const char *pass = trace->pass->name;
	StepNumber step = step_that_changes(trace, instr);
	bool rewritten = step && (!hlo_instr_is_live(instr) || trace_step(trace, step)->subject == instr);
	out_field(out, "changes", json_boolean(step != 0));
	if (step) {
		out_text(out, "%s would change %%%s, in step %" PRIu32 ":\n  ", pass, instr->name, step);
		step_print_reason(out, trace, trace_step(trace, step));
		out_field(out, "step", json_integer(step));
	}
	g_autoptr(GArray) misses = misses_about(trace, instr, false);
	if (misses->len) {
		out_text(out, "%s %s %%%s:\n", pass, step ? "goes no further with" : "passes over",
		         instr->name);
	} else if (!rewritten) {
		g_autofree char *why = plain_explanation(trace, instr);
		out_text(out, "%s %s %%%s: %s\n", pass, step ? "goes no further with" : "leaves", instr->name,
		         why);
		out_field(out, "reason", json_of_text(why));
		g_array_unref(misses);
		misses = misses_about(trace, instr, true);
	}
	show_misses(out, trace, misses);
}

static bool
run_why_not(Shell *shell, const Call *call, GError **error)
{
	const Pass *pass = pass_find(call->args[0], error);
	if (!pass)
		return false;
	g_autoptr(GPtrArray) passes = g_ptr_array_new();
	g_ptr_array_add(passes, (Pass *)pass);
	json_auto_t *options = pass_options_of_call(call, passes, error);
	json_auto_t *inputs = options ? pass_inputs(shell, pass, options, error) : NULL;
	Workspace *ws = shell->workspace;
	g_autoptr(HloModule) module = inputs ? workspace_read(ws, workspace_current(ws), error) : NULL;
	if (!module || !hlo_require_valid(module, "try a pass", error))
		return false;
	const HloInstr *instr = call->args[1] ? resolve_instr(module, call->args[1], error) : NULL;
	if (call->args[1] && !instr)
		return false;

	gint64 began = g_get_monotonic_time();
	g_autoptr(Trace) trace = pass_run(pass, module, inputs, error);
	out_add_work(call->out, g_get_monotonic_time() - began);
	if (!trace)
		return false;
	out_field(call->out, "pass", json_string(pass->name));
	if (instr)
		explain_instr(call->out, trace, instr);
	else
		explain_module(call->out, trace);
	return true;
}

const Command command_why_not = {
	.name = "why not",
	.topic = TOPIC_PASSES,
	.usage = ":why not PASS [%x] [OPTION]...",
	.summary = "Say why a pass leaves something alone",
	.help =
	    "Tries the pass on a copy of the module, and lists what it nearly rewrote and what stopped it.\n"
	    "With %x, answers for that instruction. Changes nothing.",
	.example = ":why not dce %error\n:why not simplify-while-loops",
	.min_args = 1,
	.max_args = 2,
	.traits = NEEDS_MODULE | TAKES_PASS_OPTIONS,
	.complete = { COMPLETE_PASS, COMPLETE_INSTR },
	.run = run_why_not,
};

#include "repl/commands/passes/player.h"

#include "repl/model/breakpoints.h"
#include "repl/views/answers/passes.h"

/* The pipeline that the current revision is part of, or NULL. */
static Pipeline *
current_pipeline(Shell *shell)
{
	return workspace_current(shell->workspace) == shell->queue.revision ? shell->queue.pipeline : NULL;
}

const Pass *
player_waiting_pass(Shell *shell)
{
	const Pipeline *pipeline = current_pipeline(shell);
	return pipeline ? pipeline_next(pipeline) : NULL;
}

static void
drop_pipeline(Shell *shell)
{
	g_clear_pointer(&shell->queue.pipeline, pipeline_free);
}

bool
player_queue(const Call *call, const char *names, GError **error)
{
	g_autoptr(Pipeline) pipeline =
	    pipeline_new(names, call_option(call, "--fix") ? call->module : NULL, error);
	if (pipeline)
		pipeline->options = pass_options_of_call(call, (const Pass **)pipeline->passes->pdata,
		                                         pipeline->passes->len, error);
	if (!pipeline || !pipeline->options)
		return false;
	drop_pipeline(call->shell);
	call->shell->queue =
	    (PassQueue){ g_steal_pointer(&pipeline), workspace_current(call->workspace), true };
	return true;
}

/* The pass to play, and in `*from` how much of it has been shown. A pass that was just started has its
 * cursor at the end. */
static Trace *
take_trace(const Call *call, StepNumber *from, GError **error)
{
	Workspace *ws = call->workspace;
	Pipeline *pipeline = current_pipeline(call->shell);
	if (workspace_is_stepping(ws) && !(pipeline && call->shell->queue.fresh)) {
		Trace *trace = workspace_trace(ws, error);
		*from = trace ? trace->cursor : 0;
		return trace;
	}
	const Pass *pass = player_waiting_pass(call->shell);
	if (!pass)
		return hlo_fail_null(error, "no pass is under way; start one, as in :step dce");
	Trace *trace = pass_start(call, pass, pipeline->options, error);
	if (!trace) {
		drop_pipeline(call->shell);
		return NULL;
	}
	pipeline_started(pipeline, trace);
	call->shell->queue.fresh = false;
	call->shell->queue.revision = workspace_current(ws);
	*from = 0;
	return trace;
}

static bool
move_cursor(const Call *call, const Trace *trace, StepNumber from, StepNumber to, GError **error)
{
	bool already_there = to == trace->n_steps && trace->cursor == to;
	if (!already_there && !workspace_seek(call->workspace, from, to, error))
		return false;
	out_field(call->out, "pass", json_string(trace->pass->name));
	out_field(call->out, "cursor", json_integer(to));
	out_field(call->out, "total", json_integer(trace->n_steps));
	return true;
}

static void
say_paused(const Call *call, const Trace *trace)
{
	out_styled(call->out, STYLE_FAINT, "%s: at step %s of %s\n", trace->pass->name,
	           words_number(trace->cursor).text, words_number(trace->n_steps).text);
}

/* After the last pass of a round, --fix begins another or says that none is needed. */
static bool
end_round(const Call *call, Pipeline *pipeline, GError **error)
{
	if (!pipeline || !pipeline->fingerprints || pipeline_next(pipeline))
		return true;
	out_field(call->out, "rounds", json_integer(pipeline->fingerprints->len));
	if (!pipeline->changed) {
		out_text(call->out, "a fixed point, after %s\n",
		         words_count(pipeline->fingerprints->len, "round").text);
		return true;
	}
	const HloModule *result = workspace_module(call->workspace, error);
	return result && pipeline_next_round(pipeline, result, error);
}

static bool
finish(const Call *call, Trace *trace, GError **error)
{
	if (pass_report(call, trace, error) && end_round(call, current_pipeline(call->shell), error))
		return true;
	drop_pipeline(call->shell);
	return false;
}

/* Shows the steps up to `to`, and waits there. */
static bool
stop_at(const Call *call, Trace *trace, StepNumber from, StepNumber to, GError **error)
{
	if (!move_cursor(call, trace, from, to, error))
		return false;
	out_steps(call->out, trace, from, to);
	if (to < trace->n_steps) {
		say_paused(call, trace);
		return true;
	}
	if (!finish(call, trace, error))
		return false;
	const Pass *next = player_waiting_pass(call->shell);
	if (next)
		out_styled(call->out, STYLE_FAINT, "%s comes next\n", next->name);
	return true;
}

static bool
stop_at_hit(const Call *call, Trace *trace, BreakpointHit hit, GError **error)
{
	out_styled(call->out, STYLE_HEADING, "breakpoint %" PRId64 " (%s) in %s\n", hit.breakpoint->number,
	           hit.breakpoint->text, trace->pass->name);
	out_field(call->out, "breakpoint", json_integer(hit.breakpoint->number));
	return stop_at(call, trace, hit.step - 1, hit.step, error);
}

bool
player_step(const Call *call, int64_t count, GError **error)
{
	StepNumber from;
	Trace *trace = take_trace(call, &from, error);
	if (!trace)
		return false;
	StepNumber to = from;
	while (count > 0 && to < trace->n_steps) {
		to++;
		count -= !call_option(call, "--edits") || trace_step_edits(trace, to);
	}
	return stop_at(call, trace, from, to, error);
}

bool
player_back(const Call *call, int64_t count, GError **error)
{
	Trace *trace = workspace_trace(call->workspace, error);
	if (!trace)
		return false;
	if (trace->cursor == 0)
		return hlo_fail(error, "no step of %s is left to take back; :undo leaves the pass",
		                trace->pass->name);
	StepNumber from = trace->cursor, to = from;
	for (; count > 0 && to > 0; to--)
		count -= !call_option(call, "--edits") || trace_step_edits(trace, to);
	if (!move_cursor(call, trace, to ? to - 1 : 0, to, error))
		return false;
	if (from - to == 1) {
		out_text(call->out, "took back %" PRIu32 "  ", from);
		out_step_reason(call->out, trace, trace_step(trace, from));
	} else {
		out_text(call->out, "took back steps %" PRIu32 " to %" PRIu32 "\n", to + 1, from);
	}
	say_paused(call, trace);
	return true;
}

bool
player_back_to_hit(const Call *call, GError **error)
{
	Trace *trace = workspace_trace(call->workspace, error);
	if (!trace)
		return false;
	BreakpointHit hit = breakpoints_search(call->workspace, trace, trace->cursor, -1);
	if (!hit.step)
		return hlo_fail(error,
		                "no earlier step of %s hits a breakpoint; :undo goes to the pass before",
		                trace->pass->name);
	return stop_at_hit(call, trace, hit, error);
}

bool
player_continue(const Call *call, GError **error)
{
	do {
		StepNumber from;
		Trace *trace = take_trace(call, &from, error);
		if (!trace)
			return false;
		BreakpointHit hit = breakpoints_search(call->workspace, trace, from, 1);
		if (hit.step)
			return stop_at_hit(call, trace, hit, error);
		if (!move_cursor(call, trace, from, trace->n_steps, error) || !finish(call, trace, error))
			return false;
	} while (player_waiting_pass(call->shell));
	return true;
}

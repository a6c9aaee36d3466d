#include "repl/commands/passes/player.h"

#include "repl/commands/passes/pass_run.h"
#include "repl/model/breakpoints.h"
#include "repl/model/words.h"
#include "repl/shell/pipeline.h"
#include "repl/views/steps.h"

/* The pipeline that the current revision is part of, or NULL. */
static Pipeline *
current_pipeline(Shell *shell)
{
	const PassQueue *queue = &shell->queue;
	RevisionRef current = workspace_current(shell->workspace);
	bool here = current.module == queue->revision.module && current.number == queue->revision.number;
	return here ? queue->pipeline : NULL;
}

static const Pass *
waiting_pass(Shell *shell)
{
	const Pipeline *pipeline = current_pipeline(shell);
	return pipeline ? pipeline_next(pipeline) : NULL;
}

static void
drop_pipeline(Shell *shell)
{
	g_clear_pointer(&shell->queue.pipeline, pipeline_free);
}

Player
player_of_call(Shell *shell, const Call *call)
{
	Player player = { shell, call->out, json_array(), json_array() };
	out_field(call->out, "runs", player.runs);
	out_field(call->out, "steps", player.steps);
	return player;
}

bool
player_queue(const Player *player, const char *names, const Call *call, GError **error)
{
	Pipeline *pipeline = pipeline_new(names, call, error);
	if (!pipeline)
		return false;
	drop_pipeline(player->shell);
	player->shell->queue = (PassQueue){ pipeline, workspace_current(player->shell->workspace), true };
	return true;
}

/* The pass to play, and in `*from` how much of it has been shown. A pass that was just started has its
 * cursor at the end. */
static Trace *
take_trace(const Player *player, StepNumber *from, GError **error)
{
	Workspace *ws = player->shell->workspace;
	Pipeline *pipeline = current_pipeline(player->shell);
	if (workspace_is_stepping(ws) && !(pipeline && player->shell->queue.fresh)) {
		Trace *trace = workspace_trace(ws, error);
		*from = trace ? trace->cursor : 0;
		return trace;
	}
	const Pass *pass = waiting_pass(player->shell);
	if (!pass) {
		hlo_set_error(error, "no pass is under way; start one, as in :step dce");
		return NULL;
	}
	const HloModule *module = workspace_module(ws, error);
	if (module)
		pipeline_will_start(pipeline, module);
	Trace *trace = module ? pass_start(player->shell, pass, pipeline->options, player->out, error) : NULL;
	if (!trace) {
		drop_pipeline(player->shell);
		return NULL;
	}
	pipeline_started(pipeline, trace);
	player->shell->queue.fresh = false;
	player->shell->queue.revision = workspace_current(ws);
	*from = 0;
	return trace;
}

static bool
move_cursor(const Player *player, const Trace *trace, StepNumber from, StepNumber to, GError **error)
{
	bool already_there = to == trace->n_steps && trace->cursor == to;
	if (!already_there && !workspace_seek(player->shell->workspace, from, to, error))
		return false;
	out_field(player->out, "pass", json_string(trace->pass->name));
	out_field(player->out, "cursor", json_integer(to));
	out_field(player->out, "total", json_integer(trace->n_steps));
	return true;
}

static void
say_paused(const Player *player, const Trace *trace)
{
	out_styled(player->out, STYLE_FAINT, "%s: at step %s of %s\n", trace->pass->name,
	           words_number(trace->cursor).text, words_number(trace->n_steps).text);
}

static bool
finish(const Player *player, Trace *trace, GError **error)
{
	Pipeline *pipeline = current_pipeline(player->shell);
	const HloModule *result = NULL;
	if (pass_report(player->shell, trace, player->out, player->runs, error))
		result = workspace_module(player->shell->workspace, error);
	if (result && (!pipeline || pipeline_finished(pipeline, result, player->out, error)))
		return true;
	drop_pipeline(player->shell);
	return false;
}

/* Shows the steps up to `to`, and waits there. */
static bool
stop_at(const Player *player, Trace *trace, StepNumber from, StepNumber to, GError **error)
{
	if (!move_cursor(player, trace, from, to, error))
		return false;
	step_print_range(player->out, player->steps, trace, from, to);
	if (to < trace->n_steps) {
		say_paused(player, trace);
		return true;
	}
	if (!finish(player, trace, error))
		return false;
	const Pass *next = waiting_pass(player->shell);
	if (next)
		out_styled(player->out, STYLE_FAINT, "%s comes next\n", next->name);
	return true;
}

static bool
stop_at_hit(const Player *player, Trace *trace, Hit hit, GError **error)
{
	out_styled(player->out, STYLE_HEADING, "breakpoint %" PRId64 " (%s) in %s\n", hit.breakpoint->number,
	           hit.breakpoint->text, trace->pass->name);
	out_field(player->out, "breakpoint", json_integer(hit.breakpoint->number));
	return stop_at(player, trace, hit.step - 1, hit.step, error);
}

bool
player_step(const Player *player, int64_t count, bool edits, GError **error)
{
	StepNumber from;
	Trace *trace = take_trace(player, &from, error);
	if (!trace)
		return false;
	StepNumber to = from;
	while (count > 0 && to < trace->n_steps) {
		to++;
		count -= !edits || trace_step_edits(trace, to);
	}
	return stop_at(player, trace, from, to, error);
}

bool
player_back(const Player *player, int64_t count, bool edits, GError **error)
{
	Trace *trace = workspace_trace(player->shell->workspace, error);
	if (!trace)
		return false;
	if (trace->cursor == 0)
		return hlo_fail(error, "no step of %s is left to take back; :undo leaves the pass",
		                trace->pass->name);
	StepNumber from = trace->cursor, to = from;
	for (; count > 0 && to > 0; to--)
		count -= !edits || trace_step_edits(trace, to);
	if (!move_cursor(player, trace, to ? to - 1 : 0, to, error))
		return false;
	if (from - to == 1) {
		out_text(player->out, "took back %" PRIu32 "  ", from);
		step_print_reason(player->out, trace, trace_step(trace, from));
	} else {
		out_text(player->out, "took back steps %" PRIu32 " to %" PRIu32 "\n", to + 1, from);
	}
	say_paused(player, trace);
	return true;
}

bool
player_back_to_hit(const Player *player, GError **error)
{
	Trace *trace = workspace_trace(player->shell->workspace, error);
	if (!trace)
		return false;
	Hit hit = breakpoints_previous(player->shell->workspace, trace, trace->cursor);
	if (!hit.step)
		return hlo_fail(error,
		                "no earlier step of %s hits a breakpoint; :undo goes to the pass before",
		                trace->pass->name);
	return stop_at_hit(player, trace, hit, error);
}

bool
player_continue(const Player *player, GError **error)
{
	do {
		StepNumber from;
		Trace *trace = take_trace(player, &from, error);
		if (!trace)
			return false;
		Hit hit = breakpoints_next(player->shell->workspace, trace, from);
		if (hit.step)
			return stop_at_hit(player, trace, hit, error);
		if (!move_cursor(player, trace, from, trace->n_steps, error) || !finish(player, trace, error))
			return false;
	} while (waiting_pass(player->shell));
	return true;
}

bool
player_abort(const Player *player, GError **error)
{
	Workspace *ws = player->shell->workspace;
	if (!workspace_is_stepping(ws) && !waiting_pass(player->shell))
		return hlo_fail(error, "no pass is under way; :undo takes back one that has finished");
	if (workspace_is_stepping(ws) && !workspace_abort(ws, error))
		return false;
	drop_pipeline(player->shell);
	int64_t revision = workspace_current(ws).number;
	out_text(player->out, "aborted; now at revision %" PRId64 "\n", revision);
	out_field(player->out, "revision", json_integer(revision));
	return true;
}

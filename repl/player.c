#include "repl/player.h"

#include "repl/pass_run.h"
#include "repl/pipeline.h"
#include "repl/step_print.h"
#include "repl/words.h"

typedef struct {
	Pipeline *pipeline;   /* may be NULL */
	RevisionRef revision; /* from which it goes on */
} Queue;

static void
queue_free(void *data)
{
	Queue *queue = data;
	pipeline_free(queue->pipeline);
	g_free(queue);
}

static Queue *
queue_of(Shell *shell)
{
	void **slot = shell_slot(shell, "pipeline", queue_free);
	if (!*slot)
		*slot = g_new0(Queue, 1);
	return *slot;
}

/* The pipeline that the current revision is part of, or NULL. */
static Pipeline *
current_pipeline(Shell *shell)
{
	const Queue *queue = queue_of(shell);
	RevisionRef current = workspace_current(shell_workspace(shell));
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
	g_clear_pointer(&queue_of(shell)->pipeline, pipeline_free);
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
	*queue_of(player->shell) = (Queue){ pipeline, workspace_current(shell_workspace(player->shell)) };
	return true;
}

bool
player_has_work(Shell *shell)
{
	return workspace_is_stepping(shell_workspace(shell)) || waiting_pass(shell);
}

/* The pass to play, and in `*from` how much of it has been shown. A pass that was just started has its
 * cursor at the end. */
static Trace *
take_trace(const Player *player, StepNumber *from, GError **error)
{
	Workspace *ws = shell_workspace(player->shell);
	Pipeline *pipeline = current_pipeline(player->shell);
	if (workspace_is_stepping(ws) && !(pipeline && pipeline->n_started == 0)) {
		Trace *trace = workspace_trace(ws, error);
		*from = trace ? trace->cursor : 0;
		return trace;
	}
	const Pass *pass = waiting_pass(player->shell);
	if (!pass) {
		hlo_set_error(error, "no pass is under way; start one, as in :step dce");
		return NULL;
	}
	Trace *trace = pass_start(player->shell, pass, pipeline->options, player->out, error);
	if (!trace) {
		drop_pipeline(player->shell);
		return NULL;
	}
	pipeline->n_started++;
	queue_of(player->shell)->revision = workspace_current(ws);
	*from = 0;
	return trace;
}

static bool
move_cursor(const Player *player, const Trace *trace, StepNumber from, StepNumber to, GError **error)
{
	bool already_there = to == trace->n_steps && trace->cursor == to;
	if (!already_there && !workspace_seek(shell_workspace(player->shell), from, to, error))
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
	if (pass_report(player->shell, trace, player->out, player->runs, error))
		return true;
	drop_pipeline(player->shell);
	return false;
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

bool
player_back(const Player *player, int64_t count, bool edits, GError **error)
{
	Trace *trace = workspace_trace(shell_workspace(player->shell), error);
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
player_continue(const Player *player, GError **error)
{
	do {
		StepNumber from;
		Trace *trace = take_trace(player, &from, error);
		if (!trace || !move_cursor(player, trace, from, trace->n_steps, error) ||
		    !finish(player, trace, error))
			return false;
	} while (waiting_pass(player->shell));
	return true;
}

bool
player_abort(const Player *player, GError **error)
{
	Workspace *ws = shell_workspace(player->shell);
	if (!player_has_work(player->shell))
		return hlo_fail(error, "no pass is under way; :undo takes back one that has finished");
	if (workspace_is_stepping(ws) && !workspace_abort(ws, error))
		return false;
	drop_pipeline(player->shell);
	int64_t revision = workspace_current(ws).number;
	out_text(player->out, "aborted; now at revision %" PRId64 "\n", revision);
	out_field(player->out, "revision", json_integer(revision));
	return true;
}

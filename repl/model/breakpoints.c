#include "repl/model/breakpoints.h"

#include "ir/graph/changes.h"
#include "repl/model/workspace/state.h"

void
breakpoint_free(Breakpoint *breakpoint)
{
	g_free(breakpoint->text);
	g_free(breakpoint->rule);
	g_clear_pointer(&breakpoint->filter, filter_free);
	g_free(breakpoint);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Breakpoint, breakpoint_free)

GPtrArray *
workspace_breakpoints(Workspace *ws)
{
	return ws->breakpoints.list;
}

/* Spells out what a bare word stands for. */
static char *
explicit_word(const char *word)
{
	if (filter_is_term(word) || strchr(word, '%'))
		return g_strdup(word);
	return g_strconcat(hlo_opcode_from_name(hlo_text(word)) == HLO_UNKNOWN ? "rule=" : "op=", word, NULL);
}

const Breakpoint *
breakpoint_add(Workspace *ws, char *const *words, size_t count, GError **error)
{
	g_autoptr(Breakpoint) breakpoint = g_new0(Breakpoint, 1);
	g_auto(GStrv) spelled = g_new0(char *, count + 1);
	g_autoptr(GPtrArray) terms = g_ptr_array_new();
	for (size_t i = 0; i < count; i++) {
		spelled[i] = explicit_word(words[i]);
		if (!g_str_has_prefix(spelled[i], "rule=")) {
			g_ptr_array_add(terms, spelled[i]);
		} else if (breakpoint->rule) {
			return hlo_fail_null(
			    error,
			    "a step has one rule; set a breakpoint for each, and write %% before a name");
		} else {
			breakpoint->rule = g_strdup(spelled[i] + strlen("rule="));
		}
	}
	if (terms->len) {
		breakpoint->filter = filter_parse(NULL, (char **)terms->pdata, terms->len, error);
		if (!breakpoint->filter)
			return NULL;
	}
	breakpoint->text = g_strjoinv(" ", spelled);
	breakpoint->number = ++ws->breakpoints.last_number;
	g_ptr_array_add(workspace_breakpoints(ws), breakpoint);
	return g_steal_pointer(&breakpoint);
}

static bool
matches(const HloInstr *instr, const void *filter)
{
	return filter_matches(filter, instr);
}

/* A filter sees the module as the step leaves it. */
static bool
is_hit(const Breakpoint *breakpoint, Trace *trace, StepNumber number)
{
	const TraceStep *step = trace_step(trace, number);
	if (breakpoint->rule && !g_pattern_match_simple(breakpoint->rule, step->rule))
		return false;
	if (!breakpoint->filter)
		return true;
	trace_seek(trace, number);
	return (step->subject && filter_matches(breakpoint->filter, step->subject)) ||
	       hlo_journal_edits_any(trace->module, trace_mark(trace, number - 1), step->mark, matches,
	                             breakpoint->filter);
}

BreakpointHit
breakpoints_search(Workspace *ws, Trace *trace, StepNumber from, int direction)
{
	const GPtrArray *list = workspace_breakpoints(ws);
	StepNumber cursor = trace->cursor;
	BreakpointHit hit = { 0 };
	for (int64_t at = (int64_t)from + direction;
	     list->len && !hit.step && at >= 1 && at <= trace->n_steps; at += direction)
		for (guint i = 0; i < list->len && !hit.step; i++)
			if (is_hit(list->pdata[i], trace, (StepNumber)at))
				hit = (BreakpointHit){ (StepNumber)at, list->pdata[i] };
	trace_seek(trace, cursor);
	return hit;
}

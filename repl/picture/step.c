#include "repl/picture/step.h"

#include "repl/picture/survey.h"

const Trace *
stepped_trace(Shell *shell)
{
	Workspace *ws = shell_workspace(shell);
	return workspace_is_stepping(ws) ? workspace_trace(ws, NULL) : NULL;
}

HloInstr *
step_subject_in(const Trace *trace, const HloModule *module)
{
	const HloInstr *subject = trace->cursor ? trace_step(trace, trace->cursor)->subject : NULL;
	return subject ? namesake_in(module, subject) : NULL;
}

static void
add_pass_marks(Sketch *sketch, const Trace *trace)
{
	const GPtrArray *chosen = sketch->selections[SIDE_AFTER]->instrs;
	bool has_overlay = sketch->overlay != NULL;
	for (size_t i = 0; i < chosen->len; i++) {
		const HloInstr *instr = chosen->pdata[i], *own = namesake_in(trace->module, instr);
		g_autoptr(GString) group = g_string_new(NULL), text = g_string_new(NULL);
		if (!own || !trace->pass->mark(trace, own, group, text))
			continue;
		const char *words = text->len ? text->str : group->str;
		if (!sketch->overlay)
			sketch->overlay = overlay_new();
		const OverlayValue *value = overlay_find(sketch->overlay, instr);
		if (!has_overlay) {
			overlay_put_category(sketch->overlay, instr, group->str, words);
		} else if (value) {
			g_autofree char *both = g_strdup_printf("%s; so far: %s", value->text, words);
			overlay_put(sketch->overlay, instr,
			            (OverlayValue){ value->tint, value->category, both });
		}
	}
}

void
sketch_add_step(Sketch *sketch, const Trace *trace)
{
	if (trace->pass->mark)
		add_pass_marks(sketch, trace);
	if (trace->cursor == 0)
		return;
	const TraceStep *step = trace_step(trace, trace->cursor);
	g_autoptr(GString) words = g_string_new(NULL);
	g_string_printf(words, "step %" PRIu32 ", %s: ", trace->cursor, step->rule);
	trace_append_reason(trace, step, words);

	for (int side = SIDE_AFTER; side >= SIDE_BEFORE; side--) {
		const Selection *selection = sketch->selections[side];
		const HloInstr *subject = selection ? step_subject_in(trace, selection->module) : NULL;
		if (subject && selection_has(selection, subject)) {
			marks_add(sketch->marks, subject, words->str);
			return;
		}
	}
	sketch_note(sketch, "%s", words->str);
}

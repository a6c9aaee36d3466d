#include "repl/views/picture/step.h"

#include "repl/model/view.h"

const Trace *
stepped_trace(Workspace *ws)
{
	return workspace_is_stepping(ws) ? workspace_trace(ws, NULL) : NULL;
}

HloInstr *
step_subject_in(const Trace *trace, const HloModule *module)
{
	const HloInstr *subject = trace->cursor ? trace_step(trace, trace->cursor)->subject : NULL;
	return subject ? instr_name_find(module, instr_name(subject)) : NULL;
}

/* The group that the pass puts it in, interned; or NULL. `words` takes what its node should say. */
static const char *
pass_mark(const Trace *trace, const HloInstr *instr, GString *words)
{
	const HloInstr *own = instr_name_find(trace->module, instr_name(instr));
	g_autoptr(GString) group = g_string_new(NULL), text = g_string_new(NULL);
	if (!own || !trace->pass->mark(trace, own, group, text))
		return NULL;
	if (strstr(text->str, group->str))
		g_string_assign(words, text->str);
	else
		g_string_printf(words, "%s%s%s", group->str, text->len ? ": " : "", text->str);
	return g_intern_string(group->str);
}

/* A group whose members are all folded would not show. */
static void
unfold_hidden_groups(Selection *selection, const Trace *trace)
{
	g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
	g_autoptr(GString) words = g_string_new(NULL);
	size_t n_chosen = selection->instrs->len;
	g_hash_table_add(shown, NULL);
	for (size_t i = 0; i < n_chosen; i++)
		g_hash_table_add(shown, (void *)pass_mark(trace, selection->instrs->pdata[i], words));
	for (size_t i = 0; i < n_chosen; i++) {
		const HloInstr *user = selection->instrs->pdata[i];
		for (size_t k = 0; k < user->n_operands; k++)
			if (selection_folds(selection, user->operands[k]) &&
			    !g_hash_table_contains(shown, pass_mark(trace, user->operands[k], words)))
				selection_add(selection, user->operands[k]);
	}
}

static void
add_pass_marks(Drawing *drawing, const Trace *trace)
{
	Selection *selection = drawing->selections[SIDE_AFTER];
	bool has_overlay = drawing->overlay != NULL;
	if (!has_overlay && !drawing->diff)
		unfold_hidden_groups(selection, trace);
	g_autoptr(GString) words = g_string_new(NULL);
	for (size_t i = 0; i < selection->instrs->len; i++) {
		const HloInstr *instr = selection->instrs->pdata[i];
		const char *group = pass_mark(trace, instr, words);
		if (!group)
			continue;
		if (!drawing->overlay)
			drawing->overlay = overlay_new();
		const OverlayValue *value = overlay_find(drawing->overlay, instr);
		if (!has_overlay) {
			overlay_put_category(drawing->overlay, instr, group, words->str);
		} else if (value) {
			g_autofree char *both = g_strdup_printf("%s; %s", value->text, words->str);
			overlay_put(drawing->overlay, instr,
			            (OverlayValue){ value->tint, value->category, both });
		}
	}
}

void
drawing_add_step(Drawing *drawing, const Trace *trace)
{
	if (trace->pass->mark)
		add_pass_marks(drawing, trace);
	if (trace->cursor == 0)
		return;
	const TraceStep *step = trace_step(trace, trace->cursor);
	g_autoptr(GString) words = g_string_new(NULL);
	g_string_printf(words, "step %" PRIu32 ", %s: ", trace->cursor, step->rule);
	trace_append_reason(trace, step, words);

	for (int side = SIDE_AFTER; side >= SIDE_BEFORE; side--) {
		const Selection *selection = drawing->selections[side];
		const HloInstr *subject = selection ? step_subject_in(trace, selection->module) : NULL;
		if (subject && selection_has(selection, subject)) {
			marks_add(drawing->marks, subject, words->str);
			return;
		}
	}
	drawing_note(drawing, "%s", words->str);
}

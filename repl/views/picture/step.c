#include "repl/model/questions/passes.h"
#include "repl/views/picture/drawing.h"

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
add_pass_marks(Picture *picture, const Trace *trace)
{
	Selection *selection = picture->selections[SIDE_AFTER];
	bool has_overlay = picture->overlay != NULL;
	if (!has_overlay && !picture->diff)
		unfold_hidden_groups(selection, trace);
	g_autoptr(GString) words = g_string_new(NULL);
	for (size_t i = 0; i < selection->instrs->len; i++) {
		const HloInstr *instr = selection->instrs->pdata[i];
		const char *group = pass_mark(trace, instr, words);
		if (!group)
			continue;
		if (!picture->overlay)
			picture->overlay = overlay_new();
		OverlayValue value = overlay_find(picture->overlay, instr);
		if (!has_overlay)
			value = (OverlayValue){ TINT_BY_CATEGORY, group, words->str };
		else if (value.category)
			value.text = scene_text(picture->scene, "%s; %s", value.text, words->str);
		overlay_put(picture->overlay, instr, value);
	}
}

void
picture_add_step(Picture *picture, const Trace *trace)
{
	if (trace->pass->mark)
		add_pass_marks(picture, trace);
	if (trace->cursor == 0)
		return;
	const TraceStep *step = trace_step(trace, trace->cursor);
	g_autofree char *reason = step_reason(trace, step);
	const char *note =
	    scene_text(picture->scene, "step %" PRIu32 ", %s: %s", trace->cursor, step->rule, reason);

	for (int side = SIDE_AFTER; side >= SIDE_BEFORE; side--) {
		const Selection *selection = picture->selections[side];
		const HloInstr *subject = selection ? step_subject_in(trace, selection->module) : NULL;
		if (subject && selection_has(selection, subject)) {
			picture_mark(picture, subject, note);
			return;
		}
	}
	scene_add_note(picture->scene, "%s", note);
}

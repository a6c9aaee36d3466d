#include "viz/paint.h"

#include "ir/graph/query.h"
#include "viz/change.h"
#include "viz/face.h"

static const struct {
	Look look;
	const char *words;
} changes[] = {
	[CHANGE_ADDED] = { { TINT_GREEN, TINT_GREEN, OUTLINE_THICK }, "+ added" },
	[CHANGE_REMOVED] = { { TINT_RED, TINT_RED, OUTLINE_DASHED }, "− removed" },
	[CHANGE_EDITED] = { { TINT_YELLOW, TINT_YELLOW, OUTLINE_THICK }, "~ changed" },
};

static void
paint_value(Scene *scene, SceneFace *face, const OverlayValue *value)
{
	face->look.fill = face->look.stroke = value->tint;
	if (value->text)
		scene_add_line(scene, face, LINE_STATE, value->text);
	scene_add_legend(scene, (Look){ value->tint, value->tint, OUTLINE_THIN }, value->category);
}

static void
describe_edit(Scene *scene, SceneFace *face, const Picture *picture)
{
	unsigned how = diff_how(picture->diff, face->instr);
	g_autoptr(GString) text = g_string_new("~ ");
	diff_how_append(text, how);
	scene_add_line(scene, face, LINE_STATE, text->str);

	/* A merged picture has no other place for what it was. */
	bool is_later = face->instr->computation->module == picture->diff->matching->after;
	if (picture->form != SCENE_MERGED || !is_later || !(how & (DIFF_OPCODE | DIFF_SHAPE | DIFF_LAYOUT)))
		return;
	const HloInstr *earlier = matching_other(picture->diff->matching, face->instr);
	g_autofree char *shape = face_shape_text(earlier->shape);
	scene_add_line(scene, face, LINE_DETAIL,
	               scene_text(scene, "was %s  %s", hlo_instr_opcode_name(earlier), shape));
}

static void
paint_change(Scene *scene, SceneFace *face, const Picture *picture)
{
	Change change = change_of(picture->diff, face->instr);
	if (change == CHANGE_NONE)
		return;
	if (change == CHANGE_EDITED)
		describe_edit(scene, face, picture);
	else
		scene_add_line(scene, face, LINE_STATE, changes[change].words);

	Look look = changes[change].look;
	if (picture->overlay)
		look.fill = TINT_NONE;
	scene_add_legend(scene, look, changes[change].words);
	if (picture->overlay)
		look.fill = face->look.fill;
	face->look = look;
}

void
paint_face(Scene *scene, SceneFace *face, const Picture *picture)
{
	OverlayValue kind;
	const OverlayValue *value = NULL;
	if (picture->overlay)
		value = overlay_find(picture->overlay, face->instr);
	else if (!picture->diff && face_kind(face->instr, &kind))
		value = &kind;
	if (value)
		paint_value(scene, face, value);

	if (picture->diff)
		paint_change(scene, face, picture);
	else if (hlo_instr_is_copy(face->instr))
		face->look.outline = OUTLINE_THICK;

	const char *note = picture->marks ? g_hash_table_lookup(picture->marks->notes, face->instr) : NULL;
	if (note) {
		face->look.outline = OUTLINE_MARKED;
		face_add_note(scene, face, note);
	}
}

#include "ir/graph/query.h"
#include "viz/node.h"

enum { NOTE_CHARACTERS = 40, MOST_NOTE_LINES = 10 };

static const LegendEntry changes[] = {
	[CHANGE_ADDED] = { { TINT_GREEN, TINT_GREEN, OUTLINE_THICK }, "+ added" },
	[CHANGE_REMOVED] = { { TINT_RED, TINT_RED, OUTLINE_DASHED }, "− removed" },
	[CHANGE_EDITED] = { { TINT_YELLOW, TINT_YELLOW, OUTLINE_THICK }, "~ changed" },
};

/* The colour of an instruction when no overlay is asked for. Most have none. */
static OverlayValue
value_of_kind(const HloInstr *instr)
{
	HloOpcode op = instr->op;
	if (hlo_instr_is_copy(instr))
		return (OverlayValue){ TINT_ORANGE, "copy", NULL };
	if (hlo_op_is(op, HLO_OP_COLLECTIVE))
		return (OverlayValue){ TINT_PURPLE, "collective", NULL };
	if (op == HLO_DOT || op == HLO_SCALED_DOT || op == HLO_RAGGED_DOT || op == HLO_CONVOLUTION)
		return (OverlayValue){ TINT_BLUE, "dot or convolution", NULL };
	if (instr_has_bodies(instr))
		return (OverlayValue){ TINT_GREEN, "fusion, call or control flow", NULL };
	return op == HLO_PARAMETER ? (OverlayValue){ TINT_GREY, "parameter", NULL } : (OverlayValue){ 0 };
}

static void
paint_value(Scene *scene, NodeBox *box, OverlayValue value)
{
	if (!value.category)
		return;
	box->look.fill = box->look.stroke = value.tint;
	if (value.text)
		scene_add_line(scene, box, LINE_STATE, "%s", value.text);
	scene_add_legend(scene, box->look, value.category);
}

static void
describe_edit(Scene *scene, NodeBox *box, const Diff *diff)
{
	unsigned how = diff_how(diff, box->instr);
	g_autoptr(GString) text = g_string_new(NULL);
	diff_how_append(text, how);
	scene_add_line(scene, box, LINE_STATE, "~ %s", text->str);

	/* A merged picture has no other place for what it was. */
	bool is_later = box->instr->computation->module == diff->matching->after;
	if (scene->form != SCENE_MERGED || !is_later || !(how & (DIFF_OPCODE | DIFF_SHAPE | DIFF_LAYOUT)))
		return;
	const HloInstr *earlier = matching_other(diff->matching, box->instr);
	scene_add_line(scene, box, LINE_DETAIL, "was %s  %s", hlo_instr_opcode_name(earlier),
	               node_shape_text(scene, earlier->shape));
}

static void
paint_change(const Picture *picture, NodeBox *box)
{
	Change change = change_of(picture->diff, box->instr);
	if (change == CHANGE_NONE)
		return;
	if (change == CHANGE_EDITED)
		describe_edit(picture->scene, box, picture->diff);
	else
		scene_add_line(picture->scene, box, LINE_STATE, "%s", changes[change].text);

	Look look = changes[change].look;
	if (picture->overlay)
		look.fill = TINT_NONE;
	scene_add_legend(picture->scene, look, changes[change].text);
	if (picture->overlay)
		look.fill = box->look.fill;
	box->look = look;
}

/* The length of the first line: up to a line end, or the last space that fits, or else the next. */
static size_t
note_line_length(const char *text)
{
	size_t paragraph = strcspn(text, "\n");
	if (paragraph <= NOTE_CHARACTERS)
		return paragraph;
	const char *space = g_strrstr_len(text, NOTE_CHARACTERS, " ");
	return space ? (size_t)(space - text) : strcspn(text, " \n");
}

static void
paint_mark(Scene *scene, NodeBox *box, const char *note)
{
	box->look.outline = OUTLINE_MARKED;
	for (size_t n_lines = 0; *note && n_lines < MOST_NOTE_LINES; n_lines++) {
		size_t length = note_line_length(note);
		scene_add_line(scene, box, LINE_NOTE, "%.*s", (int)length, note);
		note += length + strspn(note + length, " \n");
	}
	if (*note)
		scene_add_line(scene, box, LINE_NOTE, "…");
}

void
node_paint(const Picture *picture, NodeBox *box)
{
	if (picture->overlay)
		paint_value(picture->scene, box, overlay_find(picture->overlay, box->instr));
	else if (!picture->diff)
		paint_value(picture->scene, box, value_of_kind(box->instr));

	if (picture->diff)
		paint_change(picture, box);
	else if (hlo_instr_is_copy(box->instr))
		box->look.outline = OUTLINE_THICK;

	const char *note = g_hash_table_lookup(picture->marks, box->instr);
	if (note)
		paint_mark(picture->scene, box, note);
}

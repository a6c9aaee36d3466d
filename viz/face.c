#include "viz/face.h"

#include <string.h>

#include "ir/graph/metadata.h"
#include "ir/graph/query.h"
#include "ir/text/print.h"

enum { MOST_FOLDED_LINES = 3, SHORT_TUPLE_CHARACTERS = 44, SHORT_CONSTANT_ELEMENTS = 4 };
enum { NOTE_CHARACTERS = 40, MOST_NOTE_LINES = 10 };

/* The first that an instruction has is shown; the tooltip has the rest. */
static const HloAttrKey telling_attrs[] = {
	HLO_ATTR_CUSTOM_CALL_TARGET,
	HLO_ATTR_REPLICA_GROUPS,
	HLO_ATTR_SOURCE_TARGET_PAIRS,
	HLO_ATTR_DIMENSIONS,
	HLO_ATTR_DIRECTION,
	HLO_ATTR_INDEX,
	HLO_ATTR_SLICE,
	HLO_ATTR_PADDING,
	HLO_ATTR_DIM_LABELS,
	HLO_ATTR_IOTA_DIMENSION,
};

char *
face_shape_text(const HloShape *shape)
{
	g_autoptr(GString) text = g_string_new(NULL);
	if (shape->n_parts < SHORT_TUPLE_CHARACTERS)
		hlo_shape_append(text, shape, false);
	if (hlo_shape_is_tuple(shape) && (text->len == 0 || text->len > SHORT_TUPLE_CHARACTERS))
		return g_strdup_printf("(%zu element%s)", shape->n_elements,
		                       shape->n_elements == 1 ? "" : "s");
	return g_strdup(text->str);
}

static bool
is_short_constant(const HloInstr *instr)
{
	return instr->op == HLO_CONSTANT && hlo_shape_is_array(instr->shape) && !instr->literal->elided &&
	       instr->shape->count <= SHORT_CONSTANT_ELEMENTS && instr->shape->count > 0;
}

static void
add_value(Scene *scene, SceneFace *face)
{
	const HloInstr *instr = face->instr;
	g_autoptr(GString) text = g_string_new(hlo_instr_opcode_name(instr));
	if (instr->op == HLO_PARAMETER)
		g_string_append_printf(text, " %" G_GINT64_FORMAT, instr->parameter_number);
	g_autofree char *shape = face_shape_text(instr->shape);
	g_string_append_printf(text, "  %s", shape);
	scene_add_line(scene, face, LINE_VALUE, text->str);
}

static void
add_attribute(Scene *scene, SceneFace *face)
{
	const HloInstr *instr = face->instr;
	g_autoptr(GString) text = g_string_new(NULL);
	if (is_short_constant(instr))
		hlo_literal_append(text, instr->literal);
	for (size_t i = 0; i < G_N_ELEMENTS(telling_attrs) && text->len == 0; i++) {
		const HloAttr *attr = hlo_instr_attr(instr, telling_attrs[i]);
		if (!attr || attr->is_default)
			continue;
		if (attr->key == HLO_ATTR_REPLICA_GROUPS)
			g_string_append(text, "over ");
		else if (attr->key != HLO_ATTR_CUSTOM_CALL_TARGET)
			g_string_append_printf(text, "%s=", hlo_attr_name(attr));
		hlo_attr_append_value(text, attr);
	}
	if (text->len)
		scene_add_line(scene, face, LINE_DETAIL, text->str);
}

static void
add_copy(Scene *scene, SceneFace *face)
{
	const HloShape *from = face->instr->operands[0]->shape, *to = face->instr->shape;
	if (face->instr->op == HLO_COPY_START && hlo_shape_is_tuple(to) && to->n_elements > 0)
		to = to->elements[0];
	if (!hlo_shape_is_array(from) || !hlo_shape_is_array(to) || from->rank == 0)
		return;
	scene_add_line(scene, face, LINE_STATE,
	               from->layout == to->layout
	                   ? scene_text(scene, "keeps %s", to->layout->text)
	                   : scene_text(scene, "%s → %s", from->layout->text, to->layout->text));
}

static void
add_callees(Scene *scene, SceneFace *face, const Selection *selection)
{
	const HloInstr *instr = face->instr;
	const HloComputation *first = instr->called[0];
	if (!instr_has_bodies(instr)) {
		bool is_one_operation = first->n_instrs == first->n_parameters + 1;
		scene_add_line(scene, face, LINE_DETAIL,
		               is_one_operation
		                   ? scene_text(scene, "by %s", hlo_instr_opcode_name(first->root))
		                   : scene_text(scene, "by %%%s", first->name));
		return;
	}
	size_t n_closed = 0;
	for (size_t i = 0; i < instr->n_called; i++)
		if (!selection_has(selection, instr->called[i]->root))
			n_closed += instr->called[i]->n_instrs;
	if (n_closed)
		scene_add_line(scene, face, LINE_DETAIL,
		               scene_text(scene, "► %zu inside %%%s", n_closed, first->name));
}

static void
append_folded(GString *out, const Selection *selection, const HloInstr *instr)
{
	if (!selection_folds(selection, instr)) {
		g_string_append_printf(out, "%%%s", instr->name);
	} else if (instr->op == HLO_GET_TUPLE_ELEMENT) {
		append_folded(out, selection, instr->operands[0]);
		g_string_append_printf(out, "#%" G_GINT64_FORMAT, hlo_instr_int(instr, HLO_ATTR_INDEX, 0));
	} else if (instr->op == HLO_BROADCAST) {
		g_string_append(out, "broadcast ");
		append_folded(out, selection, instr->operands[0]);
	} else if (is_short_constant(instr)) {
		g_string_append(out, g_str_has_suffix(out->str, "broadcast ") ? "" : "constant ");
		hlo_literal_append(out, instr->literal);
	} else {
		g_autofree char *shape = face_shape_text(instr->shape);
		g_string_append_printf(out, "%%%s %s", instr->name, shape);
	}
}

static void
add_folded_operands(Scene *scene, SceneFace *face, const Selection *selection)
{
	const HloInstr *instr = face->instr;
	size_t n_folded = 0;
	for (size_t i = 0; i < instr->n_operands; i++) {
		if (!selection_folds(selection, instr->operands[i]) || ++n_folded > MOST_FOLDED_LINES)
			continue;
		g_autoptr(GString) text = g_string_new(NULL);
		if (instr->n_operands == 1)
			g_string_append(text, "of ");
		else
			g_string_printf(text, "%zu: ", i);
		append_folded(text, selection, instr->operands[i]);
		scene_add_line(scene, face, LINE_DETAIL, text->str);
	}
	if (n_folded > MOST_FOLDED_LINES)
		scene_add_line(scene, face, LINE_DETAIL,
		               scene_text(scene, "and %zu more", n_folded - MOST_FOLDED_LINES));
}

static const char *
tooltip_of(Scene *scene, const HloInstr *instr)
{
	g_autoptr(GString) text = g_string_new(NULL);
	hlo_instr_append(text, instr, HLO_PRINT_FULL);
	HloSourceLine source = hlo_instr_metadata(instr).source;
	if (source.file) {
		g_autofree char *file = g_strdelimit(g_strdup(source.file), "\n", ' ');
		g_string_append_printf(text, "\n%s:%" G_GINT64_FORMAT, file, source.line);
	}
	return g_string_chunk_insert(scene->strings, text->str);
}

void
face_describe(Scene *scene, SceneFace *face, const Selection *selection)
{
	const HloInstr *instr = face->instr;
	const char *root = hlo_instr_is_root(instr) ? "ROOT " : "";
	scene_add_line(scene, face, LINE_NAME, scene_text(scene, "%s%%%s", root, instr->name));
	add_value(scene, face);
	add_attribute(scene, face);
	if (instr->n_called)
		add_callees(scene, face, selection);
	add_folded_operands(scene, face, selection);
	if (hlo_instr_is_copy(instr))
		add_copy(scene, face);
	face->tooltip = tooltip_of(scene, instr);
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

void
face_add_note(Scene *scene, SceneFace *face, const char *text)
{
	for (size_t n_lines = 0; *text; n_lines++) {
		if (n_lines == MOST_NOTE_LINES) {
			scene_add_line(scene, face, LINE_NOTE, "…");
			return;
		}
		size_t length = note_line_length(text);
		g_autofree char *line = g_strndup(text, length);
		scene_add_line(scene, face, LINE_NOTE, line);
		text += length + strspn(text + length, " \n");
	}
}

bool
face_kind(const HloInstr *instr, OverlayValue *kind)
{
	HloOpcode op = instr->op;
	if (hlo_instr_is_copy(instr))
		*kind = (OverlayValue){ TINT_ORANGE, "copy", NULL };
	else if (hlo_op_is(op, HLO_OP_COLLECTIVE))
		*kind = (OverlayValue){ TINT_PURPLE, "collective", NULL };
	else if (op == HLO_DOT || op == HLO_SCALED_DOT || op == HLO_RAGGED_DOT || op == HLO_CONVOLUTION)
		*kind = (OverlayValue){ TINT_BLUE, "dot or convolution", NULL };
	else if (instr_has_bodies(instr))
		*kind = (OverlayValue){ TINT_GREEN, "fusion, call or control flow", NULL };
	else if (op == HLO_PARAMETER)
		*kind = (OverlayValue){ TINT_GREY, "parameter", NULL };
	else
		return false;
	return true;
}

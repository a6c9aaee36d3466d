#include "viz/node.h"

#include "ir/graph/metadata.h"
#include "ir/graph/query.h"
#include "ir/text/print.h"

enum { MOST_FOLDED_LINES = 3, SHORT_TUPLE_CHARACTERS = 44, SHORT_CONSTANT_ELEMENTS = 4 };

/* The first that an instruction has is shown; the tooltip has the rest. */
static const HloAttrKey key_attrs[] = {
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

const char *
node_shape_text(Scene *scene, const HloShape *shape)
{
	g_autoptr(GString) text = g_string_new(NULL);
	if (shape->n_parts < SHORT_TUPLE_CHARACTERS)
		hlo_shape_append(text, shape, false);
	if (hlo_shape_is_tuple(shape) && (text->len == 0 || text->len > SHORT_TUPLE_CHARACTERS))
		return scene_text(scene, "(%zu element%s)", shape->n_elements,
		                  shape->n_elements == 1 ? "" : "s");
	return scene_text(scene, "%s", text->str);
}

static bool
is_short_constant(const HloInstr *instr)
{
	return instr->op == HLO_CONSTANT && hlo_shape_is_array(instr->shape) && !instr->literal->elided &&
	       instr->shape->count <= SHORT_CONSTANT_ELEMENTS && instr->shape->count > 0;
}

static void
add_attribute(Scene *scene, NodeBox *box)
{
	const HloInstr *instr = box->instr;
	g_autoptr(GString) text = g_string_new(NULL);
	if (is_short_constant(instr))
		hlo_literal_append(text, instr->literal);
	for (size_t i = 0; i < G_N_ELEMENTS(key_attrs) && text->len == 0; i++) {
		const HloAttr *attr = hlo_instr_attr(instr, key_attrs[i]);
		if (!attr || attr->is_default)
			continue;
		if (attr->key == HLO_ATTR_REPLICA_GROUPS)
			g_string_append(text, "over ");
		else if (attr->key != HLO_ATTR_CUSTOM_CALL_TARGET)
			g_string_append_printf(text, "%s=", hlo_attr_name(attr));
		hlo_attr_append_value(text, attr);
	}
	if (text->len)
		scene_add_line(scene, box, LINE_DETAIL, "%s", text->str);
}

static void
add_copy(Scene *scene, NodeBox *box)
{
	const HloShape *from = box->instr->operands[0]->shape, *to = box->instr->shape;
	if (box->instr->op == HLO_COPY_START && hlo_shape_is_tuple(to) && to->n_elements > 0)
		to = to->elements[0];
	if (!hlo_shape_is_array(from) || !hlo_shape_is_array(to) || from->rank == 0)
		return;
	if (from->layout == to->layout)
		scene_add_line(scene, box, LINE_STATE, "keeps %s", to->layout->text);
	else
		scene_add_line(scene, box, LINE_STATE, "%s → %s", from->layout->text, to->layout->text);
}

static void
add_callees(Scene *scene, NodeBox *box, const Selection *selection)
{
	const HloInstr *instr = box->instr;
	const HloComputation *first = instr->called[0];
	if (!instr_has_bodies(instr)) {
		bool is_one_operation = first->n_instrs == first->n_parameters + 1;
		scene_add_line(scene, box, LINE_DETAIL, "by %s%s", is_one_operation ? "" : "%",
		               is_one_operation ? hlo_instr_opcode_name(first->root) : first->name);
		return;
	}
	size_t n_closed = 0;
	for (size_t i = 0; i < instr->n_called; i++)
		if (!selection_has(selection, instr->called[i]->root))
			n_closed += instr->called[i]->n_instrs;
	if (n_closed)
		scene_add_line(scene, box, LINE_DETAIL, "► %zu inside %%%s", n_closed, first->name);
}

static void
append_folded(Scene *scene, GString *out, const Selection *selection, const HloInstr *instr)
{
	if (!selection_folds(selection, instr)) {
		g_string_append_printf(out, "%%%s", instr->name);
	} else if (instr->op == HLO_GET_TUPLE_ELEMENT) {
		append_folded(scene, out, selection, instr->operands[0]);
		g_string_append_printf(out, "#%" G_GINT64_FORMAT, hlo_instr_int(instr, HLO_ATTR_INDEX, 0));
	} else if (instr->op == HLO_BROADCAST) {
		g_string_append(out, "broadcast ");
		append_folded(scene, out, selection, instr->operands[0]);
	} else if (is_short_constant(instr)) {
		g_string_append(out, g_str_has_suffix(out->str, "broadcast ") ? "" : "constant ");
		hlo_literal_append(out, instr->literal);
	} else {
		g_string_append_printf(out, "%%%s %s", instr->name, node_shape_text(scene, instr->shape));
	}
}

static void
add_folded_operands(Scene *scene, NodeBox *box, const Selection *selection)
{
	const HloInstr *instr = box->instr;
	size_t n_folded = 0;
	for (size_t i = 0; i < instr->n_operands; i++) {
		if (!selection_folds(selection, instr->operands[i]) || ++n_folded > MOST_FOLDED_LINES)
			continue;
		g_autoptr(GString) text = g_string_new(NULL);
		if (instr->n_operands == 1)
			g_string_append(text, "of ");
		else
			g_string_printf(text, "%zu: ", i);
		append_folded(scene, text, selection, instr->operands[i]);
		scene_add_line(scene, box, LINE_DETAIL, "%s", text->str);
	}
	if (n_folded > MOST_FOLDED_LINES)
		scene_add_line(scene, box, LINE_DETAIL, "and %zu more", n_folded - MOST_FOLDED_LINES);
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
	return scene_text(scene, "%s", text->str);
}

void
node_describe(Scene *scene, NodeBox *box, const Selection *selection)
{
	const HloInstr *instr = box->instr;
	const char *root = hlo_instr_is_root(instr) ? "ROOT " : "";
	scene_add_line(scene, box, LINE_NAME, "%s%%%s", root, instr->name);
	const char *shape = node_shape_text(scene, instr->shape);
	if (instr->op == HLO_PARAMETER)
		scene_add_line(scene, box, LINE_VALUE, "parameter %" PRId64 "  %s", instr->parameter_number,
		               shape);
	else
		scene_add_line(scene, box, LINE_VALUE, "%s  %s", hlo_instr_opcode_name(instr), shape);
	add_attribute(scene, box);
	if (instr->n_called)
		add_callees(scene, box, selection);
	add_folded_operands(scene, box, selection);
	if (hlo_instr_is_copy(instr))
		add_copy(scene, box);
	box->tooltip = tooltip_of(scene, instr);
}

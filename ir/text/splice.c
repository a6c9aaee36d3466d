#include "ir/text/splice.h"

#include "ir/graph/edit.h"
#include "ir/graph/query.h"
#include "ir/text/print.h"
#include "ir/text/read.h"
#include "ir/text/scanner.h"

static HloText
whole_source(const HloModule *module)
{
	HloText source;
	source.at = g_bytes_get_data(module->source, &source.n);
	return source;
}

bool
hlo_piece_text(HloPiece piece, HloText *text, GError **error)
{
	*text = whole_source(piece.module);
	HloSpan span;
	if (piece.instr)
		span = piece.instr->span;
	else if (piece.computation && !piece.module->lone)
		span = (HloSpan){ .start = piece.computation->opening.start,
			          .end = piece.computation->closing.end };
	else
		return true;
	if (!span.end)
		return hlo_fail(error,
		                "%%%s has no text of its own, but is part of another line; try :edit alone",
		                piece.instr ? piece.instr->name : piece.computation->name);
	*text = (HloText){ text->at + span.start, span.end - span.start };
	return true;
}

/* The shape in `[ROOT] name = shape ...`, or NULL. */
static const HloShape *
typed_shape(HloText typed)
{
	g_autofree char *text = g_strndup(typed.at, typed.n);
	const char *equals = strchr(text, '=');
	Scanner s = scanner_new(hlo_text(equals ? equals + 1 : ""), NULL, NULL);
	return scan_at_shape(&s) ? scan_shape(&s) : NULL;
}

static void
follow_in_header(HloModule *module, const HloInstr *instr)
{
	const HloAttr *attr = hlo_attrs_find(module->attrs, HLO_ATTR_ENTRY_COMPUTATION_LAYOUT);
	if (!attr || instr->computation != module->entry)
		return;
	HloSignature signature = attr->signature;
	size_t count = signature.parameters->n_elements;
	if (hlo_instr_is_root(instr))
		signature.result = instr->shape;
	if (instr->op == HLO_PARAMETER && (size_t)instr->parameter_number < count) {
		g_autofree const HloShape **shapes =
		    g_memdup2(signature.parameters->elements, count * sizeof(HloShape *));
		shapes[instr->parameter_number] = instr->shape;
		signature.parameters = hlo_shape_tuple(shapes, count);
	}
	bool changed =
	    signature.parameters != attr->signature.parameters || signature.result != attr->signature.result;
	if (changed && signature.parameters)
		hlo_set_header_attr(module, attr->key,
		                    hlo_attr_intern((HloAttr){ .key = attr->key, .signature = signature }));
}

static HloModule *
read_again(const HloModule *module, const char *path, GError **error)
{
	g_autoptr(GBytes) text = hlo_module_text(module);
	return hlo_read_module(text, path, error);
}

static bool
follows_its_inputs(const HloInstr *instr)
{
	for (size_t i = 0; instr->span.end && i < hlo_instr_n_inputs(instr); i++)
		if (hlo_instr_input(instr, i)->span.start >= instr->span.end)
			return false;
	for (size_t i = 0; i < instr->n_called; i++)
		if (instr->called[i]->opening.start > instr->computation->closing.end)
			return false;
	return true;
}

/* The reader has sorted the lists. The printer follows them only after an edit, so this makes one that
 * changes nothing. */
static HloModule *
in_list_order(HloModule *module, GError **error)
{
	HLO_EACH_COMPUTATION (computation, module) {
		HLO_EACH_INSTR (instr, computation) {
			if (computation->closing.end && !follows_its_inputs(instr)) {
				hlo_set_operands(instr, instr->operands, instr->n_operands);
				return read_again(module, module->path, error);
			}
		}
	}
	return hlo_module_ref(module);
}

static HloModule *
replace_text(HloPiece piece, HloText typed, const char *path, GError **error)
{
	HloText source = whole_source(piece.module), old;
	if (!hlo_piece_text(piece, &old, error))
		return NULL;
	GString *text = g_string_new_len(source.at, old.at - source.at);
	g_string_append_len(text, typed.at, (gssize)typed.n);
	g_string_append_len(text, old.at + old.n, source.at + source.n - (old.at + old.n));
	g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);
	g_autoptr(HloModule) module = hlo_read_module(bytes, path, error);
	return module ? in_list_order(module, error) : NULL;
}

HloModule *
hlo_splice(HloPiece piece, HloText typed, const char *path, GError **error)
{
	const HloShape *shape = piece.instr ? typed_shape(typed) : NULL;
	if (!shape || hlo_shape_compatible(shape, piece.instr->shape))
		return replace_text(piece, typed, path, error);

	hlo_set_shape(piece.instr, shape);
	follow_in_header(piece.module, piece.instr);
	g_autoptr(HloModule) module = read_again(piece.module, path, error);
	if (!module)
		return NULL;
	HloComputation *computation = hlo_module_find_computation(module, piece.instr->computation->name);
	HloInstr *instr = computation ? hlo_computation_find(computation, piece.instr->name) : NULL;
	return replace_text((HloPiece){ module, computation, instr }, typed, path, error);
}

/* Adds copies. A tuple is taken apart, and only the leaves that differ are copied. */
#include "ir/graph/layout_rules.h"
#include "passes/layout/solver.h"

const HloShape *
shape_with_layouts(const HloShape *shape, const Constraint *leaves)
{
	if (!hlo_shape_is_tuple(shape)) {
		bool stays = !hlo_shape_is_array(shape) || !leaves->layout;
		return stays || shape->layout == leaves->layout
		           ? shape->filled
		           : hlo_shape_with_layout(shape, leaves->layout);
	}
	g_autofree const HloShape **elements = g_new(const HloShape *, shape->n_elements + 1);
	bool changed = false;
	for (size_t i = 0; i < shape->n_elements; i++) {
		elements[i] = shape_with_layouts(shape->elements[i], leaves + shape->first_leaf[i]);
		changed |= elements[i] != shape->filled->elements[i];
	}
	return changed ? hlo_shape_tuple(elements, shape->n_elements) : shape->filled;
}

static bool
names_one_device(const HloSharding *sharding)
{
	for (size_t i = 0; i < sharding->n_leaves; i++)
		if (!names_one_device(sharding->leaves[i]) ||
		    sharding->leaves[i]->device != sharding->leaves[0]->device)
			return false;
	return sharding->kind == HLO_SHARDING_MAXIMAL || sharding->n_leaves;
}

/* A new instruction, with what it inherits from the value that it converts. */
static HloInstr *
add_inheriting(const ConversionRequest *request, const HloInstr *source, const HloSharding *sharding,
               HloNewInstr what)
{
	const HloAttr *attrs[] = {
		what.attrs.n ? what.attrs.at[0] : NULL,
		sharding && !names_one_device(sharding)
		    ? hlo_attr_intern((HloAttr){ .key = HLO_ATTR_SHARDING, .sharding = sharding })
		    : NULL,
		hlo_instr_attr(source, HLO_ATTR_FRONTEND_ATTRIBUTES),
		hlo_instr_attr(source, HLO_ATTR_METADATA),
	};
	what.attrs = (HloAttrs){ attrs, G_N_ELEMENTS(attrs) };
	return hlo_add(source->computation, request->before, &what);
}

/* Some leaf of `part`, whose leaves start at `first`, needs one. */
static bool
needs_copy(const ConversionRequest *request, const HloShape *part, size_t first)
{
	bool is_prepared = request->purpose == COPY_FOR_SEND || request->purpose == COPY_FOR_ALIAS;
	for (size_t leaf = first; leaf < first + part->n_leaves; leaf++) {
		const HloLayout *has = request->has[leaf].layout, *wanted = request->wanted[leaf].layout;
		if (has && wanted && (is_prepared || has->bare != wanted->bare))
			return true;
	}
	return false;
}

/* Part of the request's value, whose leaves start at `first`. `model` is the guide's conversion, or NULL. */
typedef struct {
	HloInstr *value;
	size_t first;
	const HloInstr *model;
} ValuePart;

static HloInstr *
add_copy(LayoutSolver *s, const ConversionRequest *request, ValuePart piece)
{
	HloInstr *value = piece.value;
	HloInstr *copy = add_inheriting(
	    request, value, hlo_instr_sharding(value),
	    (HloNewInstr){ .op = HLO_COPY,
	                   .name = piece.model && piece.model->op == HLO_COPY ? piece.model->name : NULL,
	                   .shape = shape_with_layouts(value->shape, request->wanted + piece.first),
	                   HLO_OPERANDS(value) });
	Conversion conversion = {
		.copy = copy,
		.purpose = request->purpose,
		.use = { request->use.instr, request->use.position, (uint32_t)piece.first },
		.step = rewrite_trace(s->rw)->n_steps + 1,
		.has = request->has[piece.first].step,
		.wanted = request->wanted[piece.first].step,
	};
	guint number = g_array_append_val(s->record->conversions, conversion)->len;
	g_hash_table_insert(s->record->conversion, copy, GUINT_TO_POINTER(number));
	return copy;
}

static HloInstr *convert_piece(LayoutSolver *s, const ConversionRequest *request, ValuePart piece);

static HloInstr *
convert_element(LayoutSolver *s, const ConversionRequest *request, ValuePart tuple, size_t index)
{
	const HloShape *whole = tuple.value->shape, *part = whole->elements[index];
	ValuePart piece = { .first = tuple.first + whole->first_leaf[index] };
	HloNewInstr extraction = { .op = HLO_GET_TUPLE_ELEMENT,
		                   .shape = shape_with_layouts(part, request->has + piece.first),
		                   HLO_OPERANDS(tuple.value),
		                   HLO_WITH_ATTRS(hlo_attr_of_int(HLO_ATTR_INDEX, (int64_t)index)) };
	if (!needs_copy(request, part, piece.first))
		return hlo_add(tuple.value->computation, request->before, &extraction);
	piece.value =
	    add_inheriting(request, tuple.value,
	                   hlo_sharding_element(hlo_instr_sharding(tuple.value), whole, index), extraction);
	if (tuple.model && tuple.model->op == HLO_TUPLE && index < tuple.model->n_operands)
		piece.model = tuple.model->operands[index];
	return convert_piece(s, request, piece);
}

static HloInstr *
convert_piece(LayoutSolver *s, const ConversionRequest *request, ValuePart piece)
{
	const HloShape *shape = piece.value->shape;
	if (!hlo_shape_is_tuple(shape) || request->whole)
		return add_copy(s, request, piece);
	g_autofree HloInstr **elements = g_new(HloInstr *, shape->n_elements);
	g_autofree const HloShape **shapes = g_new(const HloShape *, shape->n_elements);
	for (size_t i = 0; i < shape->n_elements; i++) {
		elements[i] = convert_element(s, request, piece, i);
		shapes[i] = elements[i]->shape;
	}
	return add_inheriting(request, piece.value, hlo_instr_sharding(piece.value),
	                      (HloNewInstr){ .op = HLO_TUPLE,
	                                     .shape = hlo_shape_tuple(shapes, shape->n_elements),
	                                     .operands = elements,
	                                     .n_operands = shape->n_elements });
}

bool
needs_conversion(const ConversionRequest *request)
{
	return needs_copy(request, request->value->shape, 0);
}

void
convert_value(LayoutSolver *s, const ConversionRequest *request)
{
	HloInstr *value = request->value;
	guint first = s->record->conversions->len;
	size_t n_uses = request->purpose == COPY_IN_BRANCH ? value->n_uses : 0;
	g_autofree HloUse *uses = g_memdup2(value->uses, n_uses * sizeof(HloUse));
	HloInstr *converted =
	    convert_piece(s, request, (ValuePart){ value, 0, guide_value(s, request->use) });
	for (size_t i = 0; i < n_uses; i++)
		hlo_set_operand(uses[i].user, uses[i].index, converted);
	if (!IS_ONE_OF(request->purpose, COPY_IN_BRANCH, COPY_FOR_RESULT))
		hlo_set_operand(request->use.instr, (size_t)request->use.position, converted);
	else if (hlo_instr_is_root(value))
		hlo_set_root(value->computation, converted);
	const Conversion *conversion = &g_array_index(s->record->conversions, Conversion, first);
	solver_event(s, conversion->copy, conversion->wanted,
	             (LayoutEvent){ .rule = RULE_CONVERT, .number = first });
}

static bool
is_private_copy(const HloInstr *value)
{
	for (size_t i = 1; i < value->n_uses; i++)
		if (value->uses[i].user != value->uses[0].user)
			return false;
	return value->op == HLO_COPY;
}

static void
prepare_copy(LayoutSolver *s, HloInstr *user, size_t position, CopyPurpose purpose)
{
	HloInstr *value = user->operands[position];
	const Constraint *written = layouts_of_shape(s, value->shape);
	/* A copy of a tuple aliases its operand, so a channel needs a copy of each leaf to lay out. */
	bool by_leaf = hlo_shape_is_tuple(value->shape) && hlo_instr_is_channel_end(user) &&
	               has_ordered_leaf(value->shape);
	LayoutPlace use = place_of_operand(user, position);
	ConversionRequest request = { value, user, written, written, purpose, use, .whole = !by_leaf };
	if (by_leaf || (!is_private_copy(value) && needs_conversion(&request)))
		convert_value(s, &request);
}

void
prepare_copies(LayoutSolver *s)
{
	for (guint i = 0; i < s->computations->len; i++) {
		HLO_EACH_INSTR (instr, (HloComputation *)s->computations->pdata[i]) {
			if (instr->op == HLO_SEND)
				prepare_copy(s, instr, 0, COPY_FOR_SEND);
			if (!is_constrained_call(instr))
				continue;
			const HloAttr *attr = hlo_instr_attr(instr, HLO_ATTR_OUTPUT_TO_OPERAND_ALIASING);
			for (size_t at = 0; attr && at < attr->aliases.n; at++)
				if ((uint64_t)attr->aliases.at[at].operand < instr->n_operands)
					prepare_copy(s, instr, (size_t)attr->aliases.at[at].operand,
					             COPY_FOR_ALIAS);
		}
	}
}

/* Writes the solution into the module, and adds a copy wherever a value is not in the layout that its user
 * needs. */
#include "passes/layout/solver.h"

static Constraint *
solved_leaves(LayoutSolver *s, const HloInstr *instr)
{
	Constraint *leaves = hlo_arena_new(&s->arena, Constraint, instr->shape->n_leaves);
	for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++)
		leaves[leaf] = buffer_behind(s->buffers, instr, leaf)->constraint;
	return leaves;
}

/* One step for all the instructions whose layout was merely left out. */
static void
spell_out_layouts(LayoutSolver *s, const LayoutScope *scope)
{
	size_t count = 0;
	HLO_EACH_INSTR (instr, scope->computation) {
		if (instr->shape != instr->shape->filled &&
		    shape_with_layouts(instr->shape, solved_leaves(s, instr)) == instr->shape->filled) {
			hlo_set_shape(instr, instr->shape->filled);
			count++;
		}
	}
	if (count == 0)
		return;
	rewrite_begin_computation(s->rw, "spell-out", scope->computation);
	rewrite_done(s->rw, "row-major is written on %zu instruction%s that had no layout", count,
	             count == 1 ? "" : "s");
}

static void
assign(LayoutSolver *s, HloInstr *instr)
{
	const HloShape *before = instr->shape;
	const Constraint *leaves = solved_leaves(s, instr);
	const HloShape *after = shape_with_layouts(before, leaves);
	if (after == before)
		return;
	LayoutEvent event = { .rule = RULE_ASSIGN, .position = AT_BUFFER };
	for (size_t leaf = before->n_leaves; leaf-- > 0;) {
		const HloLayout *layout = leaves[leaf].layout;
		if (layout && layout->bare != hlo_shape_leaf(before, leaf)->layout->bare) {
			event.layout = layout;
			event.leaf = (uint32_t)leaf;
		}
	}
	s->record->n_changed += event.layout != NULL;
	hlo_set_shape(instr, after);
	solver_event(s, instr, event.layout ? leaves[event.leaf].step : 0, event);
}

static bool
converts_inside_branch(const LayoutSolver *s, const HloInstr *user, size_t position)
{
	if (user->op != HLO_CONDITIONAL || position == 0)
		return false;
	const HloInstr *value = user->operands[position],
	               *parameter = user->called[position - 1]->parameters[0];
	for (size_t i = 0; i < value->n_uses; i++)
		if (value->uses[i].user != user)
			return false;
	for (size_t leaf = 0; leaf < parameter->shape->n_leaves; leaf++)
		if (buffer_behind(s->buffers, parameter, leaf)->constraint.locked)
			return false;
	return true;
}

static void
convert_operand(LayoutSolver *s, HloInstr *user, size_t position)
{
	HloInstr *value = user->operands[position];
	const Constraint *wanted = operand_constraint(s, user, position);
	if (!wanted || !(is_ordered(value->shape) || hlo_shape_is_tuple(value->shape)))
		return;
	ConversionRequest request = { value,
		                      user,
		                      solved_leaves(s, value),
		                      wanted,
		                      COPY_FOR_OPERAND,
		                      .use = place_of_operand(user, position) };
	if (!needs_conversion(&request))
		return;
	if (converts_inside_branch(s, user, position)) {
		/* Then the copy runs only when its branch is taken. */
		request.value = user->called[position - 1]->parameters[0];
		request.before = request.value->next;
		request.purpose = COPY_IN_BRANCH;
		hlo_set_shape(request.value, shape_with_layouts(request.value->shape, request.has));
	}
	convert_value(s, &request);
}

static const HloShape *
laid_out_like(LayoutSolver *s, const HloShape *shape, const HloShape *model)
{
	return shape->plain == model->plain ? model : shape_with_layouts(shape, layouts_of_shape(s, model));
}

static const HloShape *
fused_shape(LayoutSolver *s, const HloInstr *fusion, const HloInstr *instr)
{
	if (instr->op == HLO_PARAMETER)
		return laid_out_like(s, instr->shape, fusion->operands[instr->parameter_number]->shape);
	if (hlo_instr_is_root(instr))
		return laid_out_like(s, instr->shape, fusion->shape);
	if (instr->op == HLO_GET_TUPLE_ELEMENT)
		return laid_out_like(
		    s, instr->shape,
		    instr->operands[0]->shape->elements[hlo_instr_int(instr, HLO_ATTR_INDEX, 0)]);
	bool keeps = instr->op == HLO_CONSTANT || instr->op == HLO_INFEED ||
	             hlo_instr_int(fusion, HLO_ATTR_KIND, 0) == HLO_FUSION_CUSTOM;
	return keeps ? instr->shape : instr->shape->plain;
}

static void
write_fusion_body(LayoutSolver *s, HloInstr *fusion)
{
	size_t mark = hlo_journal_mark(s->module);
	HLO_EACH_INSTR (instr, fusion->called[0])
		hlo_set_shape(instr, fused_shape(s, fusion, instr));
	if (hlo_journal_mark(s->module) == mark)
		return;
	rewrite_begin(s->rw, "fusion-body", fusion);
	rewrite_done(
	    s->rw, "the body's parameters and root follow the fusion; what lies between is never in memory");
}

/* `layout` with the tiles, element size and padding that a signature asks for. */
static const HloLayout *
with_declared_extras(const HloLayout *layout, const HloLayout *declared)
{
	if (layout == layout->bare && declared == declared->bare)
		return layout;
	HloLayoutExtras extras = layout->extras;
	if (declared->extras.n_tiles) {
		extras.tiles = declared->extras.tiles;
		extras.n_tiles = declared->extras.n_tiles;
	}
	extras.element_bits = declared->extras.element_bits;
	extras.tail_padding = declared->extras.tail_padding;
	return hlo_layout(hlo_layout_order(layout), &extras);
}

static void
meet_result(LayoutSolver *s, const LayoutScope *scope)
{
	HloInstr *root = scope->computation->root;
	Constraint *wanted = hlo_arena_new(&s->arena, Constraint, root->shape->n_leaves);
	ConversionRequest request = {
		root, NULL, solved_leaves(s, root), wanted, COPY_FOR_RESULT, .use = { root, AT_RESULT, 0 }
	};
	for (size_t leaf = 0; leaf < root->shape->n_leaves; leaf++) {
		wanted[leaf] = scope->result[leaf];
		wanted[leaf].layout = wanted[leaf].layout ? without_memory_space(wanted[leaf].layout) : NULL;
	}
	if (needs_conversion(&request)) {
		convert_value(s, &request);
		return;
	}
	for (size_t leaf = 0; leaf < root->shape->n_leaves; leaf++)
		if (wanted[leaf].layout)
			wanted[leaf].layout =
			    with_declared_extras(request.has[leaf].layout, wanted[leaf].layout);
	const HloShape *shape = shape_with_layouts(root->shape, wanted);
	if (shape == root->shape)
		return;
	rewrite_begin(s->rw, layout_rules[RULE_RESULT].name, root);
	hlo_set_shape(root, shape);
	rewrite_done(s->rw, "the root takes the tiles, element size and padding of the result layout");
}

static void
write_computation(LayoutSolver *s, const LayoutScope *scope)
{
	spell_out_layouts(s, scope);
	for (size_t i = 0; i < scope->orders.n; i++) {
		HloInstr *instr = orders_at(&scope->orders, scope->orders.post, i);
		assign(s, instr);
		for (size_t position = 0; position < instr->n_operands; position++)
			convert_operand(s, instr, position);
		if (instr->op == HLO_FUSION)
			write_fusion_body(s, instr);
	}
	meet_result(s, scope);
}

/* What the signature says, and where it is unset, what was assigned. */
static const HloShape *
completed(const HloShape *declared, const HloShape *assigned, Constraint *signature)
{
	for (size_t leaf = 0; leaf < assigned->n_leaves; leaf++)
		if (!signature[leaf].layout)
			signature[leaf].layout = hlo_shape_leaf(assigned, leaf)->layout;
	return shape_with_layouts(declared, signature);
}

static void
complete_entry_layout(LayoutSolver *s)
{
	const HloComputation *entry = s->module->entry;
	const LayoutScope *scope = scope_of(s, entry);
	HloSignature was = hlo_module_entry_layout(s->module);
	if (!was.parameters)
		return;
	g_autofree const HloShape **parameters = g_new(const HloShape *, entry->n_parameters + 1);
	for (size_t i = 0; i < entry->n_parameters; i++)
		parameters[i] =
		    completed(was.parameters->elements[i], entry->parameters[i]->shape, scope->parameters[i]);
	HloSignature now = { hlo_shape_tuple(parameters, entry->n_parameters),
		             completed(was.result, entry->root->shape, scope->result) };
	if (now.parameters == was.parameters->filled && now.result == was.result->filled)
		return;
	rewrite_begin_computation(s->rw, layout_rules[RULE_ENTRY_LAYOUT].name, s->module->entry);
	hlo_set_header_attr(
	    s->module, HLO_ATTR_ENTRY_COMPUTATION_LAYOUT,
	    hlo_attr_intern((HloAttr){ .key = HLO_ATTR_ENTRY_COMPUTATION_LAYOUT, .signature = now }));
	rewrite_done(s->rw, "the header records the entry layout, with what was pinned or left free");
}

bool
write_layouts(LayoutSolver *s, GError **error)
{
	for (guint i = 0; i < s->computations->len; i++) {
		if (hlo_interrupted(error))
			return false;
		write_computation(s, scope_of(s, s->computations->pdata[i]));
	}
	complete_entry_layout(s);
	return true;
}

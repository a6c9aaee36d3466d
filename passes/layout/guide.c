/* Replaying along the layouts that XLA really chose. The guide is the module after XLA's pass, in which every
 * instruction keeps its name. */
#include "ir/text/read.h"
#include "passes/layout/inputs.h"
#include "passes/layout/solver.h"

bool
have_same_dims(const HloShape *a, const HloShape *b)
{
	if (a->dims != b->dims || a->n_elements != b->n_elements || a->n_leaves != b->n_leaves)
		return false;
	for (size_t i = 0; a->plain != b->plain && i < a->n_elements; i++)
		if (!have_same_dims(a->elements[i], b->elements[i]))
			return false;
	return hlo_shape_is_array(a) == hlo_shape_is_array(b);
}

/* Only layouts are read from the guide, so types may differ. */
static bool
are_twins(const HloInstr *instr, const HloInstr *twin)
{
	if (!twin || twin->op != instr->op || twin->n_operands != instr->n_operands ||
	    !have_same_dims(instr->shape, twin->shape))
		return false;
	for (size_t i = 0; i < instr->n_operands; i++)
		if (!have_same_dims(instr->operands[i]->shape, twin->operands[i]->shape))
			return false;
	return true;
}

/* What the guide has all its users read in its place, or NULL if they differ. */
static const HloInstr *
read_by_users(const LayoutSolver *s, const HloInstr *instr)
{
	const HloInstr *common = NULL;
	for (size_t i = 0; i < instr->n_uses; i++) {
		const HloInstr *user = s->twins[instr->uses[i].user->id];
		if (!user || (common && common != user->operands[instr->uses[i].index]))
			return NULL;
		common = user->operands[instr->uses[i].index];
	}
	return common;
}

static void
match_computation(LayoutSolver *s, const HloComputation *computation, const HloComputation *model)
{
	const HloInstr *caller = scope_of(s, computation)->caller;
	HLO_EACH_INSTR_REVERSED (instr, computation) {
		const HloInstr *twin = model ? hlo_computation_find(model, instr->name) : NULL;
		/* A prepared copy has a name of ours, and a branch may convert its parameter for all its
		 * users. */
		bool is_stand_in =
		    layout_conversion(s->record, instr) || (instr->op == HLO_PARAMETER && instr->n_uses > 1 &&
		                                            caller && caller->op == HLO_CONDITIONAL);
		if (is_stand_in && read_by_users(s, instr) &&
		    (instr->op == HLO_PARAMETER || are_twins(instr, read_by_users(s, instr))))
			s->twins[instr->id] = read_by_users(s, instr);
		else if (are_twins(instr, twin))
			s->twins[instr->id] = twin;
		else
			s->record->n_unguided++;
	}
}

bool
read_guide(LayoutSolver *s, GError **error)
{
	const char *text = rewrite_input(s->rw, LAYOUT_GUIDE), *path = rewrite_input(s->rw, "guide");
	if (!text)
		return true;
	g_autoptr(GBytes) bytes = hlo_bytes_of(hlo_text(text));
	s->guide = hlo_read_module(bytes, path ? path : "the guide", error);
	if (!s->guide)
		return false;
	s->twins = hlo_arena_new(&s->arena, const HloInstr *, hlo_module_instr_ids(s->module));
	s->record->guided = true;
	int64_t n_instrs = 0;
	for (guint i = 0; i < s->computations->len; i++) {
		const HloComputation *computation = s->computations->pdata[i];
		match_computation(s, computation, hlo_module_find_computation(s->guide, computation->name));
		n_instrs += computation->n_instrs;
	}
	return 2 * s->record->n_unguided < n_instrs ||
	       hlo_fail(error,
	                "the guide lacks %" PRId64 " of this module's %" PRId64 " instructions; give the "
	                "snapshot just after XLA's layout-assignment, and run on the one just before it",
	                s->record->n_unguided, n_instrs);
}

const HloInstr *
guide_value(const LayoutSolver *s, LayoutPlace place)
{
	const HloInstr *instr = place.instr, *twin = s->twins ? s->twins[instr->id] : NULL;
	if (!twin || place.position == AT_BUFFER || place.position == AT_PARAMETER)
		return twin;
	if (place.position == AT_RESULT)
		return have_same_dims(instr->shape, twin->computation->root->shape) ? twin->computation->root
		                                                                    : NULL;
	return twin->operands[place.position];
}

const HloLayout *
guide_layout(const LayoutSolver *s, LayoutPlace place)
{
	if (s->twins && place.instr->op == HLO_CONDITIONAL && place.position > 0)
		place = (LayoutPlace){ place.instr->called[place.position - 1]->parameters[0], AT_BUFFER,
			               place.leaf };
	const HloInstr *value = guide_value(s, place);
	return value ? hlo_shape_leaf(value->shape, place.leaf)->layout : NULL;
}

static bool
backends_constrain(const HloInstr *instr)
{
	return IS_ONE_OF(instr->op, HLO_DOT, HLO_CONVOLUTION, HLO_CUSTOM_CALL) ||
	       hlo_op_is(instr->op, HLO_OP_COLLECTIVE);
}

/* The guide's layout for an unconstrained place, as a source; its layout is NULL if there is nothing to take.
 */
static LayoutRequest
request_of_guide(const LayoutSolver *s, LayoutPlace place, bool row_major_too)
{
	const HloLayout *chosen = guide_layout(s, place);
	bool takes = chosen && chosen->rank > 1 &&
	             (row_major_too || chosen->bare != hlo_layout_row_major(chosen->rank));
	return (LayoutRequest){ .layout = takes ? chosen : NULL, .rule = RULE_GUIDE, .mandatory = true };
}

static void
follow_for_buffers(LayoutSolver *s, HloInstr *instr)
{
	for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++) {
		LogicalBuffer *buffer = buffer_behind(s->buffers, instr, leaf);
		if (buffer->creator != instr || buffer->constraint.layout)
			continue;
		LayoutRequest request = request_of_guide(s, place_of_buffer(buffer), false);
		if (request.layout) {
			constrain_buffer(s, buffer, request);
			propagate_layouts(s);
		}
	}
}

static void
follow_for_operand(LayoutSolver *s, LayoutPlace place, bool row_major_too)
{
	const HloInstr *value = place.instr->operands[place.position];
	bool is_tuple = hlo_shape_is_tuple(value->shape);
	if (is_tuple ? place.instr->n_called == 0 && place.instr->op != HLO_CUSTOM_CALL &&
	                   place.instr->op != HLO_OUTFEED
	             : buffers_user_aliases(s->buffers, place.instr, (size_t)place.position))
		return;
	for (; place.leaf < value->shape->n_leaves; place.leaf++) {
		const Constraint *held = operand_constraint(s, place.instr, (size_t)place.position);
		const HloLayout *has = buffer_behind(s->buffers, value, place.leaf)->constraint.layout;
		LayoutRequest request = request_of_guide(s, place, row_major_too);
		if (!request.layout || (held && held[place.leaf].layout) ||
		    (has && has->bare == request.layout->bare))
			continue;
		constrain_operand(s, place, request);
		propagate_layouts(s);
	}
}

static void
follow_for_kind(LayoutSolver *s, bool constrained_by_backends, bool row_major_too)
{
	for (size_t i = 0; i < s->scope->orders.n; i++) {
		HloInstr *instr = s->scope->orders.listed[i];
		if (backends_constrain(instr) != constrained_by_backends)
			continue;
		follow_for_buffers(s, instr);
		for (size_t position = 0; position < instr->n_operands; position++)
			follow_for_operand(s, place_of_operand(instr, position), row_major_too);
	}
}

void
follow_guide(LayoutSolver *s, bool row_major_too)
{
	if (!s->twins)
		return;
	follow_for_kind(s, true, row_major_too);
	follow_for_kind(s, false, row_major_too);
}

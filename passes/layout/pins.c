/* The user's pins. A pin locks a buffer and all that must agree with it, so nothing replaces their
 * layouts. */
#include "ir/graph/layout_rules.h"
#include "ir/text/read.h"
#include "passes/layout/inputs.h"
#include "passes/layout/solver.h"

static void
pin_signature(LayoutSolver *s, LayoutPlace place, LayoutRequest request)
{
	Constraint *choice = signature_at(s, place);
	Constraint earlier = *choice;
	set_signature(s, place, request);
	choice->locked = true;
	if (earlier.layout && request.layout && earlier.layout->bare != request.layout->bare)
		solver_clash(s, earlier.step, choice->step);
}

/* Control flow takes its layouts from its callees' results, so that is where a pin on it must start. */
static void
pin_callees(LayoutSolver *s, const LogicalBuffer *buffer, LayoutRequest request)
{
	const HloInstr *creator = buffer->creator, *caller = scope_of(s, creator->computation)->caller;
	if (creator->op == HLO_PARAMETER && caller && caller->op == HLO_WHILE)
		creator = caller;
	size_t n_callees = creator->op == HLO_CONDITIONAL
	                       ? creator->n_called
	                       : creator->op == HLO_CALL || creator->op == HLO_WHILE;
	for (size_t i = 0; i < n_callees; i++)
		pin_signature(s, (LayoutPlace){ creator->called[i]->root, AT_RESULT, buffer->leaf }, request);
}

static void
pin_value(LayoutSolver *s, HloInstr *instr, uint32_t leaf, LayoutRequest request)
{
	const HloComputation *entry = s->module->entry;
	LogicalBuffer *buffer = buffer_behind(s->buffers, instr, leaf);
	if (instr == entry->root)
		pin_signature(s, (LayoutPlace){ instr, AT_RESULT, leaf }, request);
	if (buffer->creator->op == HLO_PARAMETER && instr->computation == entry)
		pin_signature(s, (LayoutPlace){ buffer->creator, AT_PARAMETER, buffer->leaf }, request);
	if (!request.layout)
		return;
	pin_callees(s, buffer, request);
	LayoutScope *scope = scope_of(s, instr->computation);
	BufferPin pin = { buffer, request, scope->pins };
	scope->pins = hlo_arena_copy(&s->arena, &pin, sizeof pin);
}

static bool
read_pin(LayoutSolver *s, json_t *pin, GError **error)
{
	const char *computation_name, *typed;
	json_t *name, *layout;
	json_int_t leaf;
	if (json_unpack(pin, "{ss so sI so ss}", "computation", &computation_name, "instruction", &name,
	                "leaf", &leaf, "layout", &layout, "typed", &typed) != 0)
		return hlo_fail(error, "the stored pins are damaged; pin them anew");
	LayoutRequest request = {
		.rule = RULE_PIN, .note = solver_note(s, "%s", typed), .mandatory = true, .locked = true
	};
	if (json_is_string(layout) && !(request.layout = hlo_read_layout(json_string_value(layout), error)))
		return false;

	const HloComputation *computation = hlo_module_find_computation(s->module, computation_name);
	HloInstr *instr = s->module->entry->root;
	if (json_is_string(name))
		instr = computation ? hlo_computation_find(computation, json_string_value(name)) : NULL;
	if (!instr || !buffers_cover(s->buffers, instr))
		return hlo_fail(
		    error, "the pin '%s' names nothing outside a fusion at this revision; :unpin it", typed);
	const HloShape *array =
	    (uint64_t)leaf < instr->shape->n_leaves ? hlo_shape_leaf(instr->shape, (size_t)leaf) : NULL;
	if (!array || !hlo_shape_is_array(array) || (request.layout && request.layout->rank != array->rank))
		return hlo_fail(error, "the pin '%s' does not fit %%%s, which is %s here; :unpin it", typed,
		                instr->name, hlo_shape_text(instr->shape));
	if (json_is_string(name))
		pin_value(s, instr, (uint32_t)leaf, request);
	else
		pin_signature(s, (LayoutPlace){ instr, AT_RESULT, (uint32_t)leaf }, request);
	return true;
}

static void
lock_operands(LayoutSolver *s, const LogicalBuffer *buffer, LayoutRequest request)
{
	HloInstr *instr = buffer->creator;
	size_t rank = buffer->shape->rank;
	if (instr->op == HLO_TRANSPOSE) {
		request.layout = hlo_layout_before_transpose(instr, request.layout);
		constrain_operand(s, place_of_operand(instr, 0), request);
	}
	if (!hlo_instr_keeps_layout(instr) || instr->op == HLO_WHILE)
		return;
	bool in_pairs = instr->op == HLO_ALL_REDUCE;
	for (size_t i = 0; i < instr->n_operands; i++)
		if (instr->operands[i]->shape->rank == rank && (!in_pairs || i == buffer->leaf))
			constrain_operand(s, place_of_operand(instr, i), request);
	for (size_t leaf = 0; leaf < instr->shape->n_leaves && !in_pairs; leaf++)
		if (buffer_behind(s->buffers, instr, leaf)->shape->rank == rank)
			constrain_buffer(s, buffer_behind(s->buffers, instr, leaf), request);
}

void
add_pin_constraints(LayoutSolver *s)
{
	for (const BufferPin *pin = s->scope->pins; pin; pin = pin->next) {
		constrain_buffer(s, pin->buffer, pin->request);
		if (is_ordered(pin->buffer->shape))
			lock_operands(s, pin->buffer, pin->request);
	}
}

/* A pinned end decides its channel, wherever it stands. */
static void
decide_pinned_channels(LayoutSolver *s)
{
	for (guint i = 0; i < s->computations->len; i++) {
		for (const BufferPin *pin = scope_of(s, s->computations->pdata[i])->pins; pin;
		     pin = pin->next) {
			LogicalBuffer *buffer = pin->buffer;
			if (!hlo_instr_is_channel_end(buffer->creator) || !is_ordered(buffer->shape))
				continue;
			buffer->constraint.layout = pin->request.layout;
			buffer->constraint.step = solver_mention(s, place_of_buffer(buffer), pin->request, 0);
			decide_channel(s, buffer->creator);
		}
	}
}

bool
read_pins(LayoutSolver *s, GError **error)
{
	const char *text = rewrite_input(s->rw, LAYOUT_PINS);
	json_auto_t *pins = text ? json_loads(text, 0, NULL) : NULL;
	if (json_array_size(pins) && s->twins)
		return hlo_fail(error,
		                "a guided run replays what XLA chose, so it takes no pins; :unpin first");
	for (size_t i = 0; i < json_array_size(pins); i++)
		if (!read_pin(s, json_array_get(pins, i), error))
			return false;
	decide_pinned_channels(s);
	return true;
}

#include "ir/graph/edit.h"

#include "ir/graph/graph.h"
#include "ir/graph/query.h"

static HloModule *
module_of(const HloInstr *instr)
{
	return instr->computation->module;
}

static void
record(HloInstr *instr, JournalEdit edit)
{
	g_assert(hlo_instr_is_live(instr));
	edit.instr = instr;
	journal_add(module_of(instr), edit);
}

static void
add_if_new(GPtrArray *found, GHashTable *seen, void *item)
{
	if (g_hash_table_add(seen, item))
		g_ptr_array_add(found, item);
}

/* Moves `value`, and whatever it needs, in front of `user` unless they are there already. */
static void
place_before(HloInstr *value, HloInstr *user)
{
	g_assert(!value->removed && value->computation == user->computation);
	if (value->position < user->position)
		return;
	g_autoptr(GPtrArray) late = g_ptr_array_new();
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	add_if_new(late, seen, value);
	for (size_t at = 0; at < late->len; at++) {
		const HloInstr *instr = g_ptr_array_index(late, at);
		g_assert(instr != user);
		for (size_t i = 0; i < hlo_instr_n_inputs(instr); i++)
			if (hlo_instr_input(instr, i)->position >= user->position)
				add_if_new(late, seen, hlo_instr_input(instr, i));
	}
	g_ptr_array_sort(late, hlo_instr_compare_order);
	for (size_t at = 0; at < late->len; at++)
		record(g_ptr_array_index(late, at), (JournalEdit){ .kind = EDIT_PLACE, .value.instr = user });
}

static void
place_callee_before(HloComputation *callee, HloComputation *caller)
{
	g_assert(callee != caller && !callee->removed);
	if (callee->position < caller->position)
		return;
	HLO_EACH_INSTR (instr, callee)
		for (size_t i = 0; i < instr->n_called; i++)
			place_callee_before(instr->called[i], caller);
	journal_add(callee->module, (JournalEdit){ .kind = EDIT_COMPUTATION_PLACE,
	                                           .computation = callee,
	                                           .value.computation = caller });
}

HloNewInstr
hlo_instr_like(const HloInstr *instr)
{
	return (HloNewInstr){
		.op = instr->op,
		.name = instr->name,
		.shape = instr->shape,
		.operands = instr->operands,
		.n_operands = instr->n_operands,
		.attrs = instr->attrs,
		.called = instr->called,
		.n_called = instr->n_called,
		.parameter_number = instr->op == HLO_PARAMETER ? instr->parameter_number : 0,
		.literal = instr->op == HLO_CONSTANT ? instr->literal : NULL,
		.origin = instr,
	};
}

HloInstr *
hlo_add(HloComputation *computation, HloInstr *before, const HloNewInstr *what)
{
	HloModule *module = computation->module;
	g_assert(what->shape && !computation->removed);
	g_assert(!before || (!before->removed && before->computation == computation));
	for (size_t i = 0; i < what->n_operands; i++) {
		const HloInstr *operand = what->operands[i];
		g_assert(!operand->removed && operand->computation == computation);
		if (before && operand->position >= before->position)
			before = operand->next;
	}
	for (size_t i = 0; i < what->n_called; i++)
		place_callee_before(what->called[i], computation);

	HloInstr *instr = graph_new_instr(computation, what->op);
	graph_name_instr_freshly(instr, what->name ? what->name : hlo_ops[what->op].name);
	instr->shape = what->shape;
	instr->operands = graph_new_operands(module, what->operands, what->n_operands);
	instr->n_operands = (uint32_t)what->n_operands;
	instr->attrs = graph_attrs_with(module, what->attrs, HLO_ATTR_NONE, NULL);
	instr->called =
	    hlo_arena_copy(&module->arena, what->called, what->n_called * sizeof(HloComputation *));
	instr->n_called = (uint32_t)what->n_called;
	if (what->op == HLO_CONSTANT)
		instr->literal = what->literal;
	else
		instr->parameter_number = what->parameter_number;
	journal_add(module, (JournalEdit){ .kind = EDIT_PRESENCE,
	                                   .instr = instr,
	                                   .related = (HloInstr *)what->origin,
	                                   .value.instr = before });
	return instr;
}

/* Takes `instr` out of a successor's predecessors, and puts its own there instead. */
static void
bypass_control(const HloInstr *instr, HloInstr *successor)
{
	g_autoptr(GPtrArray) predecessors = g_ptr_array_new();
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	for (size_t i = 0; i < successor->control->n_predecessors; i++)
		if (successor->control->predecessors[i] != instr)
			add_if_new(predecessors, seen, successor->control->predecessors[i]);
	for (size_t i = 0; i < instr->control->n_predecessors; i++)
		add_if_new(predecessors, seen, instr->control->predecessors[i]);
	hlo_set_control_predecessors(successor, (HloInstr **)predecessors->pdata, predecessors->len);
}

void
hlo_remove(HloInstr *instr)
{
	g_assert(instr->n_uses == 0 && !hlo_instr_is_root(instr));
	while (instr->control && instr->control->n_successors)
		bypass_control(instr, instr->control->successors[instr->control->n_successors - 1]);
	record(instr, (JournalEdit){ .kind = EDIT_PRESENCE });
}

void
hlo_set_operand(HloInstr *user, size_t index, HloInstr *value)
{
	g_assert(index < user->n_operands);
	if (user->operands[index] == value)
		return;
	place_before(value, user);
	record(user, (JournalEdit){ .kind = EDIT_OPERAND, .number = (uint32_t)index, .value.instr = value });
}

void
hlo_set_operands(HloInstr *user, HloInstr *const *operands, size_t count)
{
	for (size_t i = 0; i < count; i++)
		place_before(operands[i], user);
	record(user, (JournalEdit){ .kind = EDIT_OPERANDS,
	                            .number = (uint32_t)count,
	                            .value.instrs = graph_new_operands(module_of(user), operands, count) });
}

void
hlo_set_shape(HloInstr *instr, const HloShape *shape)
{
	g_assert(shape);
	if (shape != instr->shape)
		record(instr, (JournalEdit){ .kind = EDIT_SHAPE, .number = true, .value.shape = shape });
}

void
hlo_set_called(HloInstr *instr, size_t index, HloComputation *callee)
{
	g_assert(index < instr->n_called);
	if (instr->called[index] == callee)
		return;
	place_callee_before(callee, instr->computation);
	record(instr,
	       (JournalEdit){ .kind = EDIT_CALLEE, .number = (uint32_t)index, .value.computation = callee });
}

void
hlo_set_parameter_number(HloInstr *parameter, int64_t number)
{
	g_assert(parameter->op == HLO_PARAMETER && number >= 0);
	if (number != parameter->parameter_number)
		record(parameter, (JournalEdit){ .kind = EDIT_PARAMETER_NUMBER, .value.number = number });
}

void
hlo_set_control_predecessors(HloInstr *instr, HloInstr *const *predecessors, size_t count)
{
	if (count == 0 && hlo_instr_n_inputs(instr) == instr->n_operands)
		return;
	HloInstr **copy = hlo_arena_copy(&module_of(instr)->arena, predecessors, count * sizeof(HloInstr *));
	for (size_t i = 0; i < count; i++)
		place_before(copy[i], instr);
	record(instr, (JournalEdit){ .kind = EDIT_CONTROL, .number = (uint32_t)count, .value.instrs = copy });
}

void
hlo_add_control_edge(HloInstr *predecessor, HloInstr *successor)
{
	g_autoptr(GPtrArray) predecessors = g_ptr_array_new();
	for (size_t i = successor->n_operands; i < hlo_instr_n_inputs(successor); i++)
		g_ptr_array_add(predecessors, hlo_instr_input(successor, i));
	if (g_ptr_array_find(predecessors, predecessor, NULL))
		return;
	g_ptr_array_add(predecessors, predecessor);
	hlo_set_control_predecessors(successor, (HloInstr **)predecessors->pdata, predecessors->len);
}

void
hlo_set_root(HloComputation *computation, HloInstr *root)
{
	g_assert(root->computation == computation);
	if (root != computation->root)
		record(root, (JournalEdit){ .kind = EDIT_ROOT, .related = computation->root });
}

void
hlo_set_attr(HloInstr *instr, HloAttrKey key, const HloAttr *attr)
{
	if (attr == hlo_instr_attr(instr, key))
		return;
	HloAttrs attrs = graph_attrs_with(module_of(instr), instr->attrs, key, attr);
	record(instr,
	       (JournalEdit){ .kind = EDIT_ATTRS, .number = (uint32_t)attrs.n, .value.attrs = attrs.at });
}

void
hlo_set_header_attr(HloModule *module, HloAttrKey key, const HloAttr *attr)
{
	if (attr == hlo_attrs_find(module->attrs, key))
		return;
	HloAttrs attrs = graph_attrs_with(module, module->attrs, key, attr);
	journal_add(module, (JournalEdit){
	                        .kind = EDIT_HEADER, .number = (uint32_t)attrs.n, .value.attrs = attrs.at });
}

void
hlo_replace_uses(HloInstr *old, HloInstr *with)
{
	if (old == with)
		return;
	HloInstr *earliest = NULL;
	for (size_t i = 0; i < old->n_uses; i++) {
		HloInstr *user = old->uses[i].user;
		if (user != with && (!earliest || user->position < earliest->position))
			earliest = user;
	}
	if (earliest)
		place_before(with, earliest);
	/* From the end, since dropping a use moves the last one into its place. */
	for (size_t i = old->n_uses; i-- > 0;)
		if (old->uses[i].user != with)
			hlo_set_operand(old->uses[i].user, old->uses[i].index, with);
	if (hlo_instr_is_root(old))
		hlo_set_root(old->computation, with);
	record(old, (JournalEdit){ .kind = EDIT_SUCCESSION, .related = with });
}

static HloComputation *
add_computation(const HloComputation *like, HloComputation *before, const char *name)
{
	HloComputation *computation = graph_new_computation(like->module);
	graph_name_computation_freshly(computation, name);
	computation->thread = like->thread;
	journal_add(like->module, (JournalEdit){ .kind = EDIT_COMPUTATION_PRESENCE,
	                                         .computation = computation,
	                                         .value.computation = before });
	return computation;
}

HloComputation *
hlo_add_computation(HloComputation *before, const char *name)
{
	return add_computation(before, before, name);
}

HloComputation *
hlo_clone_computation(HloComputation *original, const char *name)
{
	g_autofree char *usual = g_strconcat(original->name, ".clone", NULL);
	HloComputation *clone = add_computation(original, original->next, name ? name : usual);
	g_autoptr(GHashTable) clones = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) inputs = g_ptr_array_new();
	HLO_EACH_INSTR (instr, original) {
		g_ptr_array_set_size(inputs, 0);
		for (size_t i = 0; i < hlo_instr_n_inputs(instr); i++)
			g_ptr_array_add(inputs, g_hash_table_lookup(clones, hlo_instr_input(instr, i)));
		HloNewInstr what = hlo_instr_like(instr);
		what.operands = (HloInstr **)inputs->pdata;
		HloInstr *copy = hlo_add(clone, NULL, &what);
		if (inputs->len > what.n_operands)
			hlo_set_control_predecessors(copy, what.operands + what.n_operands,
			                             inputs->len - what.n_operands);
		g_hash_table_insert(clones, instr, copy);
	}
	hlo_set_root(clone, g_hash_table_lookup(clones, original->root));
	return clone;
}

void
hlo_remove_computation(HloComputation *computation)
{
	g_assert(!computation->removed && computation->n_callers == 0 &&
	         computation != computation->module->entry);
	journal_add(computation->module,
	            (JournalEdit){ .kind = EDIT_COMPUTATION_PRESENCE, .computation = computation });
}

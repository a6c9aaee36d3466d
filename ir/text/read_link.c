/* Ties up what has been read: names defined later, parameter numbers, list orders and fresh names. */
#include "ir/base/suggest.h"
#include "ir/text/reader.h"

const char *
reader_place(const ModuleReader *r, const HloInstr *instr)
{
	while (instr && !instr->span.end)
		instr = instr->next;
	return instr ? r->base + instr->span.start : r->s.at;
}

static bool
undefined_instr(ModuleReader *r, HloText name)
{
	g_autofree char *typed = g_strndup(name.at, name.n);
	Suggestion suggestion = { .typed = typed };
	HLO_EACH_INSTR (instr, r->scope->computation)
		suggestion_consider(&suggestion, instr->name);
	g_autofree char *advice = suggestion_text(&suggestion, "%", "define it, or correct the name");
	return scan_fail(&r->s, name.at, "%%%s is not defined in this computation; %s", typed, advice);
}

/* On entry, n_predecessors counts the names that were written; afterwards, those that were found. */
static bool
resolve_inputs(ModuleReader *r, bool *in_order)
{
	for (size_t i = r->scope->first_reference; i < r->inputs->len; i++) {
		const NameReference *reference = &g_array_index(r->inputs, NameReference, i);
		HloInstr *user = reference->instr, *input = reader_find(r, reference->name);
		HloControl *control = user->control;
		bool is_control = reference->position == AS_CONTROL;
		if (is_control && !control->predecessors) {
			control->predecessors =
			    hlo_arena_new(&r->module->arena, HloInstr *, control->n_predecessors);
			control->n_predecessors = 0;
		}
		/* Text with `t#0` may still name the get-tuple-element lines that it left out. */
		if (!input && is_control && r->seen_access)
			continue;
		if (!input)
			return undefined_instr(r, reference->name);
		if (reference->shape && !reader_check_operand_shape(r, reference, input))
			return false;
		if (is_control)
			control->predecessors[control->n_predecessors++] = input;
		else
			user->operands[reference->position] = input;
		*in_order &= input->position < user->position;
	}
	return true;
}

/* Appends what a node needs to `needs`. */
typedef void NeedsOf(void *node, GPtrArray *needs);

static void
add_inputs(void *instr, GPtrArray *needs)
{
	for (size_t i = 0; i < hlo_instr_n_inputs(instr); i++)
		g_ptr_array_add(needs, hlo_instr_input(instr, i));
}

static void
add_callees(void *computation, GPtrArray *needs)
{
	HLO_EACH_INSTR (instr, (HloComputation *)computation)
		for (size_t i = 0; i < instr->n_called; i++)
			g_ptr_array_add(needs, instr->called[i]);
}

/* Sorts instructions or computations depth first, each after what it needs. Gives one that needs itself, or
 * NULL. */
static void *
sort_nodes(GPtrArray *nodes, NeedsOf *needs_of)
{
	g_autoptr(GHashTable) begun = g_hash_table_new(NULL, NULL), sorted = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) stack = g_ptr_array_new(), needs = g_ptr_array_new();
	while (nodes->len)
		g_ptr_array_add(stack, g_ptr_array_steal_index(nodes, nodes->len - 1));
	while (stack->len) {
		void *node = stack->pdata[stack->len - 1];
		if (g_hash_table_add(begun, node))
			needs_of(node, needs);
		else if (g_hash_table_add(sorted, g_ptr_array_steal_index(stack, stack->len - 1)))
			g_ptr_array_add(nodes, node);
		while (needs->len) {
			void *needed = g_ptr_array_steal_index(needs, needs->len - 1);
			if (g_hash_table_contains(begun, needed) && !g_hash_table_contains(sorted, needed))
				return needed;
			g_ptr_array_add(stack, needed);
		}
	}
	return NULL;
}

static bool
sort_instrs(ModuleReader *r, HloComputation *computation)
{
	g_autoptr(GPtrArray) order = g_ptr_array_new();
	HLO_EACH_INSTR (instr, computation)
		g_ptr_array_add(order, instr);
	const HloInstr *cyclic = sort_nodes(order, add_inputs);
	if (cyclic)
		return scan_fail(&r->s, reader_place(r, cyclic), "%%%s depends on itself; break the cycle",
		                 cyclic->name);
	for (size_t i = 0; i < order->len; i++) {
		graph_unlink_instr(order->pdata[i]);
		graph_insert_instr(order->pdata[i], NULL);
	}
	return true;
}

static bool
sort_computations(ModuleReader *r)
{
	g_autoptr(GPtrArray) order = g_ptr_array_new();
	HLO_EACH_COMPUTATION (computation, r->module)
		g_ptr_array_add(order, computation);
	const HloComputation *cyclic = sort_nodes(order, add_callees);
	if (cyclic)
		return scan_fail(&r->s, r->base + cyclic->opening.start,
		                 "%%%s calls itself, and HLO has no recursion; break the cycle",
		                 cyclic->name);
	for (size_t i = 0; i < order->len; i++) {
		graph_unlink_computation(order->pdata[i]);
		graph_insert_computation(order->pdata[i], NULL);
	}
	return true;
}

static bool
number_parameter(ModuleReader *r, HloInstr *parameter)
{
	const HloComputation *computation = parameter->computation;
	uint64_t number = (uint64_t)parameter->parameter_number;
	if (number >= r->scope->n_parameters)
		return scan_fail(&r->s, reader_place(r, parameter),
		                 "parameter %" PRId64
		                 " leaves a gap; this computation's must count from 0 to %zu",
		                 parameter->parameter_number, r->scope->n_parameters - 1);
	if (number < computation->parameters_capacity && computation->parameters[number])
		return scan_fail(&r->s, reader_place(r, parameter),
		                 "%%%s is parameter %" PRIu64 " already; renumber one",
		                 computation->parameters[number]->name, number);
	graph_connect_parameter(parameter, true);
	return true;
}

bool
link_computation(ModuleReader *r)
{
	HloComputation *computation = r->scope->computation;
	if (!computation->root)
		computation->root = computation->last;
	bool in_order = true;
	if (!resolve_inputs(r, &in_order) || (!in_order && !sort_instrs(r, computation)))
		return false;
	if (r->inputs->len > r->scope->first_reference)
		g_array_set_size(r->inputs, (guint)r->scope->first_reference);

	HLO_EACH_INSTR (instr, computation) {
		if (instr->op == HLO_PARAMETER && !number_parameter(r, instr))
			return false;
		graph_connect_operands(instr, true);
		if (instr->control)
			graph_connect_control(instr, true);
		if (instr->n_called)
			g_ptr_array_add(r->callers, instr);
	}
	return !r->scope->has_async_sugar || async_finish_bodies(r);
}

static bool
resolve_callees(ModuleReader *r)
{
	for (size_t i = 0; i < r->callees->len; i++) {
		const NameReference *reference = &g_array_index(r->callees, NameReference, i);
		HloComputation *callee = hlo_table_find(&r->module->computation_names, reference->name);
		reference->instr->called[reference->position] = callee;
		if (callee)
			continue;
		g_autofree char *typed = g_strndup(reference->name.at, reference->name.n);
		Suggestion suggestion = { .typed = typed };
		HLO_EACH_COMPUTATION (computation, r->module)
			suggestion_consider(&suggestion, computation->name);
		g_autofree char *advice =
		    suggestion_text(&suggestion, "%", "include its text, or correct the name");
		return scan_fail(&r->s, reference->name.at, "no computation is named %%%s; %s", typed,
		                 advice);
	}
	return r->callees->len == 0 || sort_computations(r);
}

static bool
count_calls(ModuleReader *r)
{
	if (r->callees->len || r->unnamed_computations->len)
		g_ptr_array_sort(r->callers, hlo_instr_compare_order);
	g_autofree uint32_t *depths = g_new0(uint32_t, hlo_module_computation_ids(r->module));
	for (size_t at = 0; at < r->callers->len; at++) {
		HloInstr *caller = g_ptr_array_index(r->callers, at);
		uint32_t *depth = &depths[caller->computation->id];
		graph_connect_callees(caller, true);
		for (size_t i = 0; i < caller->n_called; i++)
			*depth = MAX(*depth, depths[caller->called[i]->id] + 1);
		if (*depth > HLO_MAX_CALL_DEPTH)
			return scan_fail(&r->s, reader_place(r, caller),
			                 "calls are nested more than %d deep here, which is hlosh's limit",
			                 HLO_MAX_CALL_DEPTH);
	}
	return true;
}

/* An attribute that we do not know may name instructions or computations, so any word in it might. */
static void
pin_mentioned(const HloInstr *instr, HloText value)
{
	HloComputation *computation = instr->computation;
	Scanner s = scanner_new(value, NULL, NULL);
	while (s.at < s.end) {
		HloText word = scan_take_any_word(&s);
		if (word.n == 0) {
			s.at++;
			continue;
		}
		g_autofree char *name = g_strndup(word.at, word.n);
		HloComputation *callee = hlo_module_find_computation(computation->module, name);
		HloInstr *input = hlo_computation_find(computation, name);
		if (callee)
			callee->pinned = true;
		if (input)
			input->pinned = true;
	}
}

bool
link_module(ModuleReader *r)
{
	HloModule *module = r->module;
	if (!module->entry)
		module->entry = module->last;
	if (!resolve_callees(r) || !count_calls(r))
		return false;
	async_assign_threads(module);
	for (size_t i = 0; i < r->unnamed->len; i++) {
		HloInstr *instr = g_ptr_array_index(r->unnamed, i);
		graph_name_instr_freshly(instr, instr->name);
	}
	for (size_t i = 0; i < r->unnamed_computations->len; i++) {
		HloComputation *computation = g_ptr_array_index(r->unnamed_computations, i);
		graph_name_computation_freshly(computation, computation->name);
	}
	hlo_table_clear(&module->name_counters);
	for (uint32_t id = 0; r->seen_unknown_attr && id < hlo_module_instr_ids(module); id++) {
		const HloInstr *instr = hlo_module_instr(module, id);
		for (size_t a = 0; a < instr->attrs.n; a++)
			if (instr->attrs.at[a]->key == HLO_ATTR_UNKNOWN)
				pin_mentioned(instr, instr->attrs.at[a]->text);
	}
	return true;
}

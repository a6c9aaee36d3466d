/* Which pairs are more than a guess. Certainty starts at names and at the entry's parameters and root. It
 * goes forward to what is computed alike, and back to the one operand in which two users can differ. A value
 * counts as the same inside and outside a fusion or call. */
#include "history/match/matcher.h"
#include "ir/graph/query.h"

typedef struct {
	const Matcher *matcher;
	Matching *matching;
	const HloInstr **values[2];     /* by MatchSide and id: what computes it, across fusions and calls */
	const HloInstr **reached_by[2]; /* by MatchSide and computation id: its first caller */
} CertaintyCheck;

/* Each instruction after its operands, and after the instructions of its callees. */
static GPtrArray *
order_of_running(const HloModule *module, const HloInstr **reached_by)
{
	GPtrArray *order = g_ptr_array_sized_new((guint)module->n_instrs);
	const HloInstr *instr = module->entry->first;
	while (instr) {
		size_t i = 0;
		while (i < instr->n_called && reached_by[instr->called[i]->id])
			i++;
		if (i < instr->n_called) {
			reached_by[instr->called[i]->id] = instr;
			instr = instr->called[i]->first;
			continue;
		}
		g_ptr_array_add(order, (void *)instr);
		instr = instr->next ? instr->next : reached_by[instr->computation->id];
	}
	return order;
}

/* The instruction that gives the same value across the boundary of a fusion or call, or NULL. */
static const HloInstr *
across_boundary(const Matching *matching, const HloInstr *instr)
{
	const HloInstr *caller = sole_wrapper(matching, instr->computation);
	if (instr->op == HLO_PARAMETER && caller && instr->parameter_number < caller->n_operands)
		return caller->operands[instr->parameter_number];
	const HloInstr *inside = value_inside(instr);
	return inside && sole_wrapper(matching, inside->computation) ? inside : NULL;
}

/* Fills the arrays of one side, and gives its order of running. */
static GPtrArray *
find_values(CertaintyCheck *check, MatchSide side, const HloModule *module)
{
	HloArena *scratch = check->matcher->scratch;
	check->reached_by[side] =
	    hlo_arena_new(scratch, const HloInstr *, hlo_module_computation_ids(module));
	GPtrArray *order = order_of_running(module, check->reached_by[side]);
	const HloInstr **values = hlo_arena_new(scratch, const HloInstr *, hlo_module_instr_ids(module));
	for (uint32_t id = 0; id < hlo_module_instr_ids(module); id++)
		values[id] = hlo_module_instr(module, id);
	for (guint i = 0; i < order->len; i++) {
		const HloInstr *instr = order->pdata[i], *same = across_boundary(check->matching, instr);
		if (same)
			values[instr->id] = values[same->id];
	}
	check->values[side] = values;
	return order;
}

/* `after`, or what computes it, if that is paired with `before`, or with what computes it. Otherwise NULL. */
static const HloInstr *
paired_with(const CertaintyCheck *check, const HloInstr *before, const HloInstr *after)
{
	const HloInstr *value = check->values[AFTER][after->id];
	if (check->matching->source[value->id] == check->values[BEFORE][before->id])
		return value;
	return check->matching->source[after->id] == before ? after : NULL;
}

static bool
is_same_value(const CertaintyCheck *check, const HloInstr *before, const HloInstr *after)
{
	const HloInstr *paired = paired_with(check, before, after);
	return paired && check->matching->certain[paired->id];
}

/* It stops counting at 2. */
static size_t
count_uncertain_operands(const CertaintyCheck *check, const HloInstr *before, const HloInstr *after)
{
	if (before->n_operands != after->n_operands)
		return 2;
	size_t count = 0;
	for (size_t i = 0; i < after->n_operands && count < 2; i++)
		count += !is_same_value(check, before->operands[i], after->operands[i]);
	return count;
}

static bool
same_operation(const CertaintyCheck *check, const HloInstr *before, const HloInstr *after)
{
	return fingerprint_of(check->matcher, before)->operation ==
	       fingerprint_of(check->matcher, after)->operation;
}

/* A name that was freed can be given again, so the two must also stand in one place. */
static bool
keeps_name_and_place(const CertaintyCheck *check, const HloInstr *before, const HloInstr *after)
{
	if (!check->matcher->paired_by_name[after->id] || strcmp(before->name, after->name) != 0)
		return false;
	if (hlo_instr_is_root(before) && hlo_instr_is_root(after))
		return true;
	for (size_t i = 0; i < after->n_uses; i++)
		if (counterpart_reads(check->matching->source, after->uses[i]) == before)
			return true;
	return false;
}

/* Their computations are the entries, or are called in the same way on the same values. */
static bool
get_same_arguments(const CertaintyCheck *check, const HloComputation *before, const HloComputation *after)
{
	const HloInstr *caller = check->reached_by[AFTER][after->id];
	if (!caller)
		return before == check->matching->before->entry;
	const HloInstr *other = check->matching->source[caller->id];
	if (!other || other->op != caller->op || count_uncertain_operands(check, other, caller))
		return false;
	for (size_t i = 0; i < MIN(caller->n_called, other->n_called); i++)
		if (caller->called[i] == after && other->called[i] == before)
			return true;
	return false;
}

static bool
is_computed_alike(const CertaintyCheck *check, const HloInstr *before, const HloInstr *after)
{
	if (check->values[AFTER][after->id] != after && paired_with(check, before, after) != after)
		return is_same_value(check, before, after);
	if (!same_operation(check, before, after))
		return false;
	if (after->op == HLO_PARAMETER)
		return get_same_arguments(check, before->computation, after->computation);
	return count_uncertain_operands(check, before, after) == 0;
}

static void
mark_forward(CertaintyCheck *check, const GPtrArray *order)
{
	for (guint i = 0; i < order->len; i++) {
		const HloInstr *after = order->pdata[i], *before = check->matching->source[after->id];
		if (before && !check->matching->certain[after->id] &&
		    hlo_shape_compatible(before->shape, after->shape))
			check->matching->certain[after->id] = keeps_name_and_place(check, before, after) ||
			                                      is_computed_alike(check, before, after);
	}
}

/* For two that are known to give the same value. */
static void
mark_certain(CertaintyCheck *check, const HloInstr *before, const HloInstr *after)
{
	const HloInstr *paired = paired_with(check, before, after);
	if (paired && hlo_shape_compatible(before->shape, after->shape))
		check->matching->certain[paired->id] = true;
}

static void
mark_backward(CertaintyCheck *check, const GPtrArray *order)
{
	mark_certain(check, check->matching->before->entry->root, check->matching->after->entry->root);
	for (guint i = order->len; i-- > 0;) {
		const HloInstr *after = order->pdata[i], *before = check->matching->source[after->id];
		if (!check->matching->certain[after->id] || before->op != after->op)
			continue;
		bool returns_callees_result = after->op == HLO_WHILE || instr_wraps_computation(after);
		for (size_t j = 0; returns_callees_result && j < MIN(before->n_called, after->n_called); j++)
			mark_certain(check, before->called[j]->root, after->called[j]->root);
		if (!same_operation(check, before, after) || before->n_operands != after->n_operands)
			continue;
		/* Two operands can change and still give the same result; a tuple's cannot. */
		if (after->op == HLO_TUPLE || count_uncertain_operands(check, before, after) == 1)
			for (size_t j = 0; j < after->n_operands; j++)
				mark_certain(check, before->operands[j], after->operands[j]);
	}
}

static void
find_certain(Matcher *matcher)
{
	matcher->matching->certain =
	    hlo_arena_new(matcher->scratch, bool, hlo_module_instr_ids(matcher->matching->after));
	CertaintyCheck check = { .matcher = matcher, .matching = matcher->matching };
	g_ptr_array_unref(find_values(&check, BEFORE, check.matching->before));
	g_autoptr(GPtrArray) order = find_values(&check, AFTER, check.matching->after);
	mark_forward(&check, order);
	mark_backward(&check, order);
	mark_forward(&check, order);
}

bool
matching_is_certain(const Matching *matching, const HloInstr *after)
{
	if (!matching->certain)
		find_certain(matching->matcher);
	return matching->certain[after->id];
}

/* Which pairs are more than a guess. Certainty starts at names and at the entry's parameters and root. It
 * goes forward to what is computed alike, and back to the one operand in which two users can differ. The
 * walls of fusions and calls are looked through. */
#include "history/match/matcher.h"
#include "ir/graph/query.h"

typedef struct {
	const Matcher *matcher;
	Matching *matching;
	const HloInstr **values[2];  /* by Side and id: what computes it, behind any walls */
	const HloInstr **reached_by; /* by computation of `after`: its first caller */
} Judge;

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

static const HloInstr *
behind_wall(const HloInstr *instr, const HloInstr *const *callers)
{
	const HloInstr *caller = callers[instr->computation->id];
	if (instr->op == HLO_PARAMETER && caller && instr->parameter_number < caller->n_operands)
		return caller->operands[instr->parameter_number];
	if (instr->op == HLO_GET_TUPLE_ELEMENT && output_inside(instr))
		return callers[instr->operands[0]->called[0]->id] ? output_inside(instr) : NULL;
	return instr_wraps_computation(instr) && callers[instr->called[0]->id] ? instr->called[0]->root
	                                                                       : NULL;
}

static const HloInstr **
find_values(const HloModule *module, const GPtrArray *order)
{
	g_autofree const HloInstr **callers = sole_callers(module);
	const HloInstr **values = g_new0(const HloInstr *, hlo_module_instr_ids(module));
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			values[instr->id] = instr;
	for (guint i = 0; i < order->len; i++) {
		const HloInstr *instr = order->pdata[i], *behind = behind_wall(instr, callers);
		if (behind)
			values[instr->id] = values[behind->id];
	}
	return values;
}

/* `after`, or what computes it, if that is paired with `before`, or with what computes it. Otherwise NULL. */
static const HloInstr *
paired_with(const Judge *judge, const HloInstr *before, const HloInstr *after)
{
	const HloInstr *value = judge->values[AFTER][after->id];
	if (judge->matching->source[value->id] == judge->values[BEFORE][before->id])
		return value;
	return judge->matching->source[after->id] == before ? after : NULL;
}

static bool
is_same_value(const Judge *judge, const HloInstr *before, const HloInstr *after)
{
	const HloInstr *paired = paired_with(judge, before, after);
	return paired && judge->matching->certain[paired->id];
}

/* Up to 2. */
static size_t
count_doubtful_operands(const Judge *judge, const HloInstr *before, const HloInstr *after)
{
	if (before->n_operands != after->n_operands)
		return 2;
	size_t count = 0;
	for (size_t i = 0; i < after->n_operands && count < 2; i++)
		count += !is_same_value(judge, before->operands[i], after->operands[i]);
	return count;
}

static bool
same_operation(const Judge *judge, const HloInstr *before, const HloInstr *after)
{
	return matcher_print(judge->matcher, before)->operation ==
	       matcher_print(judge->matcher, after)->operation;
}

/* A name that was freed can be given again, so the two must also stand in one place. */
static bool
is_borne_out_namesake(const Judge *judge, const HloInstr *before, const HloInstr *after)
{
	if (!judge->matcher->paired_by_name[after->id] || strcmp(before->name, after->name) != 0)
		return false;
	if (hlo_instr_is_root(before) && hlo_instr_is_root(after))
		return true;
	for (size_t i = 0; i < after->n_uses; i++) {
		const HloInstr *user = judge->matching->source[after->uses[i].user->id];
		size_t index = after->uses[i].index;
		if (user && index < user->n_operands && user->operands[index] == before)
			return true;
	}
	return false;
}

/* Their computations are the entries, or are called in the same way on the same values. */
static bool
get_same_arguments(const Judge *judge, const HloComputation *before, const HloComputation *after)
{
	const HloInstr *caller = judge->reached_by[after->id];
	if (!caller)
		return before == judge->matching->before->entry;
	const HloInstr *other = judge->matching->source[caller->id];
	if (!other || other->op != caller->op || count_doubtful_operands(judge, other, caller))
		return false;
	for (size_t i = 0; i < MIN(caller->n_called, other->n_called); i++)
		if (caller->called[i] == after && other->called[i] == before)
			return true;
	return false;
}

static bool
is_computed_alike(const Judge *judge, const HloInstr *before, const HloInstr *after)
{
	if (judge->values[AFTER][after->id] != after && paired_with(judge, before, after) != after)
		return is_same_value(judge, before, after);
	if (!same_operation(judge, before, after))
		return false;
	if (after->op == HLO_PARAMETER)
		return get_same_arguments(judge, before->computation, after->computation);
	return count_doubtful_operands(judge, before, after) == 0;
}

static void
judge_forward(Judge *judge, const GPtrArray *order)
{
	for (guint i = 0; i < order->len; i++) {
		const HloInstr *after = order->pdata[i], *before = judge->matching->source[after->id];
		if (before && !judge->matching->certain[after->id] &&
		    hlo_shape_compatible(before->shape, after->shape))
			judge->matching->certain[after->id] = is_borne_out_namesake(judge, before, after) ||
			                                      is_computed_alike(judge, before, after);
	}
}

/* The two have to give the same value. */
static void
vouch_for(Judge *judge, const HloInstr *before, const HloInstr *after)
{
	const HloInstr *paired = paired_with(judge, before, after);
	if (paired && hlo_shape_compatible(before->shape, after->shape))
		judge->matching->certain[paired->id] = true;
}

static void
judge_backward(Judge *judge, const GPtrArray *order)
{
	vouch_for(judge, judge->matching->before->entry->root, judge->matching->after->entry->root);
	for (guint i = order->len; i-- > 0;) {
		const HloInstr *after = order->pdata[i], *before = judge->matching->source[after->id];
		if (!judge->matching->certain[after->id] || before->op != after->op)
			continue;
		bool returns_callees_result = after->op == HLO_WHILE || instr_wraps_computation(after);
		for (size_t j = 0; returns_callees_result && j < MIN(before->n_called, after->n_called); j++)
			vouch_for(judge, before->called[j]->root, after->called[j]->root);
		if (!same_operation(judge, before, after) || before->n_operands != after->n_operands)
			continue;
		/* Two operands can change so as to make up for each other, but not two elements of a tuple.
		 */
		if (after->op == HLO_TUPLE || count_doubtful_operands(judge, before, after) == 1)
			for (size_t j = 0; j < after->n_operands; j++)
				vouch_for(judge, before->operands[j], after->operands[j]);
	}
}

void
match_certainty(Matcher *matcher)
{
	Matching *matching = matcher->matching;
	g_autofree const HloInstr **reached_before =
	    g_new0(const HloInstr *, hlo_module_computation_ids(matching->before));
	g_autofree const HloInstr **reached_after =
	    g_new0(const HloInstr *, hlo_module_computation_ids(matching->after));
	g_autoptr(GPtrArray) earlier = order_of_running(matching->before, reached_before);
	g_autoptr(GPtrArray) order = order_of_running(matching->after, reached_after);
	g_autofree const HloInstr **values_before = find_values(matching->before, earlier);
	g_autofree const HloInstr **values_after = find_values(matching->after, order);
	Judge judge = { matcher, matching, { values_before, values_after }, reached_after };
	judge_forward(&judge, order);
	judge_backward(&judge, order);
	judge_forward(&judge, order);
}

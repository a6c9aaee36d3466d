/* What might remove a copy: either the value or its user has to take the other's layout. */
#include "ir/graph/layout_rules.h"
#include "ir/graph/query.h"
#include "ir/types/layout_words.h"
#include "passes/layout/describe.h"
#include "passes/layout/explain.h"

static void
free_proposal(void *data)
{
	LayoutProposal *proposal = data;
	g_free(proposal->advice);
	g_free(proposal->target);
	g_free(proposal);
}

/* Takes over the proposal's strings. */
static void
propose(GPtrArray *remedies, LayoutProposal proposal)
{
	const LayoutProposal *last = remedies->len ? remedies->pdata[remedies->len - 1] : NULL;
	bool is_repeat = last && g_str_equal(last->advice, proposal.advice) &&
	                 g_strcmp0(last->target, proposal.target) == 0;
	g_ptr_array_add(remedies, g_memdup2(&proposal, sizeof proposal));
	if (is_repeat)
		g_ptr_array_remove_index(remedies, remedies->len - 1);
}

/* The place as :pin takes it. The caller frees it. */
static char *
pin_target(LayoutPlace place)
{
	GString *text = g_string_new(NULL);
	const HloComputation *computation = place.instr->computation;
	if (place.position == AT_RESULT)
		g_string_append(text, "result");
	else if (computation == computation->module->entry)
		g_string_append_printf(text, "%%%s", place.instr->name);
	else
		g_string_append_printf(text, "%s:%%%s", computation->name, place.instr->name);
	hlo_leaf_index_append(text, place.instr->shape, place.leaf);
	return g_string_free(text, FALSE);
}

/* "make %x row-major". A NULL layout sets the place free. */
static void
suggest_pin(GPtrArray *remedies, LayoutPlace place, const HloLayout *layout)
{
	g_autoptr(GString) name = g_string_new(NULL);
	layout_append_leaf_name(name, place.instr, place.leaf);
	const char *what = place.position == AT_RESULT ? "the result" : name->str;
	char *advice;
	if (!layout)
		advice = g_strdup_printf("let %s take any layout", what);
	else if (layout == hlo_layout_row_major(layout->rank))
		advice = g_strdup_printf("make %s row-major", what);
	else if (layout == hlo_layout_column_major(layout->rank))
		advice = g_strdup_printf("make %s column-major", what);
	else
		advice = g_strdup_printf("give %s the layout %s", what, layout->text);
	propose(remedies, (LayoutProposal){ advice, pin_target(place), layout ? layout->text : "free" });
}

static void
suggest_unpin(GPtrArray *remedies, const char *typed)
{
	propose(remedies, (LayoutProposal){ g_strdup("take back the pin"),
	                                    g_strndup(typed, strcspn(typed, " ")), NULL });
}

static LayoutPlace
place_of_step(const Trace *trace, StepNumber step)
{
	const LayoutEvent *event = layout_event(trace, step);
	return (LayoutPlace){ trace_step(trace, step)->subject, event->position, event->leaf };
}

/* Advice on the source of one side. False if that is a mere default, which a pin nearby would override. */
static bool
advise_on_source(GPtrArray *remedies, const Trace *trace, StepNumber side)
{
	StepNumber source = layout_source(trace, side);
	LayoutPlace place = place_of_step(trace, source);
	LayoutRule rule = layout_event(trace, source)->rule;
	const char *name = place.instr->name;
	char *advice = NULL;
	if (rule == RULE_ENTRY_LAYOUT)
		suggest_pin(remedies, place, NULL);
	else if (rule == RULE_PIN)
		suggest_unpin(remedies, layout_event(trace, source)->note);
	else if (IS_ONE_OF(rule, RULE_INFEED, RULE_OUTFEED, RULE_COLLECTIVE, RULE_CUSTOM_CALL))
		advice = g_strdup_printf("declare another layout on %%%s", name);
	else if (rule == RULE_CPU_GATHER || rule == RULE_CPU_SCATTER)
		advice = g_strdup_printf(
		    "shard so that %%%s works along the dimension that the other side has most major", name);
	else if (IS_ONE_OF(rule, RULE_CPU_DOT, RULE_CPU_CONVOLUTION, RULE_CPU_TOPK))
		advice = g_strdup_printf(
		    "order the program's dimensions so that %%%s needs no transposed data", name);
	else if (rule == RULE_OTHER_MODULE)
		advice = g_strdup("give the channel another layout in the module that decided it");
	else
		return rule == RULE_GUIDE;
	if (advice)
		propose(remedies, (LayoutProposal){ .advice = advice });
	return true;
}

/* A pin that makes the user read its operand as it comes, if there is one. */
static void
advise_on_user(GPtrArray *remedies, LayoutPlace use, const HloLayout *has)
{
	HloInstr *user = use.instr;
	if (use.position < 0)
		return;
	if (user->op == HLO_CALL || user->op == HLO_CONDITIONAL) {
		HloInstr *parameter = user->op == HLO_CALL ? user->called[0]->parameters[use.position]
		                                           : user->called[use.position - 1]->parameters[0];
		suggest_pin(remedies, (LayoutPlace){ parameter, AT_BUFFER, use.leaf }, has);
	} else if (user->op == HLO_TRANSPOSE) {
		suggest_pin(remedies, (LayoutPlace){ user, AT_BUFFER, 0 },
		            hlo_layout_after_transpose(user, has));
	} else if (user->op == HLO_WHILE ||
	           (hlo_instr_keeps_layout(user) && user->shape->rank == has->rank)) {
		suggest_pin(remedies, (LayoutPlace){ user, AT_BUFFER, use.leaf }, has);
	}
}

bool
layouts_differ_only_in_unit_dims(const HloShape *array, const HloLayout *a, const HloLayout *b)
{
	for (size_t i = 0, j = 0;; i++, j++) {
		while (i < array->rank && array->dims[a->order[i]] == 1)
			i++;
		while (j < array->rank && array->dims[b->order[j]] == 1)
			j++;
		if (i == array->rank || a->order[i] != b->order[j])
			return i == array->rank;
	}
}

GPtrArray *
conversion_proposals(const Trace *trace, const Conversion *conversion)
{
	GPtrArray *remedies = g_ptr_array_new_with_free_func(free_proposal);
	if (!conversion->wanted)
		return remedies;
	const HloLayout *has = layout_event(trace, conversion->has)->layout;
	const HloLayout *wanted = layout_event(trace, conversion->wanted)->layout;
	if (layouts_differ_only_in_unit_dims(conversion->copy->shape, has, wanted))
		propose(
		    remedies,
		    (LayoutProposal){
		        .advice = g_strdup(
		            "do nothing: only dimensions of size 1 move, so XLA can make it a bitcast") });
	if (!advise_on_source(remedies, trace, conversion->has))
		suggest_pin(remedies, place_of_step(trace, conversion->has), wanted);
	if (!advise_on_source(remedies, trace, conversion->wanted))
		advise_on_user(remedies, conversion->use, has);
	return remedies;
}

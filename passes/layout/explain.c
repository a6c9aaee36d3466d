#include "passes/layout/explain.h"

#include "ir/query.h"
#include "passes/layout/describe.h"
#include "passes/layout/state.h"

/* A branch's parameter takes its operand's layout when the copy goes inside. */
static StepNumber
taken_from_operand(const Trace *trace, const HloInstr *parameter, size_t leaf)
{
	const GArray *conversions = layout_record(trace)->conversions;
	for (guint i = 0; i < conversions->len; i++) {
		const Conversion *conversion = &g_array_index(conversions, Conversion, i);
		if (conversion->purpose == COPY_IN_BRANCH && conversion->step <= trace->cursor &&
		    conversion->copy->computation == parameter->computation && conversion->use.leaf == leaf)
			return conversion->has;
	}
	return 0;
}

/* One step towards the instruction that creates a leaf, from a tuple or extraction that the run added. */
static const HloInstr *
through_added(const HloInstr *instr, size_t *leaf)
{
	if (instr->op == HLO_GET_TUPLE_ELEMENT) {
		*leaf += instr->operands[0]->shape->first_leaf[hlo_instr_int(instr, HLO_ATTR_INDEX, 0)];
		return instr->operands[0];
	}
	size_t i = instr->n_operands - 1;
	while (instr->shape->first_leaf[i] > *leaf)
		i--;
	*leaf -= instr->shape->first_leaf[i];
	return instr->operands[i];
}

StepNumber
layout_decision(const Trace *trace, const HloInstr *instr, size_t leaf)
{
	if (!layout_solves(trace, instr->computation->first))
		return 0;
	while (!layout_solves(trace, instr)) {
		const Conversion *conversion = layout_conversion(layout_record(trace), instr);
		if (conversion)
			return conversion->wanted;
		instr = through_added(instr, &leaf);
	}
	StepNumber taken = instr->op == HLO_PARAMETER ? taken_from_operand(trace, instr, leaf) : 0;
	return taken ? taken : layout_state(trace, instr, leaf).step;
}

static void
clear_link(void *link)
{
	g_free(((ChainLink *)link)->words);
}

static void
add_link(GArray *chain, const Trace *trace, StepNumber step)
{
	GString *words = g_string_new(NULL);
	layout_append_link(trace, step, words);
	ChainLink link = { step, trace_step(trace, step)->subject, 0, g_string_free(words, FALSE) };
	g_array_append_val(chain, link);
}

static bool
only_hands_over(const LayoutEvent *event)
{
	return event->rule == RULE_TO_USE || event->rule == RULE_FROM_USE || event->rule == RULE_RESULT ||
	       event->rule == RULE_SIGNATURE;
}

static bool
passes_elementwise(const Trace *trace, StepNumber step)
{
	LayoutRule rule = layout_event(trace, step)->rule;
	return (rule == RULE_KEEPS || rule == RULE_SIBLING) &&
	       hlo_instr_is_elementwise(trace_step(trace, step)->subject);
}

/* Adds one link for the elementwise instructions from `first` on, and gives the step that follows them. */
static StepNumber
fold_elementwise(GArray *chain, const Trace *trace, StepNumber first)
{
	ChainLink link = { .step = first, .instr = trace_step(trace, first)->subject };
	const HloInstr *last = NULL;
	StepNumber step = first;
	for (; passes_elementwise(trace, step) || only_hands_over(layout_event(trace, step));
	     step = trace_step(trace, step)->cause) {
		if (passes_elementwise(trace, step) && trace_step(trace, step)->subject != last) {
			last = trace_step(trace, step)->subject;
			link.n_elementwise++;
		}
	}
	const char *layout = layout_event(trace, first)->layout->text;
	if (link.n_elementwise == 1)
		link.words =
		    g_strdup_printf("%s passes through %%%s, which is elementwise", layout, link.instr->name);
	else
		link.words = g_strdup_printf("%s passes through %zu elementwise instructions, %%%s to %%%s",
		                             layout, link.n_elementwise, link.instr->name, last->name);
	g_array_append_val(chain, link);
	return step;
}

GArray *
layout_chain(const Trace *trace, StepNumber step, bool shortened)
{
	GArray *chain = g_array_new(FALSE, FALSE, sizeof(ChainLink));
	g_array_set_clear_func(chain, clear_link);
	while (step) {
		bool may_shorten = shortened && chain->len;
		if (may_shorten && passes_elementwise(trace, step)) {
			step = fold_elementwise(chain, trace, step);
			continue;
		}
		if (!may_shorten || !only_hands_over(layout_event(trace, step)))
			add_link(chain, trace, step);
		step = trace_step(trace, step)->cause;
	}
	return chain;
}

bool
layout_is_derived(const Trace *trace, StepNumber step)
{
	return !step || layout_event(trace, layout_source(trace, step))->rule != RULE_GUIDE;
}

bool
conversion_is_derived(const Trace *trace, const Conversion *conversion)
{
	return layout_is_derived(trace, conversion->has) && layout_is_derived(trace, conversion->wanted);
}

static void
append_source(GString *out, const Trace *trace, StepNumber step)
{
	StepNumber source = layout_source(trace, step);
	const TraceStep *origin = trace_step(trace, source);
	bool is_result = layout_event(trace, source)->position == AT_RESULT;
	g_string_append_printf(out, "%s (%s)", is_result ? "result" : hlo_instr_opcode_name(origin->subject),
	                       origin->rule);
}

char *
conversion_cause(const Trace *trace, const Conversion *conversion)
{
	if (!conversion->wanted)
		return g_strdup(conversion->purpose == COPY_FOR_SEND
		                    ? "a send needs its own buffer"
		                    : "a custom call overwrites its operand");
	GString *cause = g_string_new(NULL);
	append_source(cause, trace, conversion->has);
	append_source(g_string_append(cause, " meets "), trace, conversion->wanted);
	return g_string_free(cause, FALSE);
}
